/* Chooses the executable that wrote a profile's files. */
#include "load/gmon/modules.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/gmon.h"
#include "load/gmon/candidate.h"
#include "load/nearby.h"
#include "model/profile-private.h"

/* An executable is tried against the newest file and this many others, since some may be stale. */
#define MOST_FILES_TRIED 4

/* The best of the executables seen so far. */
typedef struct {
    GmsProfile *profile;
    GmsProgram *best;
    int best_score;
    GmsProgram *misfit; /* the first that could have written a profile, but not these */
    gboolean several_misfits;
    GmsProgram *library; /* one that fits, since a few runtimes write a gmon file for a library */
} Choice;

static const GmsInput *find_newest(const GPtrArray *files)
{
    const GmsInput *newest = files->pdata[0];

    for (guint i = 1; i < files->len; i++) {
        const GmsInput *file = files->pdata[i];

        if (file->modified.tv_sec > newest->modified.tv_sec)
            newest = file;
    }
    return newest;
}

static GmsFit fit_of_profile(GmsProgram *program, const GmsProfile *profile)
{
    const GPtrArray *files = profile->inputs->files[GMS_KIND_GMON];
    guint tries = MIN(files->len, MOST_FILES_TRIED);

    if (files->len == 0)
        return GMS_FIT_POSSIBLE;

    const GmsInput *newest = find_newest(files);
    GmsFit fit = gms_candidate_fit(program, newest);
    for (guint i = 0; i < tries && fit == GMS_FIT_NONE; i++) {
        const GmsInput *file = files->pdata[i * files->len / tries];

        if (file != newest)
            fit = gms_candidate_fit(program, file);
    }
    return fit;
}

static gboolean same_folder(const char *a, const char *b)
{
    gsize length = gms_path_tail(a) - a;

    return gms_path_tail(b) == b + length && memcmp(a, b, length) == 0;
}

static void note_misfit(Choice *choice, GmsProgram *program)
{
    if (choice->misfit)
        choice->several_misfits |= !gms_program_same_build(choice->misfit, program);
    else
        choice->misfit = gms_program_ref(program);
}

/* One from further afield needs a certain fit, and is never blamed for not fitting. */
static void consider(Choice *choice, GmsProgram *program, GmsFit least)
{
    const GmsProgramInfo *info = gms_program_get_info(program);
    const GmsInput *first = gms_inputs_get(choice->profile->inputs, GMS_KIND_GMON, 0);

    if (info->is_library) {
        if (!choice->library && fit_of_profile(program, choice->profile) == GMS_FIT_CERTAIN)
            choice->library = gms_program_ref(program);
        return;
    }
    GmsFit fit = fit_of_profile(program, choice->profile);
    if (fit < least) {
        if (least == GMS_FIT_POSSIBLE && info->uses_mcount)
            note_misfit(choice, program);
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

static void consider_path(Choice *choice, const char *path, GmsFit least)
{
    g_autoptr(GmsProgram) program = gms_candidate_open(choice->profile, path, NULL);

    if (program)
        consider(choice, program, least);
}

/* One that the user named is taken even if it does not match: reading the files then says why. */
static gboolean choose_among_named(Choice *choice, GError **error)
{
    const GmsInputs *inputs = choice->profile->inputs;
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func((GDestroyNotify)gms_program_unref);
    g_autoptr(GPtrArray) libraries =
        g_ptr_array_new_with_free_func((GDestroyNotify)gms_program_unref);
    const GmsInput *file;

    for (guint i = 0; (file = gms_inputs_get(inputs, GMS_KIND_PROGRAM, i)); i++) {
        if (!file->named)
            continue;
        GmsProgram *program = gms_candidate_open(choice->profile, file->path, error);
        if (!program)
            return FALSE;
        g_ptr_array_add(gms_program_get_info(program)->is_library ? libraries : named, program);
    }
    /* With neither an executable nor an LD_PROFILE file, a library was given for the gmon files. */
    if (named->len == 0 && libraries->len > 0 && gms_inputs_get(inputs, GMS_KIND_GMON, 0) &&
        !gms_inputs_get(inputs, GMS_KIND_LIBRARY_GMON, 0)) {
        for (guint i = 0; i < libraries->len; i++)
            consider(choice, libraries->pdata[i], GMS_FIT_CERTAIN);
        choice->best = gms_program_ref(choice->library ? choice->library : libraries->pdata[0]);
    }
    for (guint i = 0; named->len > 1 && i < named->len; i++)
        consider(choice, named->pdata[i], GMS_FIT_POSSIBLE);
    if (!choice->best && named->len > 0)
        choice->best = gms_program_ref(named->pdata[0]);
    return TRUE;
}

static void choose_among_others(Choice *choice, const GmsInput *anchor, const GmsProgress *progress)
{
    const GmsProfile *profile = choice->profile;
    gboolean has_runs = gms_inputs_get(profile->inputs, GMS_KIND_GMON, 0) != NULL;
    const GmsInput *file;

    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_PROGRAM, i)); i++)
        if (!gms_progress_cancelled(progress, NULL))
            consider_path(choice, file->path, GMS_FIT_POSSIBLE);

    /* Nothing but a gmon file can tell whether an executable from elsewhere is the right one, and
     * quietly taking one in place of a file that was refused would hide the mistake. */
    if (!has_runs || profile->inputs->refused)
        return;
    for (char **known = profile->options->known_executables; known && *known; known++)
        if (!choice->best)
            consider_path(choice, *known, GMS_FIT_POSSIBLE);
    if (choice->best)
        return;

    g_autoptr(GPtrArray) nearby = gms_nearby_programs(anchor, profile->inputs);
    for (guint i = 0; i < nearby->len && !gms_progress_cancelled(progress, NULL); i++) {
        const char *path = nearby->pdata[i];
        gboolean beside = same_folder(path, anchor->path);

        if (choice->best && !same_folder(path, gms_program_get_info(choice->best)->path))
            break;

        consider_path(choice, path, beside ? GMS_FIT_POSSIBLE : GMS_FIT_CERTAIN);
    }
}

