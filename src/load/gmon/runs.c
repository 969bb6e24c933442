#include "load/gmon/runs.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "load/gmon/match.h"

#define USUAL_RATE 100
/* Small runtimes round callers down by up to this much, to save memory. */
#define MOST_SLACK 64

/* A file in memory. Reading into a buffer that is used again is faster than mapping each file,
 * and survives a job that is still writing. */
typedef struct {
    guint8 *data;
    gsize capacity;
    GmsGmon *gmon;
    GmsCallCounts *calls;
    guint32 module;
    guint64 offset;
} Held;

/* Ranks of one job mostly make the same calls, so each file is compared with the one before. */
typedef struct {
    Held current, previous;
    GArray *hits;
} Worker;

typedef struct {
    GmsProfile *profile;
    GmsReading *readings;
    guint count;
    gint done;
    GmsRunKeys *keys;
    pthread_mutex_t lock; /* of keys and the profile's shapes */
    Worker *workers;
    const GmsProgress *progress;
} Reader;

typedef enum { DIFFERENT, SAME_SITES, SAME_COUNTS } Likeness;

static void release(Held *held)
{
    g_clear_pointer(&held->gmon, gms_gmon_free);
    g_clear_pointer(&held->calls, gms_call_counts_unref);
}

static gboolean read_file(Held *held, GmsReading *reading, GmsGmonTarget target)
{
    const GmsInput *input = reading->run.input;
    struct stat status;
    int descriptor = gms_file_open(input->path, GMS_MAX_GMON_BYTES, &status, &reading->error);

    if (descriptor < 0) {
        gms_input_rename_error(input, &reading->error);
        return FALSE;
    }
    if (held->capacity < (gsize)status.st_size) {
        g_free(held->data);
        held->data = g_try_malloc(status.st_size + 4096);
        held->capacity = held->data ? status.st_size + 4096 : 0;
    }
    gssize size = held->data ? gms_file_read_at(descriptor, held->data, status.st_size, 0) : -1;
    int number = held->data ? errno : ENOMEM;
    close(descriptor);
    if (size < 0)
        return gms_fail_errno(&reading->error, input->name, number);

    held->module = reading->run.module;
    held->gmon = gms_gmon_read(held->data, size, target, input->name, &reading->error);
    if (!held->gmon)
        return FALSE;
    reading->size = size;
    reading->device = status.st_dev;
    reading->inode = status.st_ino;
    reading->intact = held->gmon->intact;
    reading->cut_short = held->gmon->cut_short;
    reading->damaged = held->gmon->damaged;
    return TRUE;
}

static gboolean same_ranges(const GmsGmon *a, const GmsGmon *b)
{
    for (guint i = 0; a->histograms->len == b->histograms->len; i++) {
        if (i == a->histograms->len)
            return TRUE;
        const GmsBinning *x = &g_array_index(a->histograms, GmsHistogram, i).binning;
        const GmsBinning *y = &g_array_index(b->histograms, GmsHistogram, i).binning;
        if (x->low != y->low || x->high != y->high || x->n_bins != y->n_bins)
            break;
    }
    return FALSE;
}

static Likeness compare_files(const Held *current, const Held *previous)
{
    const GmsGmon *a = current->gmon, *b = previous->gmon;

    if (!previous->calls || current->module != previous->module || a->layout != b->layout ||
        a->spans->len != 1 || b->spans->len != 1 || a->n_arcs == 0 || a->n_arcs != b->n_arcs ||
        !same_ranges(a, b))
        return DIFFERENT;

    const GmsGmonSpan *x = &g_array_index(a->spans, GmsGmonSpan, 0);
    const GmsGmonSpan *y = &g_array_index(b->spans, GmsGmonSpan, 0);
    /* In a tagged file the stride takes in the next record's tag, which the last one lacks. */
    if (memcmp(x->first, y->first, x->count * x->stride - (a->layout == GMS_GMON_TAGGED)) == 0)
        return SAME_COUNTS;
    for (gsize at = 0; at < x->count * x->stride; at += x->stride)
        if (memcmp(x->first + at, y->first + at, 2 * (gsize)a->target.pointer_size) != 0)
            return DIFFERENT;
    return SAME_SITES;
}

/* How far callers' addresses were rounded down: what all of them have in common, up to the most
 * that this kind of writer rounds. */
