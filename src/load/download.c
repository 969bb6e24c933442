#include "load/download.h"

#include <glib/gi18n.h>

#include "model/notice.h"
#include "program/download.h"

gboolean gms_download_debug_files(const GmsProfile *profile, GPtrArray *notices,
                                  const GmsProgress *progress)
{
    g_autoptr(GString) unknown = g_string_new(NULL);
    gboolean got_any = FALSE;

    for (guint32 m = 0; m < profile->n_modules; m++) {
        GmsProgram *program = profile->modules[m].program;
        const char *name = gms_program_get_info(program)->name;
        g_autoptr(GError) error = NULL;

        got_any |= gms_program_download_debug(program, progress, &error);
        if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
            g_string_append_printf(unknown, unknown->len > 0 ? ", %s" : "%s", name);
        } else if (error) {
            gms_notices_add(notices, "download-failed", GMS_NOTICE_WARNING,
                            _("Check DEBUGINFOD_URLS, or use --debug-dir."),
                            /* Translators: a file's name, then a whole message with the cause. */
                            _("No debug file was downloaded for %s. %s."), name, error->message);
            /* A server that does not answer would keep every other module waiting as long. */
            if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
                break;
        }
    }
    if (unknown->len > 0)
        gms_notices_add(notices, "download-failed", GMS_NOTICE_INFO,
                        _("Build your own code with -g, or use --debug-dir."),
                        /* Translators: %s lists executables and libraries. */
                        _("The debuginfod servers lack debug files for %s."), unknown->str);
    return got_any;
}
