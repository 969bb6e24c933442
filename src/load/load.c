/* The stages of loading. */
#include <glib/gi18n.h>

#include "base/error.h"
#include "load/earlier-build.h"
#include "load/gmon/attribute.h"
#include "load/gmon/modules.h"
#include "load/gmon/remarks.h"
#include "load/gmon/repeats.h"
#include "load/numbering.h"
#include "model/job/job.h"
#include "model/notice.h"

static GArray *list_readings(GmsProfile *profile)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(GmsReading));

    g_array_set_clear_func(readings, (GDestroyNotify)gms_reading_clear);
    for (GmsKind kind = GMS_KIND_GMON; kind <= GMS_KIND_LIBRARY_GMON; kind++) {
        const GPtrArray *files = profile->inputs->files[kind];

        for (guint i = 0; i < files->len; i++) {
            GmsReading reading = {.run.input = files->pdata[i],
                                  .of_library = kind == GMS_KIND_LIBRARY_GMON};

            if (reading.of_library)
                reading.run.module =
                    gms_modules_add_library(profile, files->pdata[i], &reading.error);
            g_array_append_val(readings, reading);
        }
    }
    return readings;
}

static gboolean was_skipped_before(const GmsProfile *previous, const GmsInput *input)
{
    const GPtrArray *files = previous->inputs->files[GMS_KIND_GMON];
    gboolean given = FALSE;

    for (guint i = 0; i < files->len; i++)
        given |= g_str_equal(((const GmsInput *)files->pdata[i])->name, input->name);
    for (guint32 i = 0; i < previous->n_runs && given; i++)
        if (g_str_equal(previous->runs[i].input->name, input->name))
            return FALSE;
    return given;
}

/* A bad file among good ones is skipped. With no good one, or on adding to a run, it is an error.
 */
static gboolean check_usable(const GmsProfile *profile, const GmsProfile *previous,
                             const GArray *readings, GError **error)
{
    const GmsReading *failed = NULL, *stray = NULL;
    gboolean any_usable = FALSE, has_ranks = profile->inputs->files[GMS_KIND_GMON]->len > 0;

    for (guint i = 0; i < readings->len; i++) {
        const GmsReading *reading = &g_array_index(readings, GmsReading, i);

        any_usable |= !reading->error && (reading->run.module == 0 || !has_ranks);
        if (reading->error && !failed)
            failed = reading;
        if (!stray && gms_reading_is_mismatch(reading) &&
            !(previous && was_skipped_before(previous, reading->run.input)))
            stray = reading;
    }

    g_autoptr(GError) two_builds = NULL;
    if (profile->n_modules > 0 &&
        !gms_modules_check_one_build(profile, stray ? stray->run.input : NULL, previous != NULL,
                                     &two_builds)) {
        g_set_error_literal(error, GMS_ERROR, previous ? GMS_ERROR_MISMATCH : GMS_ERROR_TWO_BUILDS,
                            two_builds->message);
        return FALSE;
    }
    if (failed && (!any_usable || (previous && stray))) {
        g_propagate_error(error, g_error_copy((stray ? stray : failed)->error));
        return FALSE;
    }
    return TRUE;
}

static void take_runs(GmsProfile *profile, GArray *readings)
{
    profile->runs = g_new0(GmsRun, readings->len + 1);
    for (guint i = 0; i < readings->len; i++) {
        GmsReading *reading = &g_array_index(readings, GmsReading, i);

        if (reading->error || !reading->run.input)
            continue;
        profile->n_ranks += !reading->of_library;
        profile->runs[profile->n_runs++] = reading->run;
        reading->run = (GmsRun){0};
    }
    /* With libraries' files alone, the first stands for the process. */
    if (profile->n_ranks == 0 && profile->n_runs > 0)
        profile->n_ranks = 1;
}

static gboolean load_runs(GmsProfile *profile, const GmsProfile *previous,
                          const GmsProgress *progress, GError **error)
{
    g_auto(GmsRunKeys) keys = {0};
    g_autoptr(GArray) readings = list_readings(profile);

    gms_drop_earlier_build(profile, readings);

    GmsReading *all = (GmsReading *)(void *)readings->data;

    gms_readings_fill(profile, all, readings->len, &keys, progress);
    if (gms_progress_cancelled(progress, error) ||
        !check_usable(profile, previous, readings, error))
        return FALSE;
    gms_remark_on_readings(readings, profile->notices);
    gms_check_repeats(all, readings->len, keys.bins.count, profile->notices);
    take_runs(profile, readings);
    gms_number_ranks(profile);
    gms_check_earlier_build(profile);

    gms_progress_report(progress, _("Attributing samples and calls"), 0);
    gms_attribute_samples(profile, &keys.bins);
    gms_attribute_calls(profile, &keys.sites);
    return TRUE;
}

static GmsProfile *load(const char *const *paths, const GmsOptions *options,
                        const GmsProfile *previous, const GmsProgress *progress, GError **error)
{
    g_autoptr(GmsInputs) inputs = gms_inputs_collect(paths, progress, error);

    if (!inputs)
        return NULL;
    g_autoptr(GmsProfile) profile = gms_profile_new(inputs, options);
    profile->options->force |= inputs->force;
    if (profile->options->rate <= 0)
        profile->options->rate = inputs->rate;
    gms_notices_extend(profile->notices, inputs->notices);

    gms_progress_report(progress, _("Reading the executable"), 0);
    if (!gms_modules_add_executable(profile, previous, progress, error) ||
        !load_runs(profile, previous, progress, error))
        return NULL;
    profile->job = gms_job_load(profile, profile->notices, progress, error);
    return profile->job ? g_steal_pointer(&profile) : NULL;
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
