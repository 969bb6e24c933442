#include "report/annotation.h"

#include <string.h>

#include <math.h>

#include "base/sort.h"
#include "model/job/executions.h"
#include "model/range.h"

static void add_location(GArray *times, const GmsAnnotation *annotation, guint32 location)
{
    const GmsFrames *frames = annotation->frames;
    GmsAmount amount = annotation->tally->locations[location];
    guint32 first = frames->first[location];
    GmsAnnotatedLine own = {.place = frames->frames[first].place,
                            .self_samples = amount.samples,
                            .self_cost = amount.cost};

    gms_range_add_location(&own.self_range, annotation->tally, location);
    g_array_append_val(times, own);
    for (guint32 frame = first + 1; frame < frames->first[location + 1]; frame++) {
        GmsAnnotatedLine outer = {.place = frames->frames[frame].place,
                                  .inlined_cost = amount.cost,
                                  .inlined_range = own.self_range};

        if (outer.place.file && gms_frame_is_first_on_line(frames, location, frame))
            g_array_append_val(times, outer);
    }
}

/* For each function, one GmsAnnotatedLine per frame of each of its locations with samples. */
static GPtrArray *collect_times(const GmsAnnotation *annotation)
{
    const GmsTally *tally = annotation->tally;
    const GmsProfile *profile = tally->profile;
    g_autofree GArray **of_function = g_new0(GArray *, profile->n_functions);
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (guint i = 0; i < annotation->functions->len; i++) {
        g_ptr_array_add(all, g_array_new(FALSE, FALSE, sizeof(GmsAnnotatedLine)));
        of_function[g_array_index(annotation->functions, guint32, i)] = all->pdata[i];
    }
    for (guint32 l = 0; l < profile->n_locations; l++) {
        GArray *times = of_function[profile->locations[l].function];

        if (times && tally->locations[l].cost > 0)
            add_location(times, annotation, l);
    }
    return all;
}

static int compare_lines(gconstpointer a, gconstpointer b, gpointer own_file)
{
    GmsPlace x = ((const GmsAnnotatedLine *)a)->place, y = ((const GmsAnnotatedLine *)b)->place;

    if (x.file == y.file)
        return GMS_COMPARE(x.line, y.line);
    if (!x.file || !y.file)
        return x.file ? -1 : 1;
    if (x.file == own_file || y.file == own_file)
        return x.file == own_file ? -1 : 1;
    return strcmp(x.file, y.file);
}

static void add_range(GmsRange *sum, GmsRange range, double most)
{
    *sum = (GmsRange){sum->min + range.min, fmin(sum->max + range.max, most)};
}

/* No line has more than most. */
static void merge_equal_lines(GArray *times, double most)
{
    GmsAnnotatedLine *lines = (GmsAnnotatedLine *)times->data;
    guint kept = 0;

    for (guint i = 0; i < times->len; i++) {
        if (kept == 0 || !gms_place_equal(lines[kept - 1].place, lines[i].place)) {
            lines[kept++] = lines[i];
            continue;
        }
        lines[kept - 1].self_samples += lines[i].self_samples;
        lines[kept - 1].self_cost += lines[i].self_cost;
        lines[kept - 1].inlined_cost += lines[i].inlined_cost;
        add_range(&lines[kept - 1].self_range, lines[i].self_range, most);
        add_range(&lines[kept - 1].inlined_range, lines[i].inlined_range, most);
    }
    g_array_set_size(times, kept);
}

/* Adds the lines around those of times, without going over any twice. */
static void add_context(const GmsAnnotation *annotation, GArray *times)
{
    guint context = annotation->source_context, count = times->len;
    GmsPlace done = {0};

    for (guint i = 0; i < count; i++) {
        GmsPlace place = g_array_index(times, GmsAnnotatedLine, i).place;
        guint32 length = gms_source_cache_count_lines(annotation->sources, place.file);
        guint32 last = MIN((guint64)place.line + context, length);

        if (done.file != place.file)
            done = (GmsPlace){place.file, 0};
        done.line = MAX(done.line, place.line - MIN(place.line, context + 1));
        while (done.line < last) {
            done.line++;
            g_array_append_vals(times, &(GmsAnnotatedLine){.place = done}, 1);
        }
    }
}

GPtrArray *gms_annotation_choose_lines(const GmsAnnotation *annotation)
{
    const GmsProfile *profile = annotation->tally->profile;
    const guint32 *functions = (const guint32 *)annotation->functions->data;
    GPtrArray *all = collect_times(annotation);

    gms_profile_prepare_places(profile, functions, all->len, NULL);
    for (guint i = 0; i < all->len; i++) {
        GArray *times = all->pdata[i];
        GmsAnnotatedLine start = {.place = gms_profile_function_place(profile, functions[i])};

        if (times->len == 0 && start.place.file)
            g_array_append_val(times, start);
        g_array_sort_with_data(times, compare_lines, (gpointer)start.place.file);
        add_context(annotation, times);
        g_array_sort_with_data(times, compare_lines, (gpointer)start.place.file);
        merge_equal_lines(times, gms_tally_self_range(annotation->tally, functions[i]).max);
    }
    return all;
}

