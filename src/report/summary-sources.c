/* Reads the sources of a summary's hot lines while those lines are still being found. */
#include "report/summary.h"

#include "base/sort.h"
#include "program/places.h"

/* The hottest lines mostly lie in the files of the hottest instructions, and those are known long
 * before the inlined calls are. */
static GPtrArray *guess_files(const GmsTally *tally, GmsCutter cutter)
{
    const GmsProfile *profile = tally->profile;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, profile->n_locations + 1);
    GPtrArray *files = g_ptr_array_new();

    /* In My Code, an instruction counts for another line than its own. */
    if (gms_profile_get_whole(profile) != profile)
        return files;

    for (guint32 l = 0; l < profile->n_locations; l++)
        order[l] = (GmsKeyed){~gms_sort_key_of_double(tally->locations[l].cost), l};
    gms_sort_keyed(order, profile->n_locations);
    for (guint32 i = 0; i < profile->n_locations; i++) {
        const GmsLocation *location = &profile->locations[order[i].id];
        double cost = tally->locations[order[i].id].cost;

        if (cost <= 0 || !gms_cutter_take(&cutter, gms_tally_share(tally, cost)))
            break;

        GmsProgram *program = gms_profile_module_of(profile, location->function, NULL)->program;
        g_ptr_array_add(files, (gpointer)gms_program_find_place(program, location->address).file);
    }
    return files;
}

static GPtrArray *list_files(const GmsTally *tally, const GmsLines *lines, GmsCutter cutter)
{
    GPtrArray *files = g_ptr_array_new();

    for (guint32 i = 0; i < lines->n_hot; i++) {
        const GmsLine *line = &lines->lines[lines->hot[i]];

        if (!gms_cutter_take(&cutter, gms_tally_share(tally, line->self_cost)))
            break;
        g_ptr_array_add(files, (gpointer)line->place.file);
    }
    return files;
}

typedef struct {
    const GmsTally *tally;
    const GmsProgress *progress;
    GmsLines *lines;
} Search;

static void find_lines(gpointer data)
{
    Search *search = data;

    search->lines = gms_lines_new(search->tally, search->progress);
}

GmsLines *gms_summary_find_lines(const GmsSummary *summary, const GmsDocument *document)
{
    const GmsTally *tally = summary->tally;

    if (document->format != GMS_FORMAT_TEXT || !(summary->sections & GMS_SUMMARY_LINES))
        return gms_lines_new(tally, document->progress);

    GmsCutter cutter = gms_document_cutter(document, GMS_SUMMARY_USUAL_LINES);
    g_autoptr(GPtrArray) likely = guess_files(tally, cutter);
    Search search = {tally, document->progress, NULL};
    gms_source_cache_read_ahead(summary->sources, likely, find_lines, &search);

    g_autoptr(GPtrArray) shown = list_files(tally, search.lines, cutter);
    gms_source_cache_read_ahead(summary->sources, shown, NULL, NULL);
    return search.lines;
}
