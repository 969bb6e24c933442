#pragma once

#include "graph/layout/fonts.h"
#include "graph/layout/layout.h"

/* The steps that make a GmsLayout. They work top-down; a left-to-right layout is turned at the end.
 */

#define GMS_LAYER_GAP 44
#define GMS_SIDEWAYS_GAP 92 /* wide enough for a label */
#define GMS_FENCE_MARGIN 12
#define GMS_FENCE_TITLE 16

/* A place in a layer: a node, or a lane by which an edge passes. */
typedef struct {
    guint32 layer;
    guint32 cluster; /* or GMS_NONE */
    double width, height;
    GmsPoint centre;
} GmsSlot;

/* The slots of an edge, from the upper end to the lower. */
typedef struct {
    guint32 upper, lower;
    guint32 first_lane; /* lanes are numbered in a row */
    guint32 n_lanes;
    guint32 trunk; /* the edge whose port and first lanes it shares, or else itself */
} GmsChain;

typedef struct {
    GmsLayout *layout;
    guint32 n_layers;
    GArray *slots;    /* of GmsSlot; those of the nodes come first */
    GmsChain *chains; /* by edge */
} GmsLayers;

/* Slot number step of a chain, from 0 to n_lanes + 1. */
guint32 gms_chain_slot(const GmsChain *chain, guint32 step);
/* How much the step of an edge from that slot to the next wants to be straight. */
long gms_layers_weigh_step(const GmsLayers *layers, guint32 edge, guint32 step);

/* Puts the nodes in layers of limited width, given the sizes of cards and arrows. */
GmsLayers *gms_layers_new(GmsLayout *layout);
void gms_layers_free(GmsLayers *layers);
/* Has dot order and space the slots. */
gboolean gms_layers_place(GmsLayers *layers, double time_limit, GCancellable *cancellable,
                          GError **error);
/* The same without dot, for a large graph that has no clusters. */
void gms_layers_sweep(GmsLayers *layers);
/* Places the cards, and draws the arrows through the slots. */
void gms_layers_route(GmsLayers *layers);
/* The last step, once the fences stand too. */
void gms_layout_place_labels(GmsLayout *layout, GmsFonts *fonts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLayers, gms_layers_free)
