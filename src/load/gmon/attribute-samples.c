#include "load/gmon/attribute.h"

#include "base/sort.h"
#include "program/starts.h"

/* A shorter gap after a function only aligns the next, and is never executed. */
#define LONGEST_PADDING 64
/* Code that cannot be decoded is taken to have instructions of this size. */
#define USUAL_INSTRUCTION_BYTES 4
#define MOST_SLICES 64

/* The bins' locations, as they are made. */
typedef struct {
    GArray *locations;
    GArray *weights;         /* a count of instructions, until the location's bin is whole */
    const GmsPiece *decoded; /* the piece that starts is of */
    GArray *starts;
} Slicer;

static void add_location(Slicer *slicer, GmsLocation location, double instructions)
{
    g_array_append_val(slicer->locations, location);
    g_array_append_val(slicer->weights, instructions);
}

/* The midpoint of a slice tells its line best: the bytes before a line's start are mostly the tail
 * of an earlier instruction. */
static void add_bytes(Slicer *slicer, guint64 start, guint64 end, guint32 function)
{
    guint64 length = end - start;
    guint64 count = CLAMP(length / USUAL_INSTRUCTION_BYTES, 1, MOST_SLICES);

    for (guint64 i = 0; i < count; i++)
        add_location(
            slicer,
            (GmsLocation){start + length / count * i + length / count / 2, start, end, function},
            (double)length / USUAL_INSTRUCTION_BYTES / count);
}

/* Where a loop begins or ends in the stretch, only the instructions inside it are charged, since
 * the others run far less often. Returns FALSE if the code cannot be decoded. */
static gboolean add_instructions(Slicer *slicer, const GmsModule *module, const GmsPiece *piece,
                                 guint64 start, guint64 end)
{
    if (piece != slicer->decoded && !gms_starts_list(module->program, piece, slicer->starts))
        return FALSE;
    slicer->decoded = piece;

    const GmsStart *all = (const GmsStart *)(void *)slicer->starts->data;
    guint first = gms_starts_find(all, slicer->starts->len, start - piece->start), last = first;
    guint inside = 0;
    gint32 loops = 0;
    for (; last < slicer->starts->len && all[last].offset < end - piece->start; last++) {
        inside = all[last].loops > loops ? 1 : inside + (all[last].loops == loops);
        loops = MAX(loops, all[last].loops);
    }

    guint each = (inside + MOST_SLICES - 1) / MOST_SLICES;
    for (guint i = first, seen = 0; i < last; i++) {
        guint64 address = piece->start + all[i].offset;
        if (all[i].loops == loops && seen++ % each == 0)
            add_location(slicer,
                         (GmsLocation){address, address, address + 1,
                                       module->first_function + piece->function},
                         (double)(last - first) * MIN(each, inside - seen + 1) / inside);
    }
    return TRUE;
}

static gboolean is_padding(const GmsProgramInfo *info, const GmsPiece *pieces, guint32 count,
                           guint32 next)
{
    if (next == 0)
        return count > 0 && pieces[0].start < info->code_start + LONGEST_PADDING;
    return (next < count ? pieces[next].start : info->code_end) <
           pieces[next - 1].end + LONGEST_PADDING;
}

static void slice_bin(Slicer *slicer, const GmsModule *module, const GmsBin *bin, gboolean decodes)
{
    const GmsProgramInfo *info = gms_program_get_info(module->program);
    guint32 nameless = module->first_function + gms_program_no_symbol_function(module->program);
    guint32 count = 0, next = gms_program_piece_from(module->program, bin->start);
    const GmsPiece *pieces = gms_program_get_pieces(module->program, &count);

    for (guint64 at = bin->start, end; at < bin->end; at = end) {
        if (next < count && pieces[next].start <= at) {
            const GmsPiece *piece = &pieces[next++];

            end = MIN(bin->end, piece->end);
            if (!decodes || !add_instructions(slicer, module, piece, at, end))
                add_bytes(slicer, at, end, module->first_function + piece->function);
        } else {
            end = next < count ? MIN(bin->end, pieces[next].start) : bin->end;
            if (!is_padding(info, pieces, count, next))
                add_bytes(slicer, at, end, nameless);
        }
    }
    if (!decodes && slicer->locations->len == bin->first_location)
        add_bytes(slicer, bin->start, MAX(bin->end, bin->start + 1), nameless);
}

/* A sample is the address of an instruction, so only those that start in the bin share it. */
static void share_bin(Slicer *slicer, const GmsModule *module, GmsBin *bin)
{
    bin->first_location = slicer->locations->len;
    slice_bin(slicer, module, bin, TRUE);
    /* If none does, data among the code has misled the decoder, or the build is another. */
    if (slicer->locations->len == bin->first_location)
        slice_bin(slicer, module, bin, FALSE);
    bin->n_locations = slicer->locations->len - bin->first_location;

    double *weights = &g_array_index(slicer->weights, double, bin->first_location), sum = 0;
    for (guint32 i = 0; i < bin->n_locations; i++)
        sum += weights[i];
    for (guint32 i = 0; i < bin->n_locations; i++)
        weights[i] = sum > 0 ? weights[i] / sum : 1.0 / bin->n_locations;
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

void gms_attribute_samples(GmsProfile *profile, const GmsKeyTable *bins)
{
    GmsGmonData *gmon = profile->gmon;
    g_autofree NumberedBin *sorted = g_new(NumberedBin, bins->count + 1);
    g_autofree guint32 *renumbered = g_new0(guint32, bins->count + 1);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(GmsStart));
    Slicer slicer = {.locations = g_array_sized_new(FALSE, FALSE, sizeof(GmsLocation), bins->count),
                     .weights = g_array_sized_new(FALSE, FALSE, sizeof(double), bins->count),
                     .starts = starts};

    for (guint32 id = 0; id < bins->count; id++)
        sorted[id] = (NumberedBin){make_bin(profile, bins->keys[id]), id};
    qsort(sorted, bins->count, sizeof *sorted, compare_bins);

    gmon->n_bins = bins->count;
    gmon->bins = g_new(GmsBin, bins->count);
    for (guint32 i = 0; i < bins->count; i++) {
        renumbered[sorted[i].id] = i;
        gmon->bins[i] = sorted[i].bin;
        share_bin(&slicer, &profile->modules[sorted[i].bin.module], &gmon->bins[i]);
    }
    profile->n_locations = slicer.locations->len;
    profile->locations = (GmsLocation *)(void *)g_array_free(slicer.locations, FALSE);
    gmon->weights = (double *)(void *)g_array_free(slicer.weights, FALSE);

    for (guint32 i = 0; i < gmon->n_runs; i++)
        renumber_hits(&gmon->runs[i], renumbered);
}
