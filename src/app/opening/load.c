#include "app/opening/load.h"

#include "app/opening/builds.h"
#include "app/opening/siblings.h"
#include "app/paths.h"
#include "base/error.h"
#include "base/memory.h"
#include "load/load.h"
#include "load/repeats.h"
#include "program/named.h"

GmsLoad *gms_load_new(GmsLoadPurpose purpose, const char *const *paths, const GmsOptions *options,
                      GmsProfile *shown)
{
    GmsLoad *load = g_new0(GmsLoad, 1);

    load->purpose = purpose;
    load->paths = g_strdupv((GStrv)paths);
    load->options = gms_options_copy(options);
    /* People rebuild while the window is open, which would pull a mapped file from under it. */
    load->options->copy_programs = TRUE;
    load->shown = shown ? gms_profile_ref(shown) : NULL;
    return load;
}

GmsLoad *gms_load_copy(const GmsLoad *load)
{
    GmsLoad *copy =
        gms_load_new(load->purpose, (const char *const *)load->paths, load->options, load->shown);

    copy->compared = load->compared ? gms_profile_ref(load->compared) : NULL;
    copy->executable = g_strdup(load->executable);
    return copy;
}

void gms_load_free(GmsLoad *load)
{
    g_strfreev(load->paths);
    g_free(load->executable);
    gms_options_free(load->options);
    g_clear_pointer(&load->shown, gms_profile_unref);
    g_clear_pointer(&load->compared, gms_profile_unref);
    g_clear_pointer(&load->profile, gms_profile_unref);
    g_clear_pointer(&load->baseline, gms_profile_unref);
    g_free(load);
}

static GmsProfile *load_with_executable(const char *const *paths, const GmsProfile *like,
                                        const GmsOptions *options, const GmsProgress *progress,
                                        GError **error)
{
    g_autoptr(GmsOptions) knowing = gms_options_copy(options);
    const char *executable[] = {gms_executable_path(like), NULL};

    gms_options_know_executables(knowing, executable);
    return gms_profile_load(paths, knowing, progress, error);
}

/* Files of the same build often come without their executable, so the one shown is tried last. */
static GmsProfile *load_other_run(const GmsLoad *load, const char *const *paths,
                                  const GmsProgress *progress, GError **error)
{
    g_autoptr(GError) failure = NULL;
    GmsProfile *profile = gms_profile_load(paths, load->options, progress, &failure);

    if (g_error_matches(failure, GMS_ERROR, GMS_ERROR_NO_EXECUTABLE))
        return load_with_executable(paths, load->shown, load->options, progress, error);
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return profile;
}

/* Folded stacks name no executable, so nothing tells their builds apart. */
static gboolean is_sampled_build(const GmsProfile *profile)
{
    return profile && profile->samples && !gms_program_is_named(profile->modules[0].program);
}

static GmsProfile *load_more(GmsLoad *load, const char *const *paths, const GmsProgress *progress,
                             GError **error)
{
    /* Sampled profiles bring their own modules, so another build would load as a further rank. */
    g_autoptr(GmsProfile) alone = is_sampled_build(load->shown)
                                      ? gms_profile_load(paths, load->options, progress, NULL)
                                      : NULL;

    if (is_sampled_build(alone) &&
        !gms_program_same_build(alone->modules[0].program, load->shown->modules[0].program)) {
        load->purpose = GMS_LOAD_COMPARE;
        return g_steal_pointer(&alone);
    }

    g_autoptr(GError) failure = NULL;
    GmsProfile *profile = gms_profile_load_more(load->shown, paths, progress, &failure);

    if (g_error_matches(failure, GMS_ERROR, GMS_ERROR_MISMATCH)) {
        load->purpose = GMS_LOAD_COMPARE;
        return load_other_run(load, paths, progress, error);
    }
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return profile;
}

static GmsProfile *load_repeat(GmsLoad *load, const char *const *paths, const GmsProgress *progress,
                               GError **error)
{
    g_autoptr(GmsProfile) profile = load_other_run(load, paths, progress, error);
    g_autoptr(GError) failure = NULL;

    if (!profile || gms_repeats_add(profile, load->shown, &failure))
        return g_steal_pointer(&profile);
    load->repeats_baseline = load->compared &&
                             g_error_matches(failure, GMS_ERROR, GMS_ERROR_TWO_BUILDS) &&
                             gms_repeats_add(profile, load->compared, NULL);
    if (load->repeats_baseline)
        return g_steal_pointer(&profile);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static gboolean open_one_or_two(GmsLoad *load, const char *const *paths,
                                const GmsProgress *progress, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GmsProfile) whole = gms_profile_load(paths, load->options, progress, &failure);
    /* Without their executables, the files of a second build are skipped as strays. */
    gboolean mixed =
        whole ? !whole->samples && whole->n_ranks < whole->inputs->files[GMS_KIND_GMON]->len
              : g_error_matches(failure, GMS_ERROR, GMS_ERROR_TWO_BUILDS);

    if (whole && whole->inputs->has_baseline) {
        load->baseline = gms_profile_load_baseline(whole, progress, error);
        load->profile = g_steal_pointer(&whole);
        return load->baseline != NULL;
    }
    if (gms_builds_split(paths, whole, load->options, progress, &load->baseline, &load->profile) ||
        (mixed && gms_builds_load(paths, load->options, progress, &load->baseline, &load->profile)))
        return TRUE;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    load->n_siblings = whole ? gms_siblings_count(whole) : 0;
    load->profile = g_steal_pointer(&whole);
    return load->profile != NULL;
}

gboolean gms_load_run(GmsLoad *load, const GmsProgress *progress, GError **error)
{
    const char *executable[] = {load->executable, NULL};
    g_auto(GStrv) all = gms_paths_join(executable, (const char *const *)load->paths);
    const char *const *paths = (const char *const *)all;

    if (load->shown)
        gms_memory_release_pages();
    switch (load->purpose) {
    case GMS_LOAD_OPEN:
        return open_one_or_two(load, paths, progress, error);
    case GMS_LOAD_ADD:
        load->profile = load_more(load, paths, progress, error);
        break;
    case GMS_LOAD_REPEAT:
        load->profile = load_repeat(load, paths, progress, error);
        break;
    case GMS_LOAD_COMPARE:
    case GMS_LOAD_BASELINE:
        load->profile = load_other_run(load, paths, progress, error);
        break;
    case GMS_LOAD_RELOAD:
        load->profile = load_with_executable(paths, load->shown, load->options, progress, error);
        if (load->profile)
            gms_repeats_carry_over(load->profile, load->shown);
        break;
    }
    return load->profile != NULL;
}
