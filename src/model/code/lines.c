#include "model/code/lines.h"

#include "base/key-table.h"
#include "base/sort.h"
#include "model/code/places.h"
#include "model/range.h"

/* What one function spends on one line, itself or in code inlined there. */
typedef struct {
    GmsLine line;
    guint32 row; /* its index in the lines */
} Part;

typedef struct {
    const GmsTally *tally;
    GmsKeyTable part_keys, inlined_keys, inlined_line_keys;
    GArray *parts;           /* of Part */
    GArray *inlined;         /* of GmsInlined */
    GArray *inlined_hottest; /* of double: the time of each one's place */
    GArray *inlined_lines;   /* of double, by inlined_line_keys */
} Builder;

static gpointer element(GArray *array, guint32 id)
{
    if (id == array->len)
        g_array_set_size(array, id + 1);
    return array->data + (gsize)id * g_array_get_element_size(array);
}

static GmsLine *part_at(Builder *builder, GmsPlace place, guint32 function)
{
    place.line = place.file ? place.line : 0;
    Part *part =
        element(builder->parts,
                gms_key_table_add(&builder->part_keys, (guintptr)place.file, place.line, function));
    part->line.place = place;
    part->line.function = function;
    return &part->line;
}

static void add_inlined(Builder *builder, const GmsFrame *frame, guint32 location,
                        gboolean innermost)
{
    guint32 function = builder->tally->profile->locations[location].function;
    GmsAmount amount = builder->tally->locations[location];
    guint32 id = gms_key_table_add(&builder->inlined_keys, (guintptr)frame->inlined, function, 0);
    GmsInlined *inlined = element(builder->inlined, id);
    double *hottest = element(builder->inlined_hottest, id);
    double *on_line = element(builder->inlined_lines, gms_key_table_add(&builder->inlined_line_keys,
                                                                        (guintptr)frame->place.file,
                                                                        frame->place.line, id));

    inlined->function = function;
    inlined->name = frame->inlined;
    inlined->total_cost += amount.cost;
    gms_range_add_location(&inlined->total_range, builder->tally, location);
    if (innermost) {
        inlined->self_samples += amount.samples;
        inlined->self_cost += amount.cost;
        gms_range_add_location(&inlined->self_range, builder->tally, location);
    }
    *on_line += amount.cost;
    if (*on_line > *hottest) {
        *hottest = *on_line;
        inlined->place = frame->place;
    }
}

static void add_location(Builder *builder, const GmsFrames *all, guint32 location)
{
    const GmsFrame *frames = &all->frames[all->first[location]];
    guint32 function = builder->tally->profile->locations[location].function;
    GmsAmount amount = builder->tally->locations[location];

    for (guint32 i = 0; all->first[location] + i < all->first[location + 1]; i++) {
        /* Nested templates pass through one function again and again; a sample counts there once.
         */
        gboolean new_name = frames[i].inlined != NULL;

        for (guint32 k = 0; k < i && new_name; k++)
            new_name = frames[k].inlined != frames[i].inlined;
        if (new_name)
            add_inlined(builder, &frames[i], location, i == 0);
        if ((i > 0 && !frames[i].place.file) ||
            !gms_frame_is_first_on_line(all, location, all->first[location] + i))
            continue;

        GmsLine *part = part_at(builder, frames[i].place, function);
        *(i == 0 ? &part->self_samples : &part->inlined_samples) += amount.samples;
        *(i == 0 ? &part->self_cost : &part->inlined_cost) += amount.cost;
        gms_range_add_location(i == 0 ? &part->self_range : &part->inlined_range, builder->tally,
                               location);
    }
}

static void merge_parts(GmsLines *lines, const GmsTally *tally, GArray *parts,
                        GmsPlaceOrder *place_order)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, parts->len + 1);

    for (guint32 i = 0; i < parts->len; i++)
        order[i] = (GmsKeyed){
            gms_place_order_key(place_order, g_array_index(parts, Part, i).line.place), i};
    gms_sort_keyed(order, parts->len);

    lines->lines = g_new0(GmsLine, parts->len + 1);
    for (guint32 i = 0; i < parts->len; i++) {
        Part *part = &g_array_index(parts, Part, order[i].id);

        if (i == 0 || order[i].key != order[i - 1].key)
            lines->lines[lines->n_lines++].place = part->line.place;
        part->row = lines->n_lines - 1;
        GmsLine *line = &lines->lines[part->row];
        line->self_samples += part->line.self_samples;
        line->self_cost += part->line.self_cost;
        line->inlined_samples += part->line.inlined_samples;
        line->inlined_cost += part->line.inlined_cost;
        gms_range_add(&line->self_range, tally, part->line.self_range);
        gms_range_add(&line->inlined_range, tally, part->line.inlined_range);
        if (part->line.self_cost + part->line.inlined_cost > line->function_cost) {
            line->function_cost = part->line.self_cost + part->line.inlined_cost;
            line->function = part->line.function;
        }
    }
}

static void find_best_lines(GmsLines *lines, GArray *parts)
{
    g_autoptr(GHashTable) best_parts = g_hash_table_new(NULL, NULL);

    lines->function_best = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < parts->len; i++) {
        Part *part = &g_array_index(parts, Part, i);
        gpointer function = GUINT_TO_POINTER(part->line.function);
        const Part *best = g_hash_table_lookup(best_parts, function);

        if (part->line.place.file && part->line.self_cost > (best ? best->line.self_cost : 0)) {
            g_hash_table_insert(best_parts, function, part);
            g_hash_table_insert(lines->function_best, function, &lines->lines[part->row]);
        }
    }
}