static guint find_slack(const GmsGmon *gmon)
{
    guint64 low = G_MAXUINT64, bits = MOST_SLACK;

    if (gmon->layout == GMS_GMON_LIBRARY)
        return 1;
    for (guint i = 0; i < gmon->histograms->len; i++) {
        const GmsBinning *binning = &g_array_index(gmon->histograms, GmsHistogram, i).binning;

        low = MIN(low, binning->low);
        if (gmon->layout == GMS_GMON_TAGGED && gms_binning_is_glibc(binning))
            bits = 2 * (guint64)gmon->target.pointer_size;
    }
    for (guint s = 0; s < gmon->spans->len; s++) {
        const GmsGmonSpan *span = &g_array_index(gmon->spans, GmsGmonSpan, s);
        for (gsize i = 0; i < span->count && !span->blocks; i++) {
            guint64 from = gms_gmon_get_record(gmon, span, i).from;
            low = low == G_MAXUINT64 ? from : low;
            bits |= from - low;
        }
    }
    return bits & -bits;
}

static gsize count_records(const GmsGmon *gmon)
{
    gsize count = 0;

    for (guint s = 0; s < gmon->spans->len; s++)
        count += g_array_index(gmon->spans, GmsGmonSpan, s).count;
    return count;
}

static guint32 *number_sites(Reader *reader, const Held *held)
{
    const GmsGmon *gmon = held->gmon;
    gsize length = count_records(gmon), at = 0;
    guint32 *sites = g_atomic_rc_box_alloc((length + 1) * sizeof *sites);
    guint32 arc_bits = held->module | find_slack(gmon) << 16;

    pthread_mutex_lock(&reader->lock);
    if (reader->keys->sites.count == 0)
        gms_key_table_reserve(&reader->keys->sites, length);
    for (guint s = 0; s < gmon->spans->len; s++) {
        const GmsGmonSpan *span = &g_array_index(gmon->spans, GmsGmonSpan, s);
        guint32 bits = span->blocks ? held->module | GMS_SITE_IS_BLOCK : arc_bits;

        for (gsize i = 0; i < span->count; i++) {
            GmsGmonRecord record = gms_gmon_get_record(gmon, span, i);
            sites[at++] = gms_key_table_add(&reader->keys->sites, record.from - held->offset,
                                            record.to - held->offset, bits);
        }
    }
    pthread_mutex_unlock(&reader->lock);
    return sites;
}

/* Takes sites. On 64-bit Windows a count is 32 bits wide, and garbage pads it. */
static GmsCallCounts *take_counts(const GmsGmon *gmon, guint32 *sites, gboolean narrow)
{
    GmsCallCounts *counts = g_atomic_rc_box_new0(GmsCallCounts);
    guint32 at = 0;

    counts->length = count_records(gmon);
    counts->sites = sites;
    counts->low = g_new(guint32, counts->length);
    for (guint s = 0; s < gmon->spans->len; s++) {
        const GmsGmonSpan *span = &g_array_index(gmon->spans, GmsGmonSpan, s);

        for (gsize i = 0; i < span->count; i++, at++) {
            guint64 count = gms_gmon_get_record(gmon, span, i).count;

            counts->low[at] = (guint32)count;
            if (count >> 32 == 0 || narrow)
                continue;
            if (!counts->high)
                counts->high = g_new0(guint32, counts->length);
            counts->high[at] = count >> 32;
        }
    }
    return counts;
}

static guint32 number_shape(Reader *reader, const GmsHistogramShape *shape)
{
    GmsKeyTable *table = &reader->keys->shapes;
    const GmsBinning *binning = &shape->binning;
    /* One key cannot hold a whole shape, so the first key's id goes into the second. */
    guint32 range =
        gms_key_table_add(&reader->keys->ranges, binning->low, binning->high, binning->n_bins);
    guint32 id = gms_key_table_add(table, (guint64)range << 32 | binning->scale,
                                   gms_sort_key_of_double(shape->rate), shape->module);

    if (id == reader->profile->gmon->shapes->len)
        g_array_append_val(reader->profile->gmon->shapes, *shape);
    return id;
}

static void take_histogram(Reader *reader, Worker *worker, GmsReading *reading,
                           const GmsHistogram *histogram)
{
    GmsHistogramShape shape = {histogram->binning, reader->profile->options->rate,
                               reading->run.module};
    GmsRun *run = &reading->run;
    guint first = worker->hits->len;
    guint64 samples = 0;

    shape.binning.low -= worker->current.offset;
    shape.binning.high -= worker->current.offset;
    if (shape.rate <= 0) {
        reading->rate_assumed |= histogram->rate == 0;
        shape.rate = histogram->rate ? histogram->rate : USUAL_RATE;
    }

    for (GmsHit hit = {0};
         (hit.bin = gms_histogram_next(histogram, hit.bin, &hit.samples)) < histogram->n_present;
         hit.bin++) {
        g_array_append_val(worker->hits, hit);
        samples += hit.samples;
    }
    run->rate = run->rate > 0 ? run->rate : shape.rate;
    run->samples += samples;
    run->cost += samples / shape.rate;

    pthread_mutex_lock(&reader->lock);
    guint32 shape_id = number_shape(reader, &shape);
    for (guint i = first; i < worker->hits->len; i++) {
        GmsHit *hit = &g_array_index(worker->hits, GmsHit, i);
        hit->bin = gms_key_table_add(&reader->keys->bins, shape_id, hit->bin, 0);
    }
    pthread_mutex_unlock(&reader->lock);
}