gboolean *gms_annotation_choose_instructions(const GmsAnnotation *annotation,
                                             const GmsListing *listing)
{
    gboolean *shown = g_new0(gboolean, listing->n_rows);
    guint context = annotation->instruction_context;
    guint32 next = 0;

    for (guint32 i = 0; i < listing->n_rows; i++) {
        if (listing->rows[i].samples == 0 && (i > 0 || listing->hottest_cost > 0))
            continue;
        for (next = MAX(next, i - MIN(i, context)); next <= i + context && next < listing->n_rows;)
            shown[next++] = TRUE;
    }
    return shown;
}

GmsCalls *gms_annotation_find_blocks(const GmsTally *tally)
{
    for (guint32 i = 0; i < tally->profile->n_sites; i++)
        if (tally->profile->sites[i].kind == GMS_CALL_BLOCK)
            return gms_calls_new(tally, NULL);
    return NULL;
}

GmsExecutions gms_annotation_count_executions(const GmsAnnotation *annotation, guint32 function,
                                              const GmsAnnotatedLine *line)
{
    GmsExecutions own = gms_executions_of_instance(annotation->tally, function, line->place,
                                                   line->self_cost + line->inlined_cost);

    if (!isnan(own.count) || !annotation->lines)
        return own;

    /* The count is of every function that holds the line, so the time must be too. */
    const GmsLine *all = gms_lines_find(annotation->lines, line->place);
    return gms_executions_of_line(annotation->tally, annotation->blocks, line->place,
                                  all ? all->self_cost + all->inlined_cost : 0);
}

static void write_lines(const GmsAnnotation *annotation, guint32 function, const GArray *lines,
                        GmsRecords *records)
{
    gms_records_begin_list(records, "lines",
                           "file line self_samples self_seconds inlined_seconds executions text "
                           "self_min_seconds self_max_seconds");
    for (guint i = 0; i < lines->len; i++) {
        const GmsAnnotatedLine *line = &g_array_index(lines, GmsAnnotatedLine, i);
        g_autofree char *text = gms_source_cache_get(annotation->sources, line->place);

        gms_records_place(records, line->place);
        gms_records_number(records, line->self_samples);
        gms_records_number(records, line->self_cost);
        gms_records_number(records, line->inlined_cost);
        gms_records_number(records,
                           gms_annotation_count_executions(annotation, function, line).count);
        gms_records_text(records, text);
        gms_records_range(records, line->self_cost, line->self_range);
    }
    gms_records_end_list(records);
}

static void write_instructions(const GmsAnnotation *annotation, guint32 function,
                               GmsRecords *records)
{
    g_autoptr(GmsListing) listing = gms_listing_new(annotation->tally, function);
    g_autofree gboolean *shown = gms_annotation_choose_instructions(annotation, listing);

    gms_records_begin_list(records, "instructions",
                           "address mnemonic operands self_samples self_seconds file line");
    for (guint32 i = 0; i < listing->n_rows; i++) {
        const GmsListingRow *row = &listing->rows[i];

        if (!shown[i])
            continue;
        gms_records_address(records, row->address);
        gms_records_text(records, listing->disassembled ? row->mnemonic : NULL);
        gms_records_text(records, listing->disassembled ? row->operands : NULL);
        gms_records_number(records, row->samples);
        gms_records_number(records, row->cost);
        gms_records_place(records, row->place);
    }
    gms_records_end_list(records);
}

void gms_annotation_write(const GmsAnnotation *annotation, GPtrArray *notices,
                          const GmsDocument *document)
{
    const GmsTally *tally = annotation->tally;
    g_autoptr(GPtrArray) lines = gms_annotation_choose_lines(annotation);
    GmsRecords records = gms_records_begin(document->terminal.stream, GMS_FORMAT_JSON);
    GmsJson *json = &records.json;

    gms_document_write_title(json, tally);
    gms_json_begin_array(json, "functions");
    for (guint i = 0; i < lines->len; i++) {
        guint32 function = g_array_index(annotation->functions, guint32, i);

        gms_json_begin_object(json, NULL);
        gms_json_text(json, "name", gms_profile_function_name(tally->profile, function));
        gms_json_number(json, "self_samples", tally->functions[function].self_samples);
        gms_json_number(json, "self_seconds", tally->functions[function].self_cost);
        gms_json_number(json, "self_min_seconds", gms_tally_self_range(tally, function).min);
        gms_json_number(json, "self_max_seconds", gms_tally_self_range(tally, function).max);
        write_lines(annotation, function, lines->pdata[i], &records);
        if (annotation->assembly)
            write_instructions(annotation, function, &records);
        gms_json_end_object(json);
    }
    gms_json_end_array(json);
    gms_source_cache_add_notices(annotation->sources, notices);
    gms_records_end(&records, notices);
}