static void list_hot(GmsLines *lines)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, lines->n_lines + 1);

    for (guint32 i = 0; i < lines->n_lines; i++) {
        double cost = lines->lines[i].self_cost;

        /* In single precision, so that equal counts tie whatever order they were added in. */
        if (cost > 0)
            order[lines->n_hot++] = (GmsKeyed){~gms_sort_key_of_double((float)cost), i};
        lines->hottest_cost = MAX(lines->hottest_cost, cost);
    }
    gms_sort_keyed(order, lines->n_hot);
    lines->hot = g_new(guint32, lines->n_hot + 1);
    for (guint32 i = 0; i < lines->n_hot; i++)
        lines->hot[i] = order[i].id;
}

static int compare_files(const void *first, const void *second)
{
    const GmsFileLines *a = first, *b = second;

    return a->self_cost != b->self_cost ? GMS_COMPARE(b->self_cost, a->self_cost)
                                        : GMS_COMPARE(a->lines, b->lines);
}

static void list_files(GmsLines *lines, const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;

    lines->files = g_new0(GmsFileLines, lines->n_lines + 1);
    for (guint32 i = 0; i < lines->n_lines; i++) {
        const GmsLine *line = &lines->lines[i];

        if (i == 0 || line->place.file != line[-1].place.file)
            lines->files[lines->n_files++] = (GmsFileLines){
                .file = line->place.file,
                .module = gms_profile_module_of(profile, line->function, NULL) - profile->modules,
                .lines = line};
        GmsFileLines *file = &lines->files[lines->n_files - 1];
        file->n_lines++;
        file->self_samples += line->self_samples;
        file->self_cost += line->self_cost;
        gms_range_add(&file->self_range, tally, line->self_range);
    }
    lines->files = g_renew(GmsFileLines, lines->files, lines->n_files + 1);
    qsort(lines->files, lines->n_files, sizeof *lines->files, compare_files);

    lines->file_index = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < lines->n_files; i++)
        g_hash_table_insert(lines->file_index, (gpointer)lines->files[i].file, &lines->files[i]);
}

static int compare_inlined(const void *first, const void *second)
{
    const GmsInlined *a = first, *b = second;

    if (a->function != b->function)
        return GMS_COMPARE(a->function, b->function);
    if (a->self_cost != b->self_cost)
        return GMS_COMPARE(b->self_cost, a->self_cost);
    return a->total_cost != b->total_cost ? GMS_COMPARE(b->total_cost, a->total_cost)
                                          : strcmp(a->name, b->name);
}

GmsLines *gms_lines_new(const GmsTally *tally, const GmsProgress *progress)
{
    const GmsFrames *frames = gms_tally_get_frames(tally, progress);

    if (!frames)
        return NULL;
    g_autoptr(GmsPlaceOrder) order = gms_place_order_new(frames, tally->profile->n_locations);
    g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(Part));
    g_autoptr(GArray) inlined_hottest = g_array_new(FALSE, TRUE, sizeof(double));
    g_autoptr(GArray) inlined_lines = g_array_new(FALSE, TRUE, sizeof(double));
    Builder builder = {.tally = tally,
                       .parts = parts,
                       .inlined = g_array_new(FALSE, TRUE, sizeof(GmsInlined)),
                       .inlined_hottest = inlined_hottest,
                       .inlined_lines = inlined_lines};
    GmsLines *lines = g_new0(GmsLines, 1);

    for (guint32 l = 0; l < tally->profile->n_locations; l++)
        if (tally->locations[l].cost > 0)
            add_location(&builder, frames, l);
    gms_key_table_clear(&builder.part_keys);
    gms_key_table_clear(&builder.inlined_keys);
    gms_key_table_clear(&builder.inlined_line_keys);

    merge_parts(lines, tally, parts, order);
    find_best_lines(lines, parts);
    list_hot(lines);
    list_files(lines, tally);
    g_array_sort(builder.inlined, compare_inlined);
    lines->n_inlined = builder.inlined->len;
    lines->inlined = (GmsInlined *)(void *)g_array_free(builder.inlined, FALSE);
    return lines;
}

void gms_lines_free(GmsLines *lines)
{
    g_free(lines->lines);
    g_free(lines->hot);
    g_free(lines->files);
    g_free(lines->inlined);
    g_hash_table_unref(lines->file_index);
    g_hash_table_unref(lines->function_best);
    g_free(lines);
}

const GmsFileLines *gms_lines_find_file(const GmsLines *lines, const char *file)
{
    return g_hash_table_lookup(lines->file_index, file);
}

static int compare_number_to_line(const void *number, const void *line)
{
    return GMS_COMPARE(*(const guint32 *)number, ((const GmsLine *)line)->place.line);
}

const GmsLine *gms_lines_find(const GmsLines *lines, GmsPlace place)
{
    const GmsFileLines *file = gms_lines_find_file(lines, place.file);

    return file ? bsearch(&place.line, file->lines, file->n_lines, sizeof(GmsLine),
                          compare_number_to_line)
                : NULL;
}

const GmsLine *gms_lines_hottest_in(const GmsLines *lines, guint32 function)
{
    return g_hash_table_lookup(lines->function_best, GUINT_TO_POINTER(function));
}

const GmsInlined *gms_lines_inlined_in(const GmsLines *lines, guint32 function, guint32 *count)
{
    guint32 low = 0, high = lines->n_inlined;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (lines->inlined[middle].function < function)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < lines->n_inlined && lines->inlined[high].function == function)
        high++;
    *count = high - low;
    return *count > 0 ? &lines->inlined[low] : NULL;
}