/* A sum spreads large counts over histograms of one range, whose full bins have not wrapped. */
static gboolean repeats_a_range(const GmsGmon *gmon)
{
    const GmsHistogram *histograms = (const GmsHistogram *)(void *)gmon->histograms->data;

    for (guint i = 1; i < gmon->histograms->len; i++)
        if (histograms[i].binning.low == histograms[i - 1].binning.low)
            return TRUE;
    return FALSE;
}

static void take_hits(Reader *reader, Worker *worker, GmsReading *reading)
{
    const GmsGmon *gmon = worker->current.gmon;
    GmsRun *run = &reading->run;

    g_array_set_size(worker->hits, 0);
    for (guint i = 0; i < gmon->histograms->len; i++)
        take_histogram(reader, worker, reading, &g_array_index(gmon->histograms, GmsHistogram, i));
    run->n_hits = worker->hits->len;
    run->hits = g_memdup2(worker->hits->data, run->n_hits * sizeof(GmsHit));
    if (repeats_a_range(gmon) ||
        (run->n_hits > 0 && g_array_index(gmon->histograms, GmsHistogram, 0).has_wide_counters))
        return;
    for (guint32 i = 0; i < run->n_hits; i++)
        if (run->hits[i].samples > run->fullest.samples)
            run->fullest = run->hits[i];
}

static gboolean take_calls(Reader *reader, Worker *worker, GmsReading *reading, GmsProgram *program)
{
    Held *held = &worker->current, *previous = &worker->previous;
    Likeness likeness = compare_files(held, previous);
    GmsMatch match = {.offset = previous->offset};

    if (likeness == DIFFERENT &&
        !gms_match(program, held->gmon, reading->run.input->name, &match,
                   reader->profile->options->force ? &reading->mismatch : &reading->error) &&
        reading->error)
        return FALSE;

    held->offset = match.offset;
    if (likeness == SAME_COUNTS)
        held->calls = g_atomic_rc_box_acquire(previous->calls);
    else
        held->calls =
            take_counts(held->gmon,
                        likeness == SAME_SITES ? g_atomic_rc_box_acquire(previous->calls->sites)
                                               : number_sites(reader, held),
                        gms_program_get_info(program)->is_pe);
    reading->run.calls = g_atomic_rc_box_acquire(held->calls);
    return TRUE;
}

static void read_run(guint item, guint worker_index, gpointer data)
{
    Reader *reader = data;
    Worker *worker = &reader->workers[worker_index];
    GmsReading *reading = &reader->readings[item];

    if (reading->error || gms_progress_cancelled(reader->progress, &reading->error))
        return;
    GmsProgram *program = reader->profile->modules[reading->run.module].program;
    if (read_file(&worker->current, reading, gms_match_target(program)) &&
        take_calls(reader, worker, reading, program)) {
        take_hits(reader, worker, reading);
        Held spare = worker->previous;
        worker->previous = worker->current;
        worker->current = spare;
    }
    release(&worker->current);
    gms_progress_report(reader->progress, _("Reading profiles"),
                        (g_atomic_int_add(&reader->done, 1) + 1.0) / reader->count);
}

void gms_readings_fill(GmsProfile *profile, GmsReading *readings, guint count, GmsRunKeys *keys,
                       const GmsProgress *progress)
{
    g_autofree Worker *workers = g_new0(Worker, gms_parallel_workers());
    Reader reader = {profile, readings, count, 0, keys, PTHREAD_MUTEX_INITIALIZER,
                     workers, progress};

    for (guint i = 0; i < gms_parallel_workers(); i++)
        workers[i].hits = g_array_new(FALSE, FALSE, sizeof(GmsHit));
    gms_parallel_for(count, read_run, &reader);
    for (guint i = 0; i < gms_parallel_workers(); i++) {
        release(&workers[i].previous);
        g_free(workers[i].previous.data);
        g_free(workers[i].current.data);
        g_array_unref(workers[i].hits);
    }
}

void gms_reading_clear(GmsReading *reading)
{
    gms_run_clear(&reading->run);
    g_clear_error(&reading->error);
    g_clear_error(&reading->mismatch);
}

void gms_run_keys_clear(GmsRunKeys *keys)
{
    gms_key_table_clear(&keys->ranges);
    gms_key_table_clear(&keys->shapes);
    gms_key_table_clear(&keys->bins);
    gms_key_table_clear(&keys->sites);
}

gboolean gms_reading_is_mismatch(const GmsReading *reading)
{
    return g_error_matches(reading->error, GMS_ERROR, GMS_ERROR_MISMATCH);
}
