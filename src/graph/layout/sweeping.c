/* Orders and spaces the slots of a graph that dot would take many seconds over. Each sweep moves
 * the slots of one layer after another towards the mean of their neighbours. */
#include "graph/layout/layers.h"

#include "base/sort.h"

#define ORDERING_SWEEPS 24
#define SPACING_SWEEPS 16
#define SLOT_GAP 6.5
/* How strongly a slot without neighbours stays where it is. */
#define INERTIA 1e-3

typedef struct {
    guint32 slot, other;
    double weight;
} Link;

/* Neighbouring slots that touch, and so move together. */
typedef struct {
    guint32 first;
    double sum, weight;
} Block;

typedef struct {
    GmsSlot *slots;
    GPtrArray *rows;  /* by layer: a GArray of its slots, from left to right */
    GPtrArray *links; /* by layer: a GArray of the Links of its slots */
    double *wishes, *weights;
} Sweeper;

static void add_link(Sweeper *sweeper, guint32 slot, guint32 other, double weight)
{
    Link link = {slot, other, weight};

    g_array_append_val(sweeper->links->pdata[sweeper->slots[slot].layer], link);
}

static void add_links(Sweeper *sweeper, const GmsLayers *layers)
{
    for (guint32 edge = 0; edge < layers->layout->graph->n_edges; edge++) {
        const GmsChain *chain = &layers->chains[edge];

        for (guint32 step = chain->trunk == edge ? 0 : chain->n_lanes; step <= chain->n_lanes;
             step++) {
            guint32 upper = gms_chain_slot(chain, step), lower = gms_chain_slot(chain, step + 1);
            double weight = gms_layers_weigh_step(layers, edge, step);

            add_link(sweeper, upper, lower, weight);
            add_link(sweeper, lower, upper, weight);
        }
    }
}

/* Where each slot of a layer would like to be. The neighbours in the ignored layer do not count. */
static void find_wishes(Sweeper *sweeper, guint32 layer, guint32 ignored)
{
    const GArray *row = sweeper->rows->pdata[layer], *links = sweeper->links->pdata[layer];
    const guint32 *slots = (const guint32 *)(void *)row->data;

    for (guint i = 0; i < row->len; i++) {
        sweeper->wishes[slots[i]] = INERTIA * sweeper->slots[slots[i]].centre.x;
        sweeper->weights[slots[i]] = INERTIA;
    }
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);

        if (sweeper->slots[link->other].layer != ignored) {
            sweeper->wishes[link->slot] += link->weight * sweeper->slots[link->other].centre.x;
            sweeper->weights[link->slot] += link->weight;
        }
    }
    for (guint i = 0; i < row->len; i++)
        sweeper->wishes[slots[i]] /= sweeper->weights[slots[i]];
}

static int compare_wishes(gconstpointer a, gconstpointer b, gpointer wishes)
{
    return GMS_COMPARE(((double *)wishes)[*(const guint32 *)a],
                       ((double *)wishes)[*(const guint32 *)b]);
}

/* Puts the slots as near to their wishes as their order and widths allow, by pooling neighbours
 * that would overlap. With packed, they all touch. */
static void space_row(Sweeper *sweeper, const GArray *row, gboolean packed)
{
    const guint32 *slots = (const guint32 *)(void *)row->data;
    g_autofree Block *blocks = g_new(Block, row->len + 1);
    guint32 count = 0;
    double edge = 0;

    for (guint32 i = 0; i < row->len; i++) {
        GmsSlot *slot = &sweeper->slots[slots[i]];
        double weight = sweeper->weights[slots[i]];

        slot->centre.x = edge + slot->width / 2;
        edge += slot->width + SLOT_GAP;
        Block block = {i, weight * (sweeper->wishes[slots[i]] - slot->centre.x), weight};
        while (count > 0 && (packed || blocks[count - 1].sum / blocks[count - 1].weight >
                                           block.sum / block.weight)) {
            count--;
            block = (Block){blocks[count].first, blocks[count].sum + block.sum,
                            blocks[count].weight + block.weight};
        }
        blocks[count++] = block;
    }
    for (guint32 end = row->len; count-- > 0; end = blocks[count].first)
        for (guint32 i = blocks[count].first; i < end; i++)
            sweeper->slots[slots[i]].centre.x += blocks[count].sum / blocks[count].weight;
}

void gms_layers_sweep(GmsLayers *layers)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree double *wishes = g_new0(double, layers->slots->len);
    g_autofree double *weights = g_new0(double, layers->slots->len);
    Sweeper sweeper = {(GmsSlot *)(void *)layers->slots->data, rows, links, wishes, weights};

    for (guint32 layer = 0; layer < layers->n_layers; layer++) {
        g_ptr_array_add(rows, g_array_new(FALSE, FALSE, sizeof(guint32)));
        g_ptr_array_add(links, g_array_new(FALSE, FALSE, sizeof(Link)));
    }
    for (guint32 slot = 0; slot < layers->slots->len; slot++)
        g_array_append_val(rows->pdata[sweeper.slots[slot].layer], slot);
    add_links(&sweeper, layers);

    for (guint sweep = 0; sweep < ORDERING_SWEEPS + SPACING_SWEEPS; sweep++) {
        gboolean orders = sweep < ORDERING_SWEEPS, downward = sweep % 2 == 0;

        for (guint32 i = 0; i < layers->n_layers; i++) {
            guint32 layer = downward ? i : layers->n_layers - 1 - i;

            find_wishes(&sweeper, layer, !orders ? GMS_NONE : downward ? layer + 1 : layer - 1);
            if (orders)
                g_array_sort_with_data(rows->pdata[layer], compare_wishes, wishes);
            space_row(&sweeper, rows->pdata[layer], orders);
        }
    }
}
