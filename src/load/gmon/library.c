/* Finds the shared library that an LD_PROFILE file is of. */
#include "load/gmon/modules.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/text.h"
#include "load/gmon/candidate.h"
#include "model/profile-private.h"

static guint32 add_library_once(GmsProfile *profile, GmsProgram *program)
{
    for (guint32 m = 0; m < profile->n_modules; m++)
        if (gms_program_same_build(profile->modules[m].program, program))
            return m;
    return gms_profile_add_module(profile, program);
}

static gboolean has_soname(GmsProgram *program, const char *soname)
{
    const GmsProgramInfo *info = gms_program_get_info(program);

    return g_strcmp0(info->soname, soname) == 0 || g_str_equal(gms_path_tail(info->path), soname);
}

static gboolean was_named(const GmsProfile *profile, const char *path)
{
    const GmsInput *file;

    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_PROGRAM, i)); i++)
        if (file->named && g_str_equal(file->path, path))
            return TRUE;
    return FALSE;
}

/* The paths at which a library may be, likeliest first. */
static GPtrArray *list_library_paths(const GmsProfile *profile, const GmsInput *run,
                                     const char *soname)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const GmsInput *file;

    for (guint32 m = 0; m < profile->n_modules; m++)
        g_ptr_array_add(paths, g_strdup(gms_program_get_info(profile->modules[m].program)->path));
    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_PROGRAM, i)); i++)
        g_ptr_array_add(paths, g_strdup(file->path));
    for (char **folder = profile->options->module_dirs; folder && *folder; folder++)
        g_ptr_array_add(paths, g_build_filename(*folder, soname, NULL));

    const char *anchors[] = {run->path, paths->len > 0 ? paths->pdata[0] : run->path};
    for (guint i = 0; i < G_N_ELEMENTS(anchors); i++) {
        g_autofree char *folder = g_path_get_dirname(anchors[i]);
        g_ptr_array_add(paths, g_build_filename(folder, soname, NULL));
        g_ptr_array_add(paths, g_build_filename(folder, "lib", soname, NULL));
        g_ptr_array_add(paths, g_build_filename(folder, "..", "lib", soname, NULL));
    }
    return paths;
}

guint32 gms_modules_add_library(GmsProfile *profile, const GmsInput *file, GError **error)
{
    g_autofree char *soname = g_strdup(gms_path_tail(file->name));
    char *suffix = g_strrstr(soname, ".profile");

    if (suffix)
        *suffix = '\0';
    g_autoptr(GPtrArray) paths = list_library_paths(profile, file, soname);
    g_autoptr(GmsProgram) best = NULL;
    int best_score = 0;

    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GmsProgram) program = i < profile->n_modules
                                            ? gms_program_ref(profile->modules[i].program)
                                            : gms_candidate_open(profile, paths->pdata[i], NULL);
        if (!program || !gms_program_get_info(program)->is_library)
            continue;

        /* The name alone will do, so that a rebuilt library is reported as one. One that the user
         * gave is not passed over for a better fit. */
        GmsFit fit = gms_candidate_fit(program, file);
        int score = has_soname(program, soname)
                        ? 2 + (int)fit + 4 * was_named(profile, paths->pdata[i])
                        : fit == GMS_FIT_CERTAIN;
        if (score > best_score) {
            g_clear_pointer(&best, gms_program_unref);
            best = g_steal_pointer(&program);
            best_score = score;
        }
    }
    if (best)
        return add_library_once(profile, best);
    gms_fail(error, GMS_ERROR_NO_EXECUTABLE, file->name,
             _("the library %s was not found. Give it too, or name its folder with --module-dir"),
             soname);
    return GMS_NONE;
}
