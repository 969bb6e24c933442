#include "record/messages.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/text.h"

static gboolean is_quiet;

static void print_line(const char *text)
{
    g_autofree char *clean = gms_text_clean(text);

    g_printerr("%s: %s\n", g_get_prgname(), clean);
}

void gms_record_print_error(const GError *error)
{
    print_line(error->message);
    if (error->domain == G_OPTION_ERROR || g_error_matches(error, GMS_ERROR, GMS_ERROR_USAGE)) {
        g_printerr(_("See “%s --help”."), g_get_prgname());
        g_printerr("\n");
    }
}

void gms_record_be_quiet(void)
{
    is_quiet = TRUE;
}

void gms_record_tell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!is_quiet)
        print_line(text);
}
