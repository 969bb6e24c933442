/* The stages of loading. */
#include "load/load.h"

#include "load/download.h"
#include "load/gmon/load.h"
#include "load/inputs/collect.h"
#include "load/samples/load.h"
#include "load/samples/mpi.h"
#include "load/samples/trace-file.h"
#include "model/job/job.h"
#include "model/notice.h"
#include "model/profile-private.h"

static GmsProfile *read_files(const char *const *paths, const GmsOptions *options,
                              const GmsProfile *previous, const GmsProgress *progress,
                              GError **error)
{
    g_autoptr(GmsInputs) inputs = gms_inputs_collect(paths, progress, error);

    if (!inputs)
        return NULL;
    g_autoptr(GmsProfile) profile = gms_profile_new(inputs, options);
    profile->options->force |= inputs->force;
    if (profile->options->rate <= 0)
        profile->options->rate = inputs->rate;
    gms_notices_extend(profile->notices, inputs->notices);

    GmsKind sampled = gms_trace_files_choose_kind(inputs);
    gms_trace_files_remark_on_other_kinds(inputs, sampled, profile->notices);
    if (sampled != GMS_KIND_UNKNOWN ? !gms_load_samples(profile, sampled, progress, error)
                                    : !gms_load_gmon(profile, previous, progress, error))
        return NULL;
    profile->priv->free_job = (GDestroyNotify)gms_job_free;
    profile->job = gms_job_load(profile, profile->notices, progress, error);
    if (profile->job && profile->samples)
        gms_mpi_measure_ranks(profile);
    return profile->job ? g_steal_pointer(&profile) : NULL;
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
