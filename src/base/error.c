#include "base/error.h"

#include "base/text.h"

/* G_DEFINE_QUARK caches without a lock, and workers fail side by side. */
GQuark gms_error_quark(void)
{
    return g_quark_from_static_string("gms_error");
}

gboolean gms_fail(GError **error, GmsError code, const char *path, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *message = g_strconcat(path, ": ", cause, NULL);
    g_autofree char *clean = gms_text_clean(message);
    g_set_error_literal(error, GMS_ERROR, code, clean);
    return FALSE;
}

gboolean gms_fail_errno(GError **error, const char *path, int number)
{
    return gms_fail(error, GMS_ERROR_IO, path, "%s", g_strerror(number));
}
