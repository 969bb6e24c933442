#include "formats/gmon.h"

#include <glib/gi18n.h>

#include "base/bytes.h"
#include "base/error.h"

#define HEADER_BYTES 20
#define UNIT_BYTES 16
#define LIBRARY_VERSION 0x1ffff
#define BSD_VERSION 0x51879
#define ONE_TO_ONE 65536

static const GmsGmonTarget all_targets[] = {
    {8, FALSE, FALSE}, {4, FALSE, FALSE}, {8, TRUE, FALSE}, {4, TRUE, FALSE}};

typedef struct {
    const guint8 *data;
    gsize size, at;
    GmsGmon *gmon;
} Cursor;

/* Whether count more bytes are there; if not, the file is marked as cut short. */
static gboolean need(Cursor *cursor, guint64 count)
{
    if (cursor->size - cursor->at < count)
        cursor->gmon->cut_short = TRUE;
    return cursor->size - cursor->at >= count;
}

static guint64 take(Cursor *cursor, guint size)
{
    cursor->at += size;
    return gms_read_word(cursor->data + cursor->at - size, size, cursor->gmon->target.big_endian);
}

static gboolean mark_damaged(Cursor *cursor)
{
    cursor->gmon->damaged = TRUE;
    return FALSE;
}

static gboolean take_bins(Cursor *cursor, GmsBinning binning, guint32 rate)
{
    /* No writer has more bins than bytes, but for rounding up. */
    if (binning.high < binning.low || binning.n_bins / 2 > (binning.high - binning.low) / 2 + 8)
        return mark_damaged(cursor);

    GmsHistogram histogram = {
        .binning = binning,
        .rate = rate,
        .n_present = MIN(binning.n_bins, (cursor->size - cursor->at) / 2),
        .big_endian = cursor->gmon->target.big_endian,
        .bins = cursor->data + cursor->at,
    };
    gboolean whole = need(cursor, 2 * (guint64)binning.n_bins);

    if (binning.n_bins > 0 && binning.high > binning.low)
        g_array_append_val(cursor->gmon->histograms, histogram);
    cursor->at += 2 * (gsize)histogram.n_present;
    return whole;
}

static gboolean take_histogram(Cursor *cursor)
{
    guint word = cursor->gmon->target.pointer_size;
    GmsBinning binning = {0};

    if (!need(cursor, 2 * word + 8 + UNIT_BYTES))
        return FALSE;
    binning.low = take(cursor, word);
    binning.high = take(cursor, word);
    binning.n_bins = take(cursor, 4);
    guint32 rate = take(cursor, 4);
    cursor->at += UNIT_BYTES;
    return take_bins(cursor, binning, rate);
}

/* skip is the size of the tag before each record. */
static gboolean take_span(Cursor *cursor, guint64 count, guint stride, guint skip, gboolean blocks)
{
    GmsGmonSpan span = {.count = MIN(count, (cursor->size - cursor->at) / stride),
                        .stride = stride,
                        .blocks = blocks};
    gboolean whole = need(cursor, count * stride);

    if (span.count > 0) {
        span.first = cursor->data + cursor->at + skip;
        g_array_append_val(cursor->gmon->spans, span);
    }
    cursor->gmon->n_arcs += blocks ? 0 : span.count;
    cursor->at += span.count * stride;
    return whole;
}

static gboolean take_tagged_record(Cursor *cursor)
{
    guint word = cursor->gmon->target.pointer_size;
    guint stride = 1 + 2 * word + 4;
    gsize count = 0;

    switch (cursor->data[cursor->at]) {
    case GMS_GMON_TAG_HISTOGRAM:
        cursor->at++;
        return take_histogram(cursor);
    case GMS_GMON_TAG_ARC:
        for (gsize at = cursor->at; at < cursor->size && cursor->data[at] == GMS_GMON_TAG_ARC;
             at += stride)
            count++;
        return take_span(cursor, count, stride, 1, FALSE);
    case GMS_GMON_TAG_BLOCKS:
        cursor->at++;
        return need(cursor, 4) && take_span(cursor, take(cursor, 4), 2 * word, 0, TRUE);
    default:
        return mark_damaged(cursor);
    }
}

static gboolean take_wide_tag(Cursor *cursor, guint tag)
{
    return need(cursor, 4) && (take(cursor, 4) == tag || mark_damaged(cursor));
}

