#include "model/load/modules.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/load/match.h"
#include "model/load/nearby.h"
#include "model/notice.h"
#include "model/profile-private.h"

/* An executable is tried against several files, since the first may be a stale one. */
#define MOST_FILES_TRIED 4

typedef enum { FIT_NONE, FIT_POSSIBLE, FIT_CERTAIN } Fit;

/* The best of the executables seen so far. */
typedef struct {
    GmsProfile *profile;
    GmsProgram *best;
    int best_score;
    GmsProgram *misfit; /* the first that could have written a profile, but not these */
    guint n_misfits;
} Choice;

static const GmsInput *input_at(const GmsProfile *profile, GmsKind kind, guint index)
{
    const GPtrArray *files = profile->inputs->files[kind];

    return index < files->len ? files->pdata[index] : NULL;
}

static GmsProgram *open_program(const GmsProfile *profile, const char *path, GError **error)
{
    g_autoptr(GPtrArray) debug_files = g_ptr_array_new();
    const GmsInput *file;

    for (guint i = 0; (file = input_at(profile, GMS_KIND_DEBUG, i)); i++)
        g_ptr_array_add(debug_files, file->path);
    g_ptr_array_add(debug_files, NULL);

    GmsProgramOptions options = {.debug_dirs = (const char *const *)profile->options->debug_dirs,
                                 .debug_files = (const char *const *)debug_files->pdata,
                                 .copy = profile->options->copy_programs};
    return gms_program_open(path, &options, error);
}

static Fit fit_of_file(GmsProgram *program, const GmsInput *file)
{
    g_autoptr(GBytes) bytes = gms_file_read(file->path, GMS_MAX_GMON_BYTES, NULL);
    g_autoptr(GmsGmon) gmon = NULL;
    GmsMatch match;

    if (bytes)
        gmon = gms_gmon_read(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                             gms_match_target(program), file->name, NULL);
    if (!gmon || !gms_match(program, gmon, file->name, &match, NULL))
        return FIT_NONE;
    return match.certain ? FIT_CERTAIN : FIT_POSSIBLE;
}

static Fit fit_of_profile(GmsProgram *program, const GmsProfile *profile)
{
    guint count = profile->inputs->files[GMS_KIND_GMON]->len;
    guint tries = MIN(count, MOST_FILES_TRIED);
    Fit fit = count == 0 ? FIT_POSSIBLE : FIT_NONE;

    for (guint i = 0; i < tries && fit == FIT_NONE; i++)
        fit = fit_of_file(program, input_at(profile, GMS_KIND_GMON, i * count / tries));
    return fit;
}

static gboolean same_folder(const char *a, const char *b)
{
    gsize length = gms_path_tail(a) - a;

    return gms_path_tail(b) == b + length && memcmp(a, b, length) == 0;
}

static void consider(Choice *choice, GmsProgram *program, Fit least)
{
    const GmsProgramInfo *info = gms_program_get_info(program);
    const GmsInput *first = input_at(choice->profile, GMS_KIND_GMON, 0);

    if (info->is_library)
        return;
    Fit fit = fit_of_profile(program, choice->profile);
    if (fit < least) {
        if (fit == FIT_NONE && info->uses_mcount && choice->n_misfits++ == 0)
            choice->misfit = gms_program_ref(program);
        return;
    }

    int score = 8 * fit + 4 * (first && same_folder(first->path, info->path)) +
                2 * !!info->has_symbols + !!info->has_lines;
    if (score > choice->best_score) {
        g_clear_pointer(&choice->best, gms_program_unref);
        choice->best = gms_program_ref(program);
        choice->best_score = score;
    }
}

static void consider_path(Choice *choice, const char *path, Fit least)
{
    g_autoptr(GmsProgram) program = open_program(choice->profile, path, NULL);

    if (program)
        consider(choice, program, least);
}

/* One that the user named is taken even if it does not match: reading the files then says why. */
static gboolean choose_among_named(Choice *choice, GError **error)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func((GDestroyNotify)gms_program_unref);
    const GmsInput *file;

    for (guint i = 0; (file = input_at(choice->profile, GMS_KIND_PROGRAM, i)); i++) {
        if (!file->named)
            continue;
        g_autoptr(GmsProgram) program = open_program(choice->profile, file->path, error);
        if (!program)
            return FALSE;
        if (!gms_program_get_info(program)->is_library)
            g_ptr_array_add(named, g_steal_pointer(&program));
    }
    for (guint i = 0; named->len > 1 && i < named->len; i++)
        consider(choice, named->pdata[i], FIT_POSSIBLE);
    if (!choice->best && named->len > 0)
        choice->best = gms_program_ref(named->pdata[0]);
    return TRUE;
}

