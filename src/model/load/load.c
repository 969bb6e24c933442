/* The stages of loading, and what becomes of files that cannot be used. */
#include <glib/gi18n.h>

#include "base/error.h"
#include "model/job/job.h"
#include "model/load/attribute.h"
#include "model/load/modules.h"
#include "model/load/numbering.h"
#include "model/load/repeats.h"
#include "model/notice.h"

/* A job that failed can leave thousands of bad files; past these, they are only counted. */
#define MOST_FILES_NAMED 20

static GArray *list_readings(GmsProfile *profile)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(GmsReading));

    g_array_set_clear_func(readings, (GDestroyNotify)gms_reading_clear);
    for (GmsKind kind = GMS_KIND_GMON; kind <= GMS_KIND_LIBRARY_GMON; kind++) {
        const GPtrArray *files = profile->inputs->files[kind];

        for (guint i = 0; i < files->len; i++) {
            GmsReading reading = {.run.input = files->pdata[i]};
            if (kind == GMS_KIND_LIBRARY_GMON)
                reading.run.module =
                    gms_modules_add_library(profile, files->pdata[i], &reading.error);
            g_array_append_val(readings, reading);
        }
    }
    return readings;
}

static gboolean is_mismatch(const GmsReading *reading)
{
    return g_error_matches(reading->error, GMS_ERROR, GMS_ERROR_MISMATCH);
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
        if (!stray && is_mismatch(reading) &&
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

/* Returns whether there was something to say. */
static gboolean remark_on_file(const GmsReading *reading, GPtrArray *notices)
{
    const char *name = reading->run.input->name;
    g_autofree char *intact = reading->damaged ? g_format_size(reading->intact) : NULL;

    if (reading->error)
        gms_notices_add_skipped(notices, reading->error);
    else if (reading->cut_short)
        gms_notices_add(
            notices, "cut-short", GMS_NOTICE_WARNING,
            _("Copy it again, or check that the disk was not full."),
            _("%s is cut short. What it holds is used, but calls or samples are missing."), name);
    else if (reading->damaged)
        gms_notices_add(notices, "damaged-file", GMS_NOTICE_WARNING,
                        _("Copy it again, as a binary file."),
                        _("%s is damaged. Only its first %s could be used."), name, intact);
    return reading->error || reading->cut_short || reading->damaged;
}

static void remark_on_files(const GArray *readings, GPtrArray *notices)
{
    const GmsReading *forced = NULL, *assumed = NULL;
    guint named = 0, unnamed = 0;

    for (guint i = 0; i < readings->len; i++) {
        const GmsReading *reading = &g_array_index(readings, GmsReading, i);

        if (named < MOST_FILES_NAMED)
            named += remark_on_file(reading, notices);
        else
            unnamed += reading->error || reading->cut_short || reading->damaged;
        if (reading->mismatch && !forced)
            forced = reading;
        if (reading->rate_assumed && !assumed)
            assumed = reading;
    }
    if (unnamed > 0)
        gms_notices_add(notices, "skipped-file", GMS_NOTICE_WARNING,
                        _("Check that the job ended normally."),
                        ngettext("%u more file was skipped or is incomplete.",
                                 "%u more files were skipped or are incomplete.", unnamed),
                        unnamed);
    if (forced)
        gms_notices_add(notices, "mismatch", GMS_NOTICE_WARNING,
                        _("Use the executable that made the profile, or run this one again."),
                        /* Translators: %s is a whole message that names a file and the cause. */
                        _("Names and lines are probably wrong. %s."), forced->mismatch->message);
    if (assumed)
        gms_notices_add(
            notices, "assumed-rate", GMS_NOTICE_INFO,
            _("If that is wrong, give the rate with --rate. Shares are right either way."),
            _("%s does not say how often it was sampled; 100 times a second is assumed."),
            assumed->run.input->name);
}

static void take_runs(GmsProfile *profile, GArray *readings)
{
    profile->runs = g_new0(GmsRun, readings->len + 1);
    for (guint i = 0; i < readings->len; i++) {
        GmsReading *reading = &g_array_index(readings, GmsReading, i);

        if (reading->error || !reading->run.input)
            continue;
        profile->n_ranks += i < profile->inputs->files[GMS_KIND_GMON]->len;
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
    GmsReading *all = (GmsReading *)(void *)readings->data;

    gms_readings_fill(profile, all, readings->len, &keys, progress);
    if (gms_progress_cancelled(progress, error) ||
        !check_usable(profile, previous, readings, error))
        return FALSE;
    remark_on_files(readings, profile->notices);
    gms_check_repeats(all, readings->len, keys.bins.count, profile->notices);
    take_runs(profile, readings);
    gms_number_ranks(profile);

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
