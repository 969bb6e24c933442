#include "load/gmon/candidate.h"

#include "base/file.h"
#include "base/limits.h"
#include "load/gmon/match.h"

GmsProgram *gms_candidate_open(const GmsProfile *profile, const char *path, GError **error)
{
    g_autoptr(GPtrArray) debug_files = g_ptr_array_new();
    const GmsInput *file;

    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_DEBUG, i)); i++)
        g_ptr_array_add(debug_files, file->path);
    g_ptr_array_add(debug_files, NULL);

    GmsProgramOptions options = {.debug_dirs = (const char *const *)profile->options->debug_dirs,
                                 .debug_files = (const char *const *)debug_files->pdata,
                                 .copy = profile->options->copy_programs};
    return gms_program_open(path, &options, error);
}

GmsFit gms_candidate_fit(GmsProgram *program, const GmsInput *file)
{
    g_autoptr(GBytes) bytes = gms_file_read(file->path, GMS_MAX_GMON_BYTES, NULL);
    g_autoptr(GmsGmon) gmon = NULL;
    GmsMatch match;

    if (bytes)
        gmon = gms_gmon_read(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                             gms_match_target(program), file->name, NULL);
    if (!gmon || !gms_match(program, gmon, file->name, &match, NULL))
        return GMS_FIT_NONE;
    return match.certain ? GMS_FIT_CERTAIN : GMS_FIT_POSSIBLE;
}
