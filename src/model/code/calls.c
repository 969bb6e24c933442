#include "model/code/calls.h"

#include "base/sort.h"
#include "model/code/places.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"

/* A call from a library's inlined code belongs to the own line that uses that code. */
static GmsPlace place_of_site(const GmsProfile *profile, GmsOwnCode *own, const GmsFrames *frames,
                              guint32 site)
{
    const GmsFrame *first = &frames->frames[frames->first[site]];
    const GmsFrame *end = &frames->frames[frames->first[site + 1]];

    for (const GmsFrame *frame = first; first + 1 < end && frame < end; frame++)
        if (frame->place.file &&
            gms_own_code_has_place(own, profile->sites[site].caller, frame->place))
            return frame->place;
    return first->place;
}

/* The sites that were taken, by place, and within a place by arc. */
static GmsKeyed *order_sites(const GmsTally *tally, GmsOwnCode *own, const GmsFrames *frames,
                             guint32 *count)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GmsPlaceOrder) places = gms_place_order_new(frames, profile->n_sites);
    GmsKeyed *order = g_new(GmsKeyed, profile->n_sites + 1);

    *count = 0;
    for (guint32 s = 0; s < profile->n_sites; s++) {
        const GmsCallSite *site = &profile->sites[s];
        guint64 key =
            site->kind == GMS_CALL_ARC ? site->arc : (guint64)profile->n_arcs + site->callee;

        if ((tally->site_calls[s] > 0 || tally->site_costs[s] > 0) &&
            site->kind != GMS_CALL_OUTSIDE && site->kind != GMS_CALL_INTERNAL)
            order[(*count)++] = (GmsKeyed){key, s};
    }
    gms_sort_keyed(order, *count);
    for (guint32 i = 0; i < *count; i++)
        order[i].key =
            gms_place_order_key(places, place_of_site(profile, own, frames, order[i].id));
    gms_sort_keyed(order, *count);
    return order;
}

static void add_call(GmsCalls *calls, const GmsCallSite *site, GmsPlace place, double count,
                     double cost)
{
    GmsCall *last = calls->n_calls > 0 ? &calls->calls[calls->n_calls - 1] : NULL;

    if (!last || !gms_place_equal(last->place, place) || last->caller != site->caller ||
        last->callee != site->callee) {
        if (!last || last->place.file != place.file)
            g_hash_table_insert(calls->file_index, (gpointer)place.file,
                                &calls->calls[calls->n_calls]);
        last = &calls->calls[calls->n_calls++];
        *last = (GmsCall){place, site->caller, site->callee, 0, 0};
    }
    last->calls += count;
    last->cost += cost;
}

/* A line with several blocks ran as often as the busiest of them. */
static void add_block(GArray *blocks, GmsPlace place, double count)
{
    GmsBlock *last = blocks->len > 0 ? &g_array_index(blocks, GmsBlock, blocks->len - 1) : NULL;
    GmsBlock block = {place, count};

    if (last && gms_place_equal(last->place, place))
        last->executions = MAX(last->executions, count);
    else if (place.file)
        g_array_append_val(blocks, block);
}

GmsCalls *gms_calls_new(const GmsTally *tally, const GmsProgress *progress)
{
    const GmsFrames *frames = gms_profile_get_site_frames(tally->profile, progress);

    if (!frames)
        return NULL;
    guint32 count = 0;
    g_autoptr(GmsOwnCode) own =
        gms_own_code_new(tally->profile, gms_my_code_get_rules(tally->profile));
    g_autofree GmsKeyed *order = order_sites(tally, own, frames, &count);
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(GmsBlock));
    GmsCalls *calls = g_new0(GmsCalls, 1);

    calls->calls = g_new(GmsCall, count + 1);
    calls->file_index = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < count; i++) {
        const GmsCallSite *site = &tally->profile->sites[order[i].id];
        GmsPlace place = place_of_site(tally->profile, own, frames, order[i].id);
        double times = tally->site_calls[order[i].id] * tally->scale;

        if (site->kind == GMS_CALL_BLOCK)
            add_block(blocks, place, times);
        else
            add_call(calls, site, place, times, tally->site_costs[order[i].id]);
    }
    calls->n_blocks = blocks->len;
    calls->blocks = (GmsBlock *)(void *)g_array_free(blocks, FALSE);
    return calls;
}

void gms_calls_free(GmsCalls *calls)
{
    g_hash_table_unref(calls->file_index);
    g_free(calls->calls);
    g_free(calls->blocks);
    g_free(calls);
}

const GmsCall *gms_calls_in_file(const GmsCalls *calls, const char *file, guint32 *count)
{
    const GmsCall *first = g_hash_table_lookup(calls->file_index, file);

    *count = 0;
    while (first && first + *count < calls->calls + calls->n_calls &&
           first[*count].place.file == file)
        ++*count;
    return first;
}

const GmsCall *gms_calls_find_busiest(const GmsCalls *calls, guint32 caller, guint32 callee)
{
    const GmsCall *busiest = NULL;

    for (guint32 i = 0; i < calls->n_calls; i++) {
        const GmsCall *call = &calls->calls[i];

        if (call->caller == caller && call->callee == callee &&
            (!busiest || call->cost > busiest->cost ||
             (call->cost == busiest->cost && call->calls > busiest->calls)))
            busiest = call;
    }
    return busiest;
}

static int compare_place_to_block(const void *key, const void *element)
{
    const GmsPlace *a = key, *b = &((const GmsBlock *)element)->place;

    return a->file != b->file ? g_strcmp0(a->file, b->file) : GMS_COMPARE(a->line, b->line);
}

double gms_calls_executions(const GmsCalls *calls, GmsPlace place)
{
    const GmsBlock *block = calls->n_blocks == 0 ? NULL
                                                 : bsearch(&place, calls->blocks, calls->n_blocks,
                                                           sizeof *block, compare_place_to_block);

    return block ? block->executions : 0;
}
