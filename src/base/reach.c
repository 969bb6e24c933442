/* Each strongly connected component becomes a "part". A part that one edge leads to is counted
 * with the part above it. Only a "join", which several lead to, could count twice, so the joins
 * that a part reaches are kept as bits, 64 at a time and heaviest first. */
#include "base/reach.h"

#include "base/components.h"
#include "base/sort.h"

#define JOINS_PER_PASS 64

/* Parts are numbered so that edges lead to lower numbers. */
typedef struct {
    const GmsDigraph *graph;
    const double *weights;
    guint32 *part_of; /* by node */
    guint32 n_parts;
    guint32 *first_edge, *targets;
    guint32 *last_source; /* by part: the last that was seen to lead to it */
    guint8 *is_join;
    double *own; /* by part: its weight, and later that of all below it up to the joins */
} Parts;

static guint32 target_of(guint32 edge, gpointer data)
{
    return ((const Parts *)data)->graph->targets[edge];
}

static void add_part(const guint32 *members, guint32 count, gpointer data)
{
    Parts *parts = data;
    const GmsDigraph *graph = parts->graph;
    guint32 part = parts->n_parts++, n_edges = parts->first_edge[part];

    for (guint32 i = 0; i < count; i++)
        parts->part_of[members[i]] = part;
    for (const guint32 *node = members; node < members + count; node++) {
        parts->own[part] += parts->weights[*node];
        for (guint32 e = graph->first_edge[*node]; e < graph->first_edge[*node + 1]; e++) {
            guint32 target = parts->part_of[graph->targets[e]];

            if (target == part || parts->last_source[target] == part)
                continue;
            parts->is_join[target] = parts->last_source[target] != GMS_NONE;
            parts->last_source[target] = part;
            parts->targets[n_edges++] = target;
        }
    }
    parts->first_edge[part + 1] = n_edges;
}

/* Adds to each part's sum the joins that lie below it, of at most JOINS_PER_PASS. */
static void add_joins(const Parts *parts, const GmsKeyed *joins, guint count, guint64 *reached,
                      double *sums)
{
    double by_byte[JOINS_PER_PASS / 8][256] = {{0}};
    guint32 lowest = GMS_NONE;

    memset(reached, 0, parts->n_parts * sizeof *reached);
    for (guint i = 0; i < count; i++) {
        guint bit = 1U << i % 8;

        for (guint others = 0; others < bit; others++)
            by_byte[i / 8][bit | others] = by_byte[i / 8][others] + parts->own[joins[i].id];
        reached[joins[i].id] = G_GUINT64_CONSTANT(1) << i;
        lowest = MIN(lowest, joins[i].id);
    }
    for (guint32 part = lowest; part < parts->n_parts; part++) {
        guint64 below = 0;

        for (guint32 e = parts->first_edge[part]; e < parts->first_edge[part + 1]; e++)
            below |= reached[parts->targets[e]];
        reached[part] |= below;
        for (guint byte = 0; below != 0; byte++, below >>= 8)
            sums[part] += by_byte[byte][below & 0xff];
    }
}

/* Adds the remaining joins once for each way to them, but never more than all of them. */
static void add_joins_roughly(const Parts *parts, const GmsKeyed *joins, guint32 count,
                              double *sums)
{
    g_autofree double *reached = g_new0(double, parts->n_parts);
    double all = 0;

    for (guint32 i = 0; i < count; i++) {
        reached[joins[i].id] = parts->own[joins[i].id];
        all += reached[joins[i].id];
    }
    for (guint32 part = 0; part < parts->n_parts; part++) {
        double below = 0;

        for (guint32 e = parts->first_edge[part]; e < parts->first_edge[part + 1]; e++)
            below += reached[parts->targets[e]];
        reached[part] += MIN(below, all);
        sums[part] += MIN(below, all);
    }
}

static double *sum_parts(const Parts *parts, guint64 most_steps)
{
    g_autofree GmsKeyed *joins = g_new(GmsKeyed, parts->n_parts);
    g_autofree guint64 *reached = g_new(guint64, parts->n_parts);
    guint64 passes = most_steps / (parts->n_parts + parts->first_edge[parts->n_parts]);
    guint32 n_joins = 0, done = 0;

    for (guint32 part = 0; part < parts->n_parts; part++) {
        if (parts->is_join[part] && parts->own[part] > 0)
            joins[n_joins++] = (GmsKeyed){~gms_sort_key_of_double(parts->own[part]), part};
        else if (!parts->is_join[part] && parts->last_source[part] != GMS_NONE)
            parts->own[parts->last_source[part]] += parts->own[part];
    }
    gms_sort_keyed(joins, n_joins);

    double *sums = g_memdup2(parts->own, parts->n_parts * sizeof(double));
    for (; done < n_joins && passes > 0; passes--, done += JOINS_PER_PASS)
        add_joins(parts, joins + done, MIN(n_joins - done, JOINS_PER_PASS), reached, sums);
    if (done < n_joins)
        add_joins_roughly(parts, joins + done, n_joins - done, sums);
    return sums;
}

double *gms_sum_reach(const GmsDigraph *graph, const double *weights, guint64 most_steps)
{
    guint32 count = graph->n_nodes;
    g_autofree guint32 *part_of = gms_ids_new(count);
    g_autofree guint32 *first_edge = g_new0(guint32, count + 1);
    g_autofree guint32 *targets = g_new(guint32, graph->first_edge[count] + 1);
    g_autofree guint32 *last_source = gms_ids_new(count);
    g_autofree guint8 *is_join = g_new0(guint8, count);
    g_autofree double *own = g_new0(double, count);
    Parts parts = {graph, weights, part_of, 0, first_edge, targets, last_source, is_join, own};

    gms_find_components(
        &(GmsComponentSearch){count, graph->first_edge, target_of, add_part, &parts});
    if (parts.n_parts == 0)
        return NULL;

    g_autofree double *of_parts = sum_parts(&parts, most_steps);
    double *sums = g_new(double, count);
    for (guint32 node = 0; node < count; node++)
        sums[node] = of_parts[part_of[node]];
    return sums;
}
