#include "program/download.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "program/debug-files/debuginfod.h"
#include "program/program-private.h"

/* The id of the next file to ask for, or NULL. */
static const char *find_missing(const GmsProgram *program)
{
    return program->info.has_lines ? gms_debug_get_missing_supplement(program->debug)
                                   : program->info.build_id;
}

gboolean gms_program_can_download(const GmsProgram *program)
{
    return program->info.build_id && gms_debuginfod_has_servers();
}

static GmsProgram *open_again(const GmsProgram *program, GError **error)
{
    GmsProgramOptions options = {.debug_dirs = (const char *const *)program->debug_dirs,
                                 .debug_files = (const char *const *)program->debug_files,
                                 .copy = program->copy,
                                 .image = program->object->bytes};

    return gms_program_open(program->info.path, &options, error);
}

gboolean gms_program_download_debug(GmsProgram *program, const GmsProgress *progress,
                                    GError **error)
{
    g_autoptr(GmsProgram) best = gms_program_ref(program);

    /* Only the debug file tells whether a dwz file is needed as well. */
    while (find_missing(best)) {
        g_autofree char *path = gms_debuginfod_download(find_missing(best), NULL, progress, error);
        g_autoptr(GmsProgram) better = path ? open_again(best, error) : NULL;
        if (!better)
            break;
        if (g_strcmp0(find_missing(better), find_missing(best)) == 0) {
            g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                                _("What debuginfod sent has no debug information for this build"));
            break;
        }
        gms_program_unref(best);
        best = g_steal_pointer(&better);
    }
    return best != program;
}

char *gms_program_download_source(GmsProgram *program, const char *file, GError **error)
{
    const char *id = program->info.build_id;

    if (!id || !gms_debug_has_named(program->debug, gms_text_intern(file)))
        return NULL;
    return gms_debuginfod_download(id, file, NULL, error);
}