static void read_tagged(Cursor *cursor)
{
    GmsGmon *gmon = cursor->gmon;

    if (!need(cursor, HEADER_BYTES))
        return;
    guint32 version = gms_read_u32(cursor->data + 4, gmon->target.big_endian);
    cursor->at = HEADER_BYTES;

    if (version == LIBRARY_VERSION) {
        gmon->layout = GMS_GMON_LIBRARY;
        if (take_wide_tag(cursor, GMS_GMON_TAG_HISTOGRAM) && take_histogram(cursor) &&
            take_wide_tag(cursor, GMS_GMON_TAG_ARC) && need(cursor, 4))
            take_span(cursor, take(cursor, 4), 2 * gmon->target.pointer_size + 4, 0, FALSE);
    } else if (version <= 1) {
        while (cursor->at < cursor->size && take_tagged_record(cursor))
            ;
    } else {
        mark_damaged(cursor);
    }
}

static gboolean has_bsd_version(const guint8 *data, gsize size, GmsGmonTarget target)
{
    gsize at = 2 * target.pointer_size + 4;

    return size >= at + 4 && gms_read_u32(data + at, target.big_endian) == BSD_VERSION;
}

/* The size of an old BSD header, or 0 if this is none. Without a magic number, the sizes must
 * agree. A 64-bit writer pads the header. */
static guint old_bsd_header_size(const guint8 *head, gsize head_size, GmsGmonTarget target)
{
    guint word = target.pointer_size;

    if (head_size < 3 * (gsize)word)
        return 0;
    guint64 low = gms_read_word(head, word, target.big_endian);
    guint64 high = gms_read_word(head + word, word, target.big_endian);
    guint64 size = gms_read_u32(head + 2 * word, target.big_endian);

    for (guint header = 3 * word; header >= 2 * word + 4; header -= 4)
        for (guint fraction = 1; fraction <= 8 && high > low + 64 && size > header; fraction *= 2)
            if (size - header - (high - low) / fraction < word &&
                (size - header == (high - low) / fraction || (size - header) % word == 0))
                return header;
    return 0;
}

/* The PlayStation runtimes keep a 32-bit counter for each instruction, under a header that does not
 * say so. As 16-bit counters, every second one would be for the middle of an instruction. */
static gboolean has_wide_counters(const GmsHistogram *histogram, GmsGmonTarget target)
{
    const GmsBinning *binning = &histogram->binning;

    if (!target.has_word_instructions ||
        binning->n_bins != (binning->high - binning->low + 3) / 4 * 2)
        return FALSE;
    /* With the low half first, both readings agree for as long as the counts are small. */
    for (gsize i = 1; target.big_endian && i < histogram->n_present; i += 2)
        if (gms_read_u16(histogram->bins + 2 * i, TRUE) != 0)
            return TRUE;
    return !target.big_endian;
}

static void read_bsd(Cursor *cursor)
{
    GmsGmon *gmon = cursor->gmon;
    guint word = gmon->target.pointer_size;
    gboolean modern = has_bsd_version(cursor->data, cursor->size, gmon->target);
    guint header =
        modern ? 2 * word + 24 : old_bsd_header_size(cursor->data, cursor->size, gmon->target);
    GmsBinning binning = {0};

    gmon->layout = modern ? GMS_GMON_BSD : GMS_GMON_OLD_BSD;
    if (header == 0) {
        mark_damaged(cursor);
        return;
    }
    if (!need(cursor, header))
        return;
    binning.low = take(cursor, word);
    binning.high = take(cursor, word);
    guint32 size = take(cursor, 4);
    guint32 rate =
        modern ? gms_read_u32(cursor->data + cursor->at + 4, gmon->target.big_endian) : 0;
    if (size < header) {
        mark_damaged(cursor);
        return;
    }
    binning.n_bins = (size - header) / 2;
    cursor->at = header;
    if (take_bins(cursor, binning, rate)) {
        guint stride = 3 * word;
        cursor->at = MIN(size, cursor->size);
        take_span(cursor, (cursor->size - cursor->at + stride - 1) / stride, stride, 0, FALSE);
    }
}

gboolean gms_binning_is_glibc(const GmsBinning *binning)
{
    guint64 expected = (binning->high - binning->low) / 4;

    /* No program is as short as the histograms that a probe puts around single addresses. */
    return expected > 16 && binning->n_bins >= expected && binning->n_bins <= expected + 8;
}

