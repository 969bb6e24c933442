#pragma once

#include <adwaita.h>

#include "app/graph/camera.h"
#include "graph/draw/scene.h"

/* Shows a layout through a camera. It knows nothing of sessions or filters.
 *
 * Signals: "changed" (the layout, camera or selection), "picked" and "activated" (a GmsTarget *,
 * on a click and a double click), "menu" (a GmsTarget * and a GmsPoint *). */
#define GMS_TYPE_GRAPH_CANVAS (gms_graph_canvas_get_type())
G_DECLARE_FINAL_TYPE(GmsGraphCanvas, gms_graph_canvas, GMS, GRAPH_CANVAS, GtkWidget)

/* Something on the canvas. At most one of these is not GMS_NONE. */
typedef struct {
    guint32 node, edge, cluster;
} GmsTarget;

#define GMS_NO_TARGET ((GmsTarget){GMS_NONE, GMS_NONE, GMS_NONE})

static inline gboolean gms_target_is_selectable(GmsTarget target)
{
    return target.node != GMS_NONE || target.edge != GMS_NONE;
}

/* The toolbar floats over this much of the top right corner. */
#define GMS_TOOLBAR_WIDTH 128
#define GMS_TOOLBAR_HEIGHT 38

/* layout may be NULL. With keep_place the zoom stays, and the selection stays where it is. */
void gms_graph_canvas_show(GmsGraphCanvas *self, GmsLayout *layout, GmsTarget selected,
                           gboolean keep_place);
/* NULL without a layout. */
const GmsScene *gms_graph_canvas_get_scene(GmsGraphCanvas *self);
void gms_graph_canvas_restyle(GmsGraphCanvas *self);
/* How much of its top and bottom other widgets cover, when text has the usual size. */
void gms_graph_canvas_set_insets(GmsGraphCanvas *self, int top, int bottom);

/* Marks, announces and reveals it. */
void gms_graph_canvas_select(GmsGraphCanvas *self, GmsTarget target);
GmsTarget gms_graph_canvas_get_selected(GmsGraphCanvas *self);
void gms_graph_canvas_hover(GmsGraphCanvas *self, GmsTarget target);
/* Marks a rectangle of the canvas, or with NULL none. */
void gms_graph_canvas_set_band(GmsGraphCanvas *self, const GmsRect *band);

GmsTarget gms_graph_canvas_pick(GmsGraphCanvas *self, GmsPoint point);
/* In the graph's units. For no target it is the first node. There must be a node. */
GmsRect gms_graph_canvas_locate(GmsGraphCanvas *self, GmsTarget target);

GmsStage gms_graph_canvas_get_stage(GmsGraphCanvas *self);
GmsCamera gms_graph_canvas_get_camera(GmsGraphCanvas *self);
void gms_graph_canvas_move(GmsGraphCanvas *self, GmsCamera camera, gboolean glide);
/* at may be NULL, to glide, keeping the selection or else the middle in place. */
void gms_graph_canvas_zoom_by(GmsGraphCanvas *self, double factor, const GmsPoint *at);
void gms_graph_canvas_pan_by(GmsGraphCanvas *self, double dx, double dy);

/* Makes the pointer and touch work. */
void gms_graph_canvas_add_gestures(GmsGraphCanvas *self);