static gboolean is_input(const GmsProfile *profile, const char *path)
{
    const GmsInput *file;

    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        for (guint i = 0; (file = input_at(profile, kind, i)); i++)
            if (g_str_equal(file->path, path))
                return TRUE;
    return FALSE;
}

/* Whether a file that was given and skipped is not named as a profile is. It was then meant as the
 * executable, and quietly taking another would hide the mistake. */
static gboolean executable_was_skipped(const GmsProfile *profile)
{
    if (!gms_notices_find(profile->notices, "skipped-file"))
        return FALSE;
    for (char **path = profile->inputs->paths; *path; path++) {
        const char *name = gms_path_tail(*path);

        if (!strstr(name, "gmon") && !g_ascii_isdigit(name[strlen(name) - 1]) &&
            g_file_test(*path, G_FILE_TEST_IS_REGULAR) && !is_input(profile, *path))
            return TRUE;
    }
    return FALSE;
}

static void choose_among_others(Choice *choice, const GmsInput *anchor, const GmsProgress *progress)
{
    const GmsProfile *profile = choice->profile;
    gboolean has_runs = input_at(profile, GMS_KIND_GMON, 0) != NULL;
    const GmsInput *file;

    for (guint i = 0; (file = input_at(profile, GMS_KIND_PROGRAM, i)); i++)
        if (!gms_progress_cancelled(progress, NULL))
            consider_path(choice, file->path, FIT_POSSIBLE);

    /* Nothing but a gmon file can tell whether an executable from elsewhere is the right one. */
    if (!has_runs || executable_was_skipped(profile))
        return;
    for (char **known = profile->options->known_executables; known && *known; known++)
        if (!choice->best)
            consider_path(choice, *known, FIT_POSSIBLE);
    if (choice->best)
        return;

    g_autoptr(GPtrArray) nearby = gms_nearby_programs(anchor, profile->inputs);
    for (guint i = 0; i < nearby->len && !gms_progress_cancelled(progress, NULL); i++) {
        const char *path = nearby->pdata[i];
        gboolean beside = same_folder(path, anchor->path);

        if (choice->best && !same_folder(path, gms_program_get_info(choice->best)->path))
            break;
        Choice before = *choice;
        consider_path(choice, path, beside ? FIT_POSSIBLE : FIT_CERTAIN);
        if (!beside && choice->n_misfits > before.n_misfits && --choice->n_misfits == 0)
            g_clear_pointer(&choice->misfit, gms_program_unref);
    }
}