gboolean gms_binning_is_from_probe(const GmsBinning *binning, gboolean has_arcs)
{
    return !has_arcs && !gms_binning_is_glibc(binning);
}

static void settle_binning(const GmsGmon *gmon, GmsHistogram *histogram)
{
    GmsBinning *binning = &histogram->binning;
    guint64 range = binning->high - binning->low, bytes = 2 * (guint64)binning->n_bins;

    if (gmon->layout == GMS_GMON_BSD && has_wide_counters(histogram, gmon->target)) {
        histogram->has_wide_counters = TRUE;
        histogram->n_present /= 2;
        binning->n_bins /= 2;
        binning->scale = ONE_TO_ONE / 2;
        return;
    }
    if (gmon->layout == GMS_GMON_TAGGED && gms_binning_is_from_probe(binning, gmon->n_arcs > 0)) {
        /* A file cut short may have lost its arcs, so that it only seems to have none. */
        histogram->big_endian &= gmon->cut_short;
        return;
    }
    /* In single precision, as the C libraries do it: the rounding decides where the bins lie. */
    binning->scale =
        bytes < range ? (guint32)((float)bytes / (float)range * ONE_TO_ONE) : ONE_TO_ONE;
}

static gboolean is_tagged(const guint8 *data, gsize size)
{
    return size >= 4 && memcmp(data, "gmon", 4) == 0;
}

static gboolean is_apple(const guint8 *data, gsize size)
{
    return size >= 4 && ((gms_read_u32(data, FALSE) | 1) == 0xbeefbabf ||
                         (gms_read_u32(data, TRUE) | 1) == 0xbeefbabf);
}

static GmsGmon *read_for_target(const guint8 *data, gsize size, GmsGmonTarget target)
{
    GmsGmon *gmon = g_new0(GmsGmon, 1);
    Cursor cursor = {.data = data, .size = size, .gmon = gmon};

    gmon->target = target;
    gmon->histograms = g_array_new(FALSE, FALSE, sizeof(GmsHistogram));
    gmon->spans = g_array_new(FALSE, FALSE, sizeof(GmsGmonSpan));
    if (is_tagged(data, size))
        read_tagged(&cursor);
    else
        read_bsd(&cursor);
    gmon->intact = cursor.at;
    for (guint i = 0; i < gmon->histograms->len; i++)
        settle_binning(gmon, &g_array_index(gmon->histograms, GmsHistogram, i));
    return gmon;
}

static gboolean is_empty(const GmsGmon *gmon)
{
    return gmon->spans->len == 0 &&
           (gmon->histograms->len == 0 ||
            g_array_index(gmon->histograms, GmsHistogram, 0).n_present == 0);
}

static gboolean refuse_other_target(const guint8 *data, gsize size, GmsGmonTarget wanted,
                                    const char *name, GError **error)
{
    for (guint i = 0; i < G_N_ELEMENTS(all_targets); i++) {
        g_autoptr(GmsGmon) other = read_for_target(data, size, all_targets[i]);

        if (other->damaged || other->cut_short || is_empty(other))
            continue;
        if (other->target.pointer_size != wanted.pointer_size)
            gms_fail(error, GMS_ERROR_MISMATCH, name,
                     _("a %u-bit program wrote this profile, but the executable is %u-bit"),
                     8 * other->target.pointer_size, 8 * wanted.pointer_size);
        else
            gms_fail(error, GMS_ERROR_MISMATCH, name,
                     _("this profile and the executable differ in byte order"));
        return TRUE;
    }
    return FALSE;
}

GmsGmon *gms_gmon_read(const guint8 *data, gsize size, GmsGmonTarget target, const char *name,
                       GError **error)
{
    if (is_apple(data, size)) {
        gms_fail(error, GMS_ERROR_UNSUPPORTED, name,
                 _("this is a profile in Apple’s format, which is not read"));
        return NULL;
    }

    g_autoptr(GmsGmon) gmon = read_for_target(data, size, target);
    if ((gmon->damaged || gmon->cut_short) && refuse_other_target(data, size, target, name, error))
        return NULL;
    if (!is_empty(gmon))
        return g_steal_pointer(&gmon);

    if (gmon->damaged)
        gms_fail(error, GMS_ERROR_INVALID, name,
                 _("the profile is damaged: its header is invalid"));
    else
        gms_fail(error, GMS_ERROR_INVALID, name,
                 _("the profile is cut short: it ends before any samples or calls"));
    return NULL;
}

