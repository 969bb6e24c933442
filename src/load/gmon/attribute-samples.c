#include "load/gmon/attribute.h"

#include "base/sort.h"

/* A shorter gap after a function only aligns the next, and is never executed. */
#define LONGEST_PADDING 64
/* A stretch this short holds an instruction or two, and its midpoint tells their line better than
 * bytes do: the bytes before a line's start are mostly the tail of an earlier instruction. */
#define SLICE_BYTES 4
#define MOST_SLICES 64

/* A location, until its bin is whole. */
typedef struct {
    guint64 address;
    double weight;
    guint32 function;
} Slice;

static void add_stretch(GArray *slices, guint64 start, guint64 end, guint32 function)
{
    guint64 length = end - start;
    guint64 count = CLAMP(length / SLICE_BYTES, 1, MOST_SLICES);

    for (guint64 i = 0; i < count; i++) {
        Slice slice = {start + length / count * i + length / count / 2, (double)length / count,
                       function};
        g_array_append_val(slices, slice);
    }
}

static gboolean is_padding(const GmsProgramInfo *info, const GmsPiece *pieces, guint32 count,
                           guint32 next)
{
    if (next == 0)
        return count > 0 && pieces[0].start < info->code_start + LONGEST_PADDING;
    return (next < count ? pieces[next].start : info->code_end) <
           pieces[next - 1].end + LONGEST_PADDING;
}

static void share_bin(const GmsProfile *profile, GmsBin *bin, GArray *slices)
{
    const GmsModule *module = &profile->modules[bin->module];
    const GmsProgramInfo *info = gms_program_get_info(module->program);
    guint32 nameless = module->first_function + gms_program_no_symbol_function(module->program);
    guint32 count = 0, next = gms_program_piece_from(module->program, bin->start);
    const GmsPiece *pieces = gms_program_get_pieces(module->program, &count);

    bin->first_location = slices->len;
    for (guint64 at = bin->start, end; at < bin->end; at = end) {
        if (next < count && pieces[next].start <= at) {
            end = MIN(bin->end, pieces[next].end);
            add_stretch(slices, at, end, module->first_function + pieces[next++].function);
        } else {
            end = next < count ? MIN(bin->end, pieces[next].start) : bin->end;
            if (!is_padding(info, pieces, count, next))
                add_stretch(slices, at, end, nameless);
        }
    }
    if (slices->len == bin->first_location)
        add_stretch(slices, bin->start, MAX(bin->end, bin->start + 1), nameless);
    bin->n_locations = slices->len - bin->first_location;

    Slice *own = &g_array_index(slices, Slice, bin->first_location);
    double bytes = 0;
    for (guint32 i = 0; i < bin->n_locations; i++)
        bytes += own[i].weight;
    for (guint32 i = 0; i < bin->n_locations; i++)
        own[i].weight = bytes > 0 ? own[i].weight / bytes : 1.0 / bin->n_locations;
}

static GmsBin make_bin(const GmsProfile *profile, GmsKey key)
{
    const GmsHistogramShape *shape =
        &g_array_index(profile->gmon->shapes, GmsHistogramShape, key.first);

    return (GmsBin){.start = gms_binning_start(&shape->binning, key.second),
                    .end = gms_binning_start(&shape->binning, key.second + 1),
                    .rate = shape->rate,
                    .module = shape->module,
                    .histogram = key.first,
                    .index = key.second};
}

typedef struct {
    GmsBin bin;
    guint32 id;
} NumberedBin;

/* A total order, so that no result depends on which thread read which file first. */
static int compare_bins(const void *first, const void *second)
{
    const GmsBin *a = first, *b = second;

    if (a->module != b->module)
        return GMS_COMPARE(a->module, b->module);
    if (a->start != b->start)
        return GMS_COMPARE(a->start, b->start);
    return a->end != b->end ? GMS_COMPARE(a->end, b->end) : GMS_COMPARE(a->rate, b->rate);
}

static int compare_hits(const void *a, const void *b)
{
    return GMS_COMPARE(((const GmsHit *)a)->bin, ((const GmsHit *)b)->bin);
}

/* Only a file with several histograms has its bins out of order. */
static void renumber_hits(GmsRun *run, const guint32 *renumbered)
{
    gboolean sorted = TRUE;

    for (guint32 i = 0; i < run->n_hits; i++) {
        run->hits[i].bin = renumbered[run->hits[i].bin];
        sorted &= i == 0 || run->hits[i - 1].bin <= run->hits[i].bin;
    }
    run->fullest.bin = renumbered[run->fullest.bin];
    if (!sorted)
        qsort(run->hits, run->n_hits, sizeof *run->hits, compare_hits);
}

static void make_locations(GmsProfile *profile, const GArray *slices)
{
    GmsGmonData *gmon = profile->gmon;

    profile->n_locations = slices->len;
    profile->locations = g_new(GmsLocation, slices->len);
    gmon->weights = g_new(double, slices->len);
    for (guint32 b = 0; b < gmon->n_bins; b++) {
        const GmsBin *bin = &gmon->bins[b];

        for (guint32 l = bin->first_location; l < bin->first_location + bin->n_locations; l++) {
            const Slice *slice = &g_array_index(slices, Slice, l);

            profile->locations[l] =
                (GmsLocation){slice->address, bin->start, bin->end, slice->function};
            gmon->weights[l] = slice->weight;
        }
    }
}

void gms_attribute_samples(GmsProfile *profile, const GmsKeyTable *bins)
{
    GmsGmonData *gmon = profile->gmon;
    g_autofree NumberedBin *sorted = g_new(NumberedBin, bins->count + 1);
    g_autofree guint32 *renumbered = g_new0(guint32, bins->count + 1);
    g_autoptr(GArray) slices = g_array_sized_new(FALSE, FALSE, sizeof(Slice), bins->count);

    for (guint32 id = 0; id < bins->count; id++)
        sorted[id] = (NumberedBin){make_bin(profile, bins->keys[id]), id};
    qsort(sorted, bins->count, sizeof *sorted, compare_bins);

    gmon->n_bins = bins->count;
    gmon->bins = g_new(GmsBin, bins->count);
    for (guint32 i = 0; i < bins->count; i++) {
        renumbered[sorted[i].id] = i;
        gmon->bins[i] = sorted[i].bin;
        share_bin(profile, &gmon->bins[i], slices);
    }
    make_locations(profile, slices);

    for (guint32 i = 0; i < gmon->n_runs; i++)
        renumber_hits(&gmon->runs[i], renumbered);
}
