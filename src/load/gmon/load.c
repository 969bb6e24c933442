#include "load/gmon/load.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "load/gmon/attribute.h"
#include "load/gmon/earlier-build.h"
#include "load/gmon/infer-calls.h"
#include "load/gmon/library-calls.h"
#include "load/gmon/match.h"
#include "load/gmon/modules.h"
#include "load/gmon/remarks.h"
#include "load/gmon/repeats.h"
#include "load/inputs/folder.h"
#include "load/numbering.h"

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
    for (guint32 i = 0; i < previous->n_ranks && given; i++)
        if (g_str_equal(previous->ranks[i].input->name, input->name))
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

static gboolean is_usable(const GmsReading *reading)
{
    return !reading->error && reading->run.input;
}

static void make_ranks(GmsProfile *profile, const GArray *readings)
{
    profile->ranks = g_new0(GmsRank, readings->len + 1);
    for (guint i = 0; i < readings->len; i++) {
        const GmsReading *reading = &g_array_index(readings, GmsReading, i);

        /* With libraries' files alone, the first stands for the process. */
        if (is_usable(reading) && (!reading->of_library || profile->n_ranks == 0))
            profile->ranks[profile->n_ranks++].input = reading->run.input;
    }
}

static void take_runs(GmsProfile *profile, GArray *readings)
{
    GmsGmonData *gmon = profile->gmon;
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);

    for (guint32 i = 0; i < profile->n_ranks; i++)
        g_hash_table_insert(ranks, (gpointer)profile->ranks[i].input, &profile->ranks[i]);
    gmon->runs = g_new0(GmsRun, readings->len + 1);
    gmon->n_runs = profile->n_ranks;
    for (guint i = 0; i < readings->len; i++) {
        GmsReading *reading = &g_array_index(readings, GmsReading, i);
        const GmsRank *rank = g_hash_table_lookup(ranks, reading->run.input);

        if (!is_usable(reading))
            continue;
        reading->run.rank = rank ? (guint32)(rank - profile->ranks) : GMS_NONE;
        gmon->runs[rank ? reading->run.rank : gmon->n_runs++] = reading->run;
        reading->run = (GmsRun){0};
    }
}

static gboolean load_runs(GmsProfile *profile, const GmsProfile *previous,
                          const GmsProgress *progress, GError **error)
{
    g_auto(GmsRunKeys) keys = {0};
    g_autoptr(GArray) readings = list_readings(profile);

    gms_drop_earlier_build(profile, readings);
    gms_drop_overwritten_file(profile, readings);

    GmsReading *all = (GmsReading *)(void *)readings->data;

    gms_readings_fill(profile, all, readings->len, &keys, progress);
    if (gms_progress_cancelled(progress, error) ||
        !check_usable(profile, previous, readings, error))
        return FALSE;
    gms_remark_on_readings(readings, profile->notices);
    gms_check_repeats(all, readings->len, keys.bins.count, profile->notices);
    make_ranks(profile, readings);
    gms_number_ranks(profile);
    take_runs(profile, readings);
    gms_check_earlier_build(profile);

    gms_progress_report(progress, _("Attributing samples and calls"), 0);
    gms_attribute_samples(profile, &keys.bins);
    gms_attribute_calls(profile, &keys.sites);
    gms_infer_calls(profile);
    gms_find_library_calls(profile);
    return TRUE;
}

/* Whether the only file is a gmon.out in a folder that is not one rank's own. */
static gboolean shares_folder(const GmsProfile *profile)
{
    if (profile->n_ranks != 1)
        return FALSE;

    const char *name = profile->ranks[0].input->name;
    g_autofree char *folder = g_path_get_dirname(name);
    g_autofree char *run_folder = gms_folder_of_run(name);
    return g_str_equal(gms_path_tail(name), "gmon.out") && g_str_equal(folder, run_folder);
}

gboolean gms_load_gmon(GmsProfile *profile, const GmsProfile *previous, const GmsProgress *progress,
                       GError **error)
{
    profile->source = &gms_gmon_source;
    profile->gmon = gms_gmon_data_new();
    profile->n_metrics = 1;
    profile->metrics = g_memdup2(&(GmsMetric){"cpu", GMS_UNIT_SECONDS}, sizeof(GmsMetric));

    gms_progress_report(progress, _("Reading the executable"), 0);
    if (!gms_modules_add_executable(profile, previous, progress, error) ||
        !load_runs(profile, previous, progress, error))
        return FALSE;
    profile->capabilities = profile->n_sites > 0 ? GMS_HAS_CALL_COUNTS : 0;
    profile->rate = profile->gmon->runs[0].rate;
    profile->gmon->target = gms_match_target(profile->modules[0].program);
    profile->gmon->shares_folder = shares_folder(profile);
    return TRUE;
}
