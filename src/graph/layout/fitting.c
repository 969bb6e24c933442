#include "graph/layout/fitting.h"

#define FEWEST_NODES 6

/* The better come first. */
static const struct {
    gboolean left_to_right;
    guint row_length;
} shapes[] = {{FALSE, 6}, {TRUE, 7}, {FALSE, 5}, {FALSE, 4}};

static gboolean fits(GmsRect bounds, GmsRect room)
{
    return bounds.width <= room.width && bounds.height <= room.height;
}

static gboolean same_size(GmsRect a, GmsRect b)
{
    return a.width == b.width && a.height == b.height;
}

static void give_shape(GmsGraphFilter *filter, guint shape)
{
    filter->left_to_right = shapes[shape].left_to_right;
    filter->row_length = shapes[shape].row_length;
}

/* The shape that has to shrink least to fit. */
static guint find_nearest_shape(GmsGraph *graph, GmsRect room)
{
    guint nearest = 0;
    double largest = 0;

    for (guint shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
        give_shape(graph->filter, shape);

        double scale = gms_rect_scale_to_fit(gms_layout_estimate_size(graph), room);
        if (scale > largest) {
            largest = scale;
            nearest = shape;
        }
    }
    return nearest;
}

GmsLayout *gms_layout_new_fitted(const GmsTally *tally, const GmsDiff *diff,
                                 const GmsSpread *spread, const GmsGraphFilter *filter,
                                 GmsRect room, double time_limit, GCancellable *cancellable,
                                 GError **error)
{
    g_autoptr(GmsGraphFilter) tried = gms_graph_filter_copy(filter);
    g_autoptr(GmsGraph) graph = gms_graph_new(tally, diff, spread, tried);

    for (;;) {
        GmsRect last = {0};

        for (guint shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
            give_shape(graph->filter, shape);
            /* Running dot takes the time, so it gets only the shapes that stand a chance. */
            GmsRect size = gms_layout_estimate_size(graph);
            if (!fits(size, room) || same_size(size, last))
                continue;
            last = size;

            g_autoptr(GmsLayout) layout =
                gms_layout_new(gms_graph_refilter(graph, diff, spread, graph->filter), time_limit,
                               cancellable, error);
            if (!layout || fits(layout->bounds, room))
                return g_steal_pointer(&layout);
        }
        tried->nodes = MIN(tried->nodes, MAX(graph->n_nodes, FEWEST_NODES));
        if (tried->nodes <= FEWEST_NODES || g_cancellable_is_cancelled(cancellable)) {
            give_shape(tried, find_nearest_shape(graph, room));
            return gms_layout_new(gms_graph_refilter(graph, diff, spread, tried), time_limit,
                                  cancellable, error);
        }

        g_autoptr(GmsGraph) larger = g_steal_pointer(&graph);
        tried->nodes--;
        graph = gms_graph_refilter(larger, diff, spread, tried);
    }
}
