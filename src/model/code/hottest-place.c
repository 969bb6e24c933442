#include "model/code/hottest-place.h"

#include "base/key-table.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"

/* A line stands out if it has this part of the time of the function's hottest loop, or this share
 * of all time. */
#define OUTSTANDING_PART 0.5
#define OUTSTANDING_SHARE 0.05
#define LONGEST_OPENED_LOOP 80

typedef struct {
    GmsPlace best;
    double most;
    GmsKeyTable lines;
    GArray *costs; /* of double, by the id of a line */
} Search;

static void add_cost(Search *search, const GmsFrames *frames, guint32 item, double cost)
{
    for (guint32 i = frames->first[item]; i < frames->first[item + 1]; i++) {
        GmsPlace place = frames->frames[i].place;

        if (place.file != search->best.file || place.line == 0)
            continue;
        guint32 id = gms_key_table_add(&search->lines, place.line, 0, 0);
        g_array_set_size(search->costs, search->lines.count);
        cost = g_array_index(search->costs, double, id) += cost;
        if (cost > search->most) {
            search->most = cost;
            search->best = place;
        }
        return;
    }
}

static void add_library_calls(Search *search, const GmsTally *tally, guint32 function)
{
    const GmsProfile *profile = tally->profile;
    const GmsFrames *frames = gms_profile_get_site_frames(profile, NULL);
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, gms_my_code_get_rules(profile));

    if (!gms_own_code_has_function(own, function))
        return;
    for (guint32 s = 0; s < profile->n_sites; s++)
        if (profile->sites[s].caller == function && tally->site_costs[s] > 0 &&
            !gms_own_code_has_function(own, profile->sites[s].callee))
            add_cost(search, frames, s, tally->site_costs[s]);
}

GmsPlace gms_find_hottest_place(const GmsTally *tally, const GmsLoops *loops, guint32 function)
{
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    g_autoptr(GArray) costs = g_array_new(FALSE, TRUE, sizeof(double));
    Search search = {.best = gms_profile_function_place(tally->profile, function), .costs = costs};

    if (!search.best.file)
        return search.best;
    for (guint32 l = 0; l < tally->profile->n_locations; l++)
        if (tally->profile->locations[l].function == function)
            add_cost(&search, frames, l, tally->locations[l].cost);
    add_library_calls(&search, tally, function);
    gms_key_table_clear(&search.lines);

    const GmsLoop *loop = gms_loops_hottest_in(loops, function, search.best.file);
    /* A loop that fills several screens, such as an interpreter's, is not seen from its start. */
    return loop && search.most < OUTSTANDING_PART * loop->total_cost &&
                   gms_tally_share(tally, search.most) < OUTSTANDING_SHARE &&
                   loop->last_line - loop->place.line <= LONGEST_OPENED_LOOP
               ? loop->place
               : search.best;
}