/* Without an executable to say so, a file that no target can read is the thing to complain of. */
static gboolean check_readable(const GmsInput *file, GError **error)
{
    g_autoptr(GBytes) bytes = gms_file_read(file->path, GMS_MAX_GMON_BYTES, error);
    g_autoptr(GError) cause = NULL;

    if (!bytes)
        return FALSE;
    for (guint i = 0; i < 4; i++) {
        g_autoptr(GmsGmon) gmon =
            gms_gmon_read(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                          (GmsGmonTarget){i % 2 ? 4 : 8, i / 2}, file->name, i ? NULL : &cause);
        if (gmon)
            return TRUE;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static gboolean fail_without_profile(const GmsProfile *profile, GError **error)
{
    const GmsInput *program = input_at(profile, GMS_KIND_PROGRAM, 0);

    if (program && program->named)
        return gms_fail(error, GMS_ERROR_NO_PROFILE, program->name,
                        _("no profile was given with this executable. Running a program that was "
                          "built with -pg writes one, named gmon.out"));
    return gms_fail(error, GMS_ERROR_NO_PROFILE, profile->inputs->paths[0],
                    _("no gmon file is there. Running a program that was built with -pg writes "
                      "one, named gmon.out"));
}

gboolean gms_modules_add_executable(GmsProfile *profile, const GmsProfile *previous,
                                    const GmsProgress *progress, GError **error)
{
    const GmsInput *run = input_at(profile, GMS_KIND_GMON, 0);
    const GmsInput *library_run = input_at(profile, GMS_KIND_LIBRARY_GMON, 0);
    const GmsInput *anchor = run ? run : input_at(profile, GMS_KIND_CORE, 0);
    Choice choice = {.profile = profile};

    if (!anchor && !library_run)
        return fail_without_profile(profile, error);
    if (previous) {
        for (guint32 m = 0; m < previous->n_modules; m++)
            gms_profile_add_module(profile, previous->modules[m].program);
        return TRUE;
    }

    if (!choose_among_named(&choice, error))
        return FALSE;
    if (!choice.best && anchor)
        choose_among_others(&choice, anchor, progress);

    g_autoptr(GmsProgram) best = choice.best;
    g_autoptr(GmsProgram) misfit = choice.misfit;
    if (gms_progress_cancelled(progress, error))
        return FALSE;
    /* The only profiled executable there is has most likely been rebuilt, which is worth saying. */
    if (best || choice.n_misfits == 1)
        gms_profile_add_module(profile, best ? best : misfit);
    if (profile->n_modules > 0 || !anchor)
        return TRUE;
    if (run && !check_readable(run, error))
        return FALSE;

    /* What was meant as the executable may be a wrapper script, or empty. */
    const GmsNotice *skipped = gms_notices_find(profile->notices, "skipped-file");
    if (skipped)
        return gms_fail(error, GMS_ERROR_NO_EXECUTABLE, anchor->name,
                        _("no executable that matches this file was found. %s"), skipped->cause);
    return gms_fail(error, GMS_ERROR_NO_EXECUTABLE, anchor->name,
                    _("no executable that matches this file was found. Give the executable too"));
}

static guint32 add_library_once(GmsProfile *profile, GmsProgram *program)
{
    for (guint32 m = 0; m < profile->n_modules; m++)
        if (gms_program_same_build(profile->modules[m].program, program))
            return m;
    return gms_profile_add_module(profile, program);
}

static gboolean is_called(GmsProgram *program, const char *soname)
{
    const GmsProgramInfo *info = gms_program_get_info(program);

    return g_strcmp0(info->soname, soname) == 0 || g_str_equal(gms_path_tail(info->path), soname);
}

/* The paths at which a library may be, likeliest first. */
static GPtrArray *list_library_paths(const GmsProfile *profile, const GmsInput *run,
                                     const char *soname)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const GmsInput *file;

    for (guint32 m = 0; m < profile->n_modules; m++)
        g_ptr_array_add(paths, g_strdup(gms_program_get_info(profile->modules[m].program)->path));
    for (guint i = 0; (file = input_at(profile, GMS_KIND_PROGRAM, i)); i++)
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
                                            : open_program(profile, paths->pdata[i], NULL);
        if (!program || !gms_program_get_info(program)->is_library)
            continue;

        /* The name alone will do, so that a rebuilt library is reported as one. */
        Fit fit = fit_of_file(program, file);
        int score = is_called(program, soname) ? 2 + (int)fit : fit == FIT_CERTAIN;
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

static const GmsInput *run_beside(const GmsProfile *profile, const char *path)
{
    const GmsInput *file;

    for (guint i = 0; (file = input_at(profile, GMS_KIND_GMON, i)); i++)
        if (same_folder(file->path, path))
            return file;
    return NULL;
}

gboolean gms_modules_check_one_build(const GmsProfile *profile, const GmsInput *stray,
                                     gboolean reopen, GError **error)
{
    GmsProgram *chosen = profile->modules[0].program;
    const char *chosen_path = gms_program_get_info(chosen)->path;
    const GmsInput *file;

    for (guint i = 0; (file = input_at(profile, GMS_KIND_PROGRAM, i)); i++) {
        gboolean is_chosen = g_str_equal(file->path, chosen_path);
        /* Beside the chosen one lie its stripped copies, and tools that happen to be there. */
        const GmsInput *beside = same_folder(file->path, chosen_path) && !is_chosen
                                     ? NULL
                                     : run_beside(profile, file->path);

        if ((is_chosen && !reopen) || (!beside && !stray))
            continue;
        g_autoptr(GmsProgram) other = open_program(profile, file->path, NULL);
        if (!other || gms_program_get_info(other)->is_library ||
            gms_program_same_build(chosen, other))
            continue;
        if ((stray && file->named && fit_of_file(other, stray) == FIT_CERTAIN) ||
            (beside && fit_of_file(other, beside) == FIT_CERTAIN))
            return gms_fail(error, GMS_ERROR_TWO_BUILDS, file->name,
                            _("this is another build than %s, and both have profiles here. "
                              "Compare two builds instead of adding them up"),
                            chosen_path);
    }
    return TRUE;
}