gboolean gms_gmon_check(const guint8 *data, gsize size, const char *name, GError **error)
{
    for (guint i = G_N_ELEMENTS(all_targets); i-- > 0;) {
        g_autoptr(GmsGmon) gmon = gms_gmon_read(data, size, all_targets[i], name, i ? NULL : error);

        if (gmon)
            return TRUE;
    }
    return FALSE;
}

void gms_gmon_free(GmsGmon *gmon)
{
    g_array_unref(gmon->histograms);
    g_array_unref(gmon->spans);
    g_free(gmon);
}

GmsKind gms_gmon_kind_of(const guint8 *head, gsize head_size, guint64 file_size)
{
    if (is_tagged(head, head_size)) {
        if (head_size < 8)
            return GMS_KIND_GMON;
        if (gms_read_u32(head + 4, FALSE) == LIBRARY_VERSION ||
            gms_read_u32(head + 4, TRUE) == LIBRARY_VERSION)
            return GMS_KIND_LIBRARY_GMON;
        /* A version number has zero bytes, which a text that starts with "gmon" has not. */
        return memchr(head + 4, 0, 4) ? GMS_KIND_GMON : GMS_KIND_UNKNOWN;
    }
    if (is_apple(head, head_size))
        return GMS_KIND_GMON;
    for (guint i = 0; i < G_N_ELEMENTS(all_targets); i++) {
        GmsGmonTarget target = all_targets[i];

        if (has_bsd_version(head, head_size, target))
            return GMS_KIND_GMON;
        if (old_bsd_header_size(head, head_size, target) &&
            gms_read_u32(head + 2 * target.pointer_size, target.big_endian) <= file_size)
            return GMS_KIND_GMON;
    }
    return GMS_KIND_UNKNOWN;
}

GmsGmonRecord gms_gmon_get_record(const GmsGmon *gmon, const GmsGmonSpan *span, gsize index)
{
    const guint8 *at = span->first + index * span->stride;
    guint word = gmon->target.pointer_size;
    gboolean big = gmon->target.big_endian;
    guint64 first = gms_read_word(at, word, big), second = gms_read_word(at + word, word, big);

    if (span->blocks)
        return (GmsGmonRecord){first, first, second};
    if (gmon->layout == GMS_GMON_LIBRARY && gmon->histograms->len > 0) {
        guint64 low = g_array_index(gmon->histograms, GmsHistogram, 0).binning.low;
        first += first ? low : 0;
        second += low;
    }
    gboolean wide = gmon->layout == GMS_GMON_BSD || gmon->layout == GMS_GMON_OLD_BSD;
    return (GmsGmonRecord){first, second, gms_read_word(at + 2 * word, wide ? word : 4, big)};
}

guint32 gms_histogram_next(const GmsHistogram *histogram, guint32 index, guint32 *samples)
{
    typedef guint64 Vector __attribute__((vector_size(16)));
    const gsize width = histogram->has_wide_counters ? 4 : 2;
    const guint32 bins_per_step = 4 * sizeof(Vector) / width;

    for (; histogram->n_present - index >= bins_per_step; index += bins_per_step) {
        Vector parts[4];
        memcpy(parts, histogram->bins + width * index, sizeof parts);
        Vector any = parts[0] | parts[1] | parts[2] | parts[3];
        if (any[0] | any[1])
            break;
    }
    for (; index < histogram->n_present; index++) {
        const guint8 *counter = histogram->bins + width * index;
        *samples = width == 4 ? gms_read_u32(counter, histogram->big_endian)
                              : gms_read_u16(counter, histogram->big_endian);
        if (*samples)
            break;
    }
    return index;
}

guint64 gms_binning_start(const GmsBinning *binning, guint32 index)
{
    if (binning->scale)
        return binning->low +
               2 * (((guint64)index * ONE_TO_ONE + binning->scale - 1) / binning->scale);

    /* ceil(index * range / n_bins), without overflow */
    guint64 range = binning->high - binning->low, count = binning->n_bins;
    return binning->low + range / count * index + (range % count * index + count - 1) / count;
}
