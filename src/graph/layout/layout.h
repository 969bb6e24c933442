#pragma once

#include <gio/gio.h>

#include "graph/layout/describe.h"
#include "graph/layout/geometry.h"

/* Where everything in a graph goes. Immutable. */

#define GMS_CARD_PADDING 10
#define GMS_CARD_HEIGHT 46
#define GMS_CARD_LINE 16
#define GMS_PILE_DEPTH 4 /* what shows below a card that holds several functions */
#define GMS_LABEL_PADDING 2
#define GMS_PILL_PADDING 6
#define GMS_LAYOUT_MARGIN 8

/* The box of a node. */
typedef struct {
    GmsRect box;
    guint32 layer;
    GmsNodeText text;
    char *name;     /* cut to fit */
    char *far_name; /* the same in GMS_FONT_FAR */
    char *remark;   /* cut to fit after the name, or NULL */
    double remark_offset, figure_width, tag_width, far_width;
    GmsShortText loop; /* its recursive calls, or empty */
    /* What the loop and that text take beside the box, or above it if arrows leave at the side. */
    double loop_width, loop_height;
} GmsCard;

/* The arrow of an edge. */
typedef struct {
    guint n_points;
    GmsPoint *points; /* a curve that ends at the base of the head */
    guint n_shared;   /* how many of the first points another arrow draws */
    GmsPoint head[3];
    double width;
    GmsShortText text; /* empty if there is none, or no room */
    GmsRect label;
    gboolean label_on_line; /* in a pill, rather than beside it */
} GmsArrow;

typedef struct {
    GmsRect box; /* of no width for a collapsed cluster */
    char *name;  /* cut to fit */
    double name_width;
} GmsFence;

typedef struct {
    GmsGraph *graph;
    GmsRect bounds;
    GmsCard *cards;   /* by node */
    GmsArrow *arrows; /* by edge */
    GmsFence *fences; /* by cluster */
} GmsLayout;

/* Takes graph, even on failure. Runs Graphviz's dot, and gives up with G_IO_ERROR_TIMED_OUT after
 * time_limit seconds. */
GmsLayout *gms_layout_new(GmsGraph *graph, double time_limit, GCancellable *cancellable,
                          GError **error);
/* About the size of a layout of graph, found without running dot. */
GmsRect gms_layout_estimate_size(GmsGraph *graph);
GmsLayout *gms_layout_ref(GmsLayout *layout);
void gms_layout_unref(GmsLayout *layout);

/* Its box and its loop. */
GmsRect gms_card_bounds(const GmsCard *card);

/* These give GMS_NONE where there is none. */
guint32 gms_layout_node_at(const GmsLayout *layout, GmsPoint point);
guint32 gms_layout_edge_at(const GmsLayout *layout, GmsPoint point, double reach);
guint32 gms_layout_cluster_at(const GmsLayout *layout, GmsPoint point);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLayout, gms_layout_unref)
