#pragma once

#include "app/view.h"
#include "graph/layout/geometry.h"
#include "model/call-tree.h"

/* A flame graph as it lies in a widget, with main at the top. */
typedef struct {
    GmsAnalysis *analysis;
    GArray *frames;  /* of GmsCallNode */
    guint32 zoomed;  /* the frame that fills the width */
    guint32 current; /* the one that was chosen last; GMS_NONE if the selection has none */
    double width, scrolled;
    double line_height, row_height; /* of text, and of a row, which may hold two lines */
} GmsFlameFrames;

/* Takes a size in which to lie. The rows of a shallow graph grow to fill the height. */
void gms_flame_fit(GmsFlameFrames *flame, double width, double height, double line_height);

const GmsCallNode *gms_flame_frame(const GmsFlameFrames *flame, guint32 index);
/* Of no width where a frame lies outside the zoomed one. */
GmsRect gms_flame_frame_rect(const GmsFlameFrames *flame, guint32 index);
/* Several lines, of which the first is the whole name. */
char *gms_flame_frame_describe(const GmsFlameFrames *flame, guint32 index);
/* How many rows have a frame that can be seen. */
guint32 gms_flame_count_rows(const GmsFlameFrames *flame);

/* These give GMS_NONE where there is none. */
guint32 gms_flame_frame_at(const GmsFlameFrames *flame, GmsPoint point);
/* The widest frame of a selection, inside the zoomed one if possible. */
guint32 gms_flame_find(const GmsFlameFrames *flame, const GmsSelection *selection);
/* The parent, the widest child, or the next in the row. */
guint32 gms_flame_step(const GmsFlameFrames *flame, guint32 index, int dx, int dy);

/* The frame of to that goes farthest along the same calls as a frame of from. */
guint32 gms_flame_find_like(const GmsFlameFrames *to, const GmsFlameFrames *from, guint32 index);

void gms_flame_draw(const GmsFlameFrames *flame, GtkWidget *widget, cairo_t *cr);
