#include "load/gmon/candidate.h"

#include "base/file.h"
#include "base/limits.h"
#include "load/gmon/match.h"
#include "model/profile-private.h"
#include "program/named.h"

/* Repeats share their programs, whose debug information is then decoded once. */
static GmsProgram *find_in_other_runs(const GPtrArray *runs, const char *path)
{
    for (guint i = 0; runs && i < runs->len; i++) {
        const GmsProfile *run = runs->pdata[i];

        for (guint32 m = 0; m < run->n_modules; m++)
            if (!gms_program_is_named(run->modules[m].program) &&
                g_str_equal(gms_program_get_info(run->modules[m].program)->path, path))
                return run->modules[m].program;
    }
    return NULL;
}

GmsProgram *gms_candidate_open(const GmsProfile *profile, const char *path, GError **error)
{
    GmsProgram *shared = find_in_other_runs(profile->priv->other_runs, path);

    if (shared)
        return gms_program_ref(shared);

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
