#include "load/samples/call-counts.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "formats/recording/names.h"
#include "load/gmon/attribute.h"
#include "load/gmon/candidate.h"
#include "load/gmon/runs.h"
#include "model/notice.h"
#include "program/named.h"

/* The rank whose recording lies beside a gmon file, or GMS_NONE. ranks is by file name. */
static guint32 find_rank(const GmsProfile *profile, GHashTable *ranks, const GmsInput *file)
{
    const char *suffix = g_strrstr(file->name, GMS_RECORDING_GMON_SUFFIX ".");

    if (!suffix)
        return GMS_NONE;

    g_autofree char *recording =
        g_strdup_printf("%.*s" GMS_RECORDING_SUFFIX, (int)(suffix - file->name), file->name);
    const GmsRank *rank = g_hash_table_lookup(ranks, recording);
    return rank && gms_recording_get_gmon_pid(recording, file->name) >= 0
               ? (guint32)(rank - profile->ranks)
               : GMS_NONE;
}

static GArray *list_instrumented_modules(const GmsProfile *profile)
{
    GArray *modules = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 m = 0; m < profile->n_modules; m++) {
        const GmsProgramInfo *info = gms_program_get_info(profile->modules[m].program);

        if (info->uses_mcount && !info->is_library &&
            !gms_program_is_named(profile->modules[m].program))
            g_array_append_val(modules, m);
    }
    return modules;
}

/* A recording may hold several programs. The reader checks the choice. */
static guint32 choose_module(const GmsProfile *profile, const GArray *modules, const GmsInput *file)
{
    guint32 best = g_array_index(modules, guint32, 0);
    GmsFit best_fit = GMS_FIT_NONE;

    for (guint i = 0; modules->len > 1 && i < modules->len; i++) {
        guint32 module = g_array_index(modules, guint32, i);
        GmsFit fit = gms_candidate_fit(profile->modules[module].program, file);

        if (fit > best_fit) {
            best = module;
            best_fit = fit;
        }
    }
    return best;
}

static GArray *list_readings(GmsProfile *profile)
{
    g_autoptr(GArray) modules = list_instrumented_modules(profile);
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(GmsReading));
    const GmsInput *file;

    g_array_set_clear_func(readings, (GDestroyNotify)gms_reading_clear);
    for (guint32 i = 0; i < profile->n_ranks; i++)
        g_hash_table_insert(ranks, profile->ranks[i].input->name, &profile->ranks[i]);
    for (guint i = 0; (file = gms_inputs_get(profile->inputs, GMS_KIND_GMON, i)); i++) {
        GmsReading reading = {.run = {.input = file, .rank = find_rank(profile, ranks, file)}};

        if (reading.run.rank != GMS_NONE && modules->len > 0)
            reading.run.module = choose_module(profile, modules, file);
        else if (reading.run.rank == GMS_NONE && file->named)
            gms_fail(&reading.error, GMS_ERROR_MISMATCH, file->name,
                     _("it belongs to none of the recordings"));
        else
            continue;
        g_array_append_val(readings, reading);
    }
    return readings;
}

void gms_load_call_counts(GmsProfile *profile, const GmsProgress *progress)
{
    g_autoptr(GArray) readings = list_readings(profile);
    GmsReading *all = (GmsReading *)(void *)readings->data;
    g_auto(GmsRunKeys) keys = {0};

    if (readings->len == 0)
        return;

    GmsGmonData *gmon = profile->gmon = gms_gmon_data_new();
    gms_readings_fill(profile, all, readings->len, &keys, progress);
    gmon->runs = g_new0(GmsRun, readings->len);
    for (GmsReading *reading = all; reading < all + readings->len; reading++) {
        if (reading->error) {
            gms_notices_add_skipped(profile->notices, reading->error);
            continue;
        }
        gmon->runs[gmon->n_runs++] = (GmsRun){.input = reading->run.input,
                                              .rank = reading->run.rank,
                                              .module = reading->run.module,
                                              .calls = g_steal_pointer(&reading->run.calls)};
    }
    gms_attribute_calls(profile, &keys.sites);
    if (profile->n_sites > 0)
        profile->capabilities |= GMS_HAS_CALL_COUNTS;
}
