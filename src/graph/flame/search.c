#include "graph/flame/search.h"

#include "graph/prune/lookup.h"
#include "model/range.h"
#include "model/stack-list.h"
#include "program/names.h"

typedef struct {
    const char *pattern;
    guint32 *group_of;   /* by function: 0 if it matches, and else GMS_NONE */
    GHashTable *inlined; /* whether an interned name matches */
} Search;

static gboolean inlined_matches(Search *search, const char *name)
{
    gpointer answer;

    if (!g_hash_table_lookup_extended(search->inlined, name, NULL, &answer)) {
        g_autofree char *short_name = gms_name_shorten(name);

        answer = GINT_TO_POINTER(gms_name_matches(short_name, name, search->pattern));
        g_hash_table_insert(search->inlined, (gpointer)name, answer);
    }
    return GPOINTER_TO_INT(answer);
}

static double sum_with_inlined(Search *search, const GmsTally *tally)
{
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    g_autoptr(GArray) stacks = gms_stack_list_new(tally);
    g_autofree gboolean *found = g_new0(gboolean, stacks->len + 1);
    double sum = 0;

    for (guint s = 0; s < stacks->len; s++) {
        const GmsListedStack *stack = &g_array_index(stacks, GmsListedStack, s);
        guint32 location = stack->location;

        found[s] = (stack->caller != GMS_NONE && found[stack->caller]) ||
                   search->group_of[tally->profile->locations[location].function] == 0;
        for (guint32 i = frames->first[location]; !found[s] && i + 1 < frames->first[location + 1];
             i++)
            found[s] = inlined_matches(search, frames->frames[i].inlined);
        sum += found[s] ? stack->self_cost : 0;
    }
    return sum;
}

void gms_flame_run_search(GmsFlame *flame)
{
    const GmsTally *tally = flame->tally;
    g_autofree guint32 *group_of = g_new(guint32, tally->profile->n_functions + 1);
    g_autoptr(GHashTable) inlined = g_hash_table_new(NULL, NULL);
    Search search = {flame->search, group_of, inlined};
    double least_self_cost = 0;

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        gboolean matches =
            tally->functions[f].active && gms_function_matches(tally->profile, f, search.pattern);

        group_of[f] = matches ? 0 : GMS_NONE;
        if (matches) {
            least_self_cost += gms_tally_self_range(tally, f).min;
            gms_range_add_function(&flame->found_range, tally, f, least_self_cost);
        }
    }
    for (guint i = 1; i < flame->codes->len; i++) {
        GmsFlameCode *code = &g_array_index(flame->codes, GmsFlameCode, i);
        const GmsCallNode *frame = gms_flame_frame(flame, code->widest);

        code->matches = frame->inlined ? inlined_matches(&search, frame->inlined)
                                       : group_of[frame->function] == 0;
    }
    if (flame->flags & GMS_TREE_INLINED) {
        flame->found_cost = sum_with_inlined(&search, tally);
    } else {
        g_autofree double *totals = gms_tally_total_groups(tally, group_of, 1);
        flame->found_cost = totals[0];
    }
}