/* Without an executable to say so, a file that no target can read is the thing to complain of. */
static gboolean check_readable(const GmsInput *file, GError **error)
{
    g_autoptr(GBytes) bytes = gms_file_read(file->path, GMS_MAX_GMON_BYTES, error);

    return bytes && gms_gmon_check(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                   file->name, error);
}

static gboolean fail_without_profile(const GmsProfile *profile, GError **error)
{
    const GmsInput *program = gms_inputs_get(profile->inputs, GMS_KIND_PROGRAM, 0);
    g_autoptr(GmsProgram) only = program && profile->inputs->files[GMS_KIND_PROGRAM]->len == 1
                                     ? gms_candidate_open(profile, program->path, NULL)
                                     : NULL;
    const GmsProgramInfo *info = only ? gms_program_get_info(only) : NULL;

    if (info && info->has_symbols && !info->uses_mcount && !info->is_library)
        return gms_fail(error, GMS_ERROR_NO_PROFILE, program->name,
                        _("there is no profile, and this executable was built without -pg. Compile "
                          "and link it with -g -pg, and run it to have gmon.out written. Or run it "
                          "as it is with “gmonscope-cli record”"));

    const char *causes = _("A program built with -pg writes gmon.out in its working folder when it "
                           "exits, but not if it is killed, calls _exit or overflows its table of "
                           "arcs. “gmonscope-cli record” works in all these cases");
    if (program && program->named)
        return gms_fail(error, GMS_ERROR_NO_PROFILE, program->name,
                        /* Translators: %s is sentences about the likely causes. */
                        _("no profile was given with this executable. %s"), causes);
    /* Translators: %s is sentences about the likely causes. */
    return gms_fail(error, GMS_ERROR_NO_PROFILE, profile->inputs->paths[0],
                    _("no gmon file is there. %s"), causes);
}

gboolean gms_modules_add_executable(GmsProfile *profile, const GmsProfile *previous,
                                    const GmsProgress *progress, GError **error)
{
    const GmsInput *run = gms_inputs_get(profile->inputs, GMS_KIND_GMON, 0);
    const GmsInput *library_run = gms_inputs_get(profile->inputs, GMS_KIND_LIBRARY_GMON, 0);
    const GmsInput *anchor = run ? run : gms_inputs_get(profile->inputs, GMS_KIND_CORE, 0);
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
    g_autoptr(GmsProgram) library = choice.library;
    if (gms_progress_cancelled(progress, error))
        return FALSE;
    /* The only profiled executable there is has most likely been rebuilt, which is worth saying. */
    if (best || (misfit && !choice.several_misfits))
        gms_profile_add_module(profile, best ? best : misfit);
    else if (library && !misfit)
        gms_profile_add_module(profile, library);
    if (profile->n_modules > 0 || !anchor)
        return TRUE;
    if (run && !check_readable(run, error))
        return FALSE;

    if (profile->inputs->refused)
        return gms_fail(error, GMS_ERROR_NO_EXECUTABLE, anchor->name,
                        /* Translators: %s is a whole message that names a file and the cause. */
                        _("no executable that matches this file was found. %s"),
                        profile->inputs->refused->message);
    return gms_fail(error, GMS_ERROR_NO_EXECUTABLE, anchor->name,
                    _("no executable that matches this file was found. Give the executable too"));
}

static const GmsInput *run_beside(const GmsProfile *profile, const char *path)
{
    const GmsInput *file;

    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_GMON, i)); i++)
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

    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_PROGRAM, i)); i++) {
        gboolean is_chosen = g_str_equal(file->path, chosen_path);
        /* Beside the chosen one lie its stripped copies, and tools that happen to be there. */
        const GmsInput *beside = same_folder(file->path, chosen_path) && !is_chosen
                                     ? NULL
                                     : run_beside(profile, file->path);

        if ((is_chosen && !reopen) || (!beside && !stray))
            continue;
        g_autoptr(GmsProgram) other = gms_candidate_open(profile, file->path, NULL);
        if (!other || gms_program_get_info(other)->is_library ||
            gms_program_same_build(chosen, other))
            continue;
        if ((stray && file->named && gms_candidate_fit(other, stray) == GMS_FIT_CERTAIN) ||
            (beside && gms_candidate_fit(other, beside) == GMS_FIT_CERTAIN))
            return gms_fail(error, GMS_ERROR_TWO_BUILDS, file->name,
                            _("this is another build than %s, and both have profiles here. "
                              "Compare two builds instead of adding them up"),
                            chosen_path);
    }
    return TRUE;
}
