/* The stages of loading. */
#include "load/load.h"

#include "base/error.h"
#include "load/download.h"
#include "load/gmon/load.h"
#include "load/inputs/collect.h"
#include "load/inputs/split.h"
#include "load/repeats.h"
#include "load/samples/load.h"
#include "load/samples/mpi.h"
#include "load/samples/trace-file.h"
#include "model/job/job.h"
#include "model/notice.h"
#include "model/profile-private.h"

static GmsProfile *read_run(GmsInputs *inputs, const GmsOptions *options,
                            const GPtrArray *other_runs, const GmsProfile *previous,
                            const GmsProgress *progress, GError **error)
{
    g_autoptr(GmsProfile) profile = gms_profile_new(inputs, options);

    profile->priv->other_runs = other_runs;
    profile->options->force |= inputs->force;
    if (profile->options->rate <= 0)
        profile->options->rate = inputs->rate;
    gms_notices_extend(profile->notices, inputs->notices);

    GmsKind sampled = gms_trace_files_choose_kind(inputs);
    gms_trace_files_remark_on_other_kinds(inputs, sampled, profile->notices);
    if (sampled != GMS_KIND_UNKNOWN ? !gms_load_samples(profile, sampled, progress, error)
                                    : !gms_load_gmon(profile, previous, progress, error))
        return NULL;
    profile->priv->other_runs = NULL;
    profile->priv->free_job = (GDestroyNotify)gms_job_free;
    profile->job = gms_job_load(profile, profile->notices, progress, error);
    if (profile->job && profile->samples)
        gms_mpi_measure_ranks(profile);
    return profile->job ? g_steal_pointer(&profile) : NULL;
}

/* A run that cannot be read is skipped, unless none can. */
static GmsProfile *read_repeats(const GPtrArray *all_inputs, const GmsOptions *options,
                                const GmsProfile *previous, const GmsProgress *progress,
                                GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)gms_profile_unref);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);

    for (guint i = 0; i < all_inputs->len; i++) {
        GmsInputs *inputs = all_inputs->pdata[i];
        const GmsProfile *first = runs->len > 0 ? runs->pdata[0] : NULL;
        const GmsInput *gmon = gms_inputs_get(inputs, GMS_KIND_GMON, 0);
        g_autoptr(GError) problem = NULL;
        GmsProfile *run =
            read_run(inputs, options, runs, first ? first : previous, progress, &problem);

        if (first && gmon && g_error_matches(problem, GMS_ERROR, GMS_ERROR_MISMATCH)) {
            gms_repeats_refuse_build(gmon->name, first, error);
            return NULL;
        }
        g_ptr_array_add(run ? runs : problems, run ? (gpointer)run : g_steal_pointer(&problem));
        if (gms_progress_cancelled(progress, error))
            return NULL;
    }
    if (runs->len == 0) {
        g_propagate_error(error, g_ptr_array_steal_index(problems, 0));
        return NULL;
    }

    GmsProfile *profile = gms_repeats_join(runs, error);
    for (guint i = 0; profile && i < problems->len; i++)
        gms_notices_add_skipped(profile->notices, problems->pdata[i]);
    return profile;
}

static GmsProfile *read_files(const char *const *paths, const GmsOptions *options,
                              const GmsProfile *previous, const GmsProgress *progress,
                              GError **error)
{
    g_autoptr(GmsInputs) inputs =
        gms_inputs_collect(paths, options && options->baseline, progress, error);
    gboolean is_named = FALSE;

    if (!inputs)
        return NULL;
    if (options && options->copy_programs)
        gms_inputs_keep(inputs);

    g_autoptr(GPtrArray) runs =
        options && options->pool_runs ? NULL : gms_inputs_split_runs(inputs, &is_named);
    if (!runs)
        return read_run(inputs, options, NULL, previous, progress, error);

    /* Folders that only look like repeats get the message for files that do not belong together. */
    GmsProfile *profile = read_repeats(runs, options, previous, progress, is_named ? error : NULL);
    return profile || is_named ? profile
                               : read_run(inputs, options, NULL, previous, progress, error);
}

/* Only a loaded profile tells which debug files to ask for, and programs are opened with them. */
static GmsProfile *load(const char *const *paths, const GmsOptions *options,
                        const GmsProfile *previous, const GmsProgress *progress, GError **error)
{
    g_autoptr(GmsProfile) profile = read_files(paths, options, previous, progress, error);

    if (!profile || !profile->options->debuginfod)
        return g_steal_pointer(&profile);

    g_autoptr(GPtrArray) notices = gms_notices_new();
    gboolean got_any = gms_download_debug_files(profile, notices, progress);
    if (gms_progress_cancelled(progress, error))
        return NULL;
    if (got_any) {
        gms_profile_unref(profile);
        profile = read_files(paths, options, NULL, progress, error);
    }
    if (profile)
        gms_notices_extend(profile->notices, notices);
    return g_steal_pointer(&profile);
}

GmsProfile *gms_profile_load(const char *const *paths, const GmsOptions *options,
                             const GmsProgress *progress, GError **error)
{
    return load(paths, options, NULL, progress, error);
}

GmsProfile *gms_profile_load_baseline(const GmsProfile *profile, const GmsProgress *progress,
                                      GError **error)
{
    g_autoptr(GmsOptions) options = gms_options_copy(profile->options);

    options->baseline = TRUE;
    /* The later side's archive may have brought these, and the earlier brings its own. */
    options->force = options->force && !profile->inputs->force;
    if (options->rate == profile->inputs->rate)
        options->rate = 0;
    return load((const char *const *)profile->inputs->paths, options, NULL, progress, error);
}

GmsProfile *gms_profile_load_more(GmsProfile *profile, const char *const *paths,
                                  const GmsProgress *progress, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_addv(builder, (const char **)profile->inputs->paths);
    g_strv_builder_addv(builder, (const char **)paths);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    g_autoptr(GmsProfile) more =
        load((const char *const *)all, profile->options, profile, progress, error);

    /* A program is opened together with its debug files, so new ones mean opening it again. */
    if (more &&
        more->inputs->files[GMS_KIND_DEBUG]->len > profile->inputs->files[GMS_KIND_DEBUG]->len)
        return load((const char *const *)all, profile->options, NULL, progress, error);
    return g_steal_pointer(&more);
}
