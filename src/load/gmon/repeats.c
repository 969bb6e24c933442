#include "load/gmon/repeats.h"

#include <glib/gi18n.h>

#include "model/notice.h"

/* Short runs of like ranks can agree by chance in a few bins, but not in this many, this full. */
#define FEWEST_TELLING_BINS 3
#define FEWEST_TELLING_SAMPLES 50

static gboolean is_rank(const GmsReading *reading)
{
    return reading->run.input && !reading->error && reading->run.module == 0;
}

static gboolean is_named_as_sum(const GmsReading *reading)
{
    return g_str_has_suffix(reading->run.input->name, ".sum");
}

static void add_hits(gint64 *balance, const GmsRun *run, int sign)
{
    for (guint32 i = 0; i < run->n_hits; i++)
        balance[run->hits[i].bin] += sign * (gint64)run->hits[i].samples;
}

/* Whether sum has at least part's samples in every bin. balance holds sum's, and is restored. */
static gboolean contains(gint64 *balance, const GmsRun *part)
{
    gboolean all = part->samples > 0;

    add_hits(balance, part, -1);
    for (guint32 i = 0; i < part->n_hits; i++)
        all &= balance[part->hits[i].bin] >= 0;
    add_hits(balance, part, 1);
    return all;
}

static void check_sum(GmsReading *readings, guint count, guint32 n_bins, GPtrArray *notices)
{
    GmsReading *sum = NULL;
    guint64 samples = 0;
    guint parts = 0, contained = 0;

    for (GmsReading *reading = readings; reading < readings + count; reading++) {
        if (!is_rank(reading))
            continue;
        samples += reading->run.samples;
        if (!sum || reading->run.samples > sum->run.samples ||
            (reading->run.samples == sum->run.samples && is_named_as_sum(reading)))
            sum = reading;
    }
    if (!sum || (!is_named_as_sum(sum) && 2 * sum->run.samples != samples))
        return;

    g_autofree gint64 *balance = g_new0(gint64, n_bins + 1);
    add_hits(balance, &sum->run, 1);
    for (const GmsReading *part = readings; part < readings + count; part++)
        if (part != sum && is_rank(part))
            contained += contains(balance, &part->run);
    for (const GmsReading *part = readings; part < readings + count; part++) {
        if (part != sum && is_rank(part)) {
            add_hits(balance, &part->run, -1);
            parts++;
        }
    }

    gboolean telling = parts > 1 && sum->run.n_hits >= FEWEST_TELLING_BINS &&
                       sum->run.samples >= FEWEST_TELLING_SAMPLES;
    gboolean exact = contained > 0 && (telling || is_named_as_sum(sum));
    for (guint32 bin = 0; bin < n_bins; bin++)
        exact &= balance[bin] == 0;

    if (exact) {
        gms_notices_add(
            notices, "sum-with-parts", GMS_NOTICE_WARNING, _("Give either the sum or its parts."),
            _("%s is the sum of the other files, so it was left out."), sum->run.input->name);
        gms_reading_clear(sum);
        sum->run.input = NULL;
    } else if (contained > 0 && is_named_as_sum(sum)) {
        gms_notices_add(notices, "sum-with-parts", GMS_NOTICE_WARNING,
                        _("Give either the sum or its parts."),
                        _("%s seems to be a sum that already holds some of the other files, whose "
                          "time then counts twice."),
                        sum->run.input->name);
    }
}

/* The same for a file and its copy, and all but never for two runs of a program. */
static guint64 fingerprint(const GmsRun *run)
{
    guint64 hash = 0;

    for (guint32 i = 0; i < run->n_hits; i++)
        hash = (hash ^ hash >> 31 ^ ((guint64)run->hits[i].bin << 32 | run->hits[i].samples)) *
               G_GUINT64_CONSTANT(0x100000001b3);
    return hash;
}

/* The odds that another run has the same counts fall with the noise in each bin. */
static gboolean is_telling(const GmsRun *run, guint n_files)
{
    double odds_squared = 1, pairs = (double)n_files * (n_files - 1) / 2;

    for (guint32 i = 1; i < run->n_hits && odds_squared < 1e40; i++)
        odds_squared *= 4 * G_PI * MIN(run->hits[i].samples, run->hits[i - 1].samples);
    return odds_squared > 1e4 * pairs * pairs;
}

static void check_copies(const GmsReading *readings, guint count, GPtrArray *notices)
{
    g_auto(GmsKeyTable) seen = {0};
    g_autofree guint *first_with = g_new(guint, count + 1);
    const GmsReading *original = NULL, *copy = NULL;
    guint copies = 0;

    for (guint i = 0; i < count; i++) {
        const GmsReading *reading = &readings[i];
        guint32 before = seen.count;

        if (!reading->run.input || reading->error)
            continue;
        guint32 id = is_telling(&reading->run, count)
                         ? gms_key_table_add(&seen, fingerprint(&reading->run), reading->size, 1)
                         : gms_key_table_add(&seen, reading->device, reading->inode, 0);
        if (seen.count > before) {
            first_with[id] = i;
        } else if (copies++ == 0) {
            original = &readings[first_with[id]];
            copy = reading;
        }
    }
    if (!copy)
        return;
    gms_notices_add(notices, "duplicate-file", GMS_NOTICE_WARNING,
                    _("Leave the copies out, unless they are meant to count again."),
                    ngettext("%1$s holds the same data as %2$s. In all, %3$u file repeats another "
                             "and is counted again.",
                             "%1$s holds the same data as %2$s. In all, %3$u files repeat others "
                             "and are counted again.",
                             copies),
                    copy->run.input->name, original->run.input->name, copies);
}

void gms_check_repeats(GmsReading *readings, guint count, guint32 n_bins, GPtrArray *notices)
{
    if (count < 2)
        return;
    check_sum(readings, count, n_bins, notices);
    check_copies(readings, count, notices);
}
