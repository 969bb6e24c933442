#pragma once

#include "graph/layout/geometry.h"

/* Which part of a graph a canvas shows. */

#define GMS_MOST_ZOOM 4.0

typedef struct {
    GmsPoint origin; /* the point of the graph at the canvas's top left corner */
    double zoom;
} GmsCamera;

/* What a camera is chosen for. */
typedef struct {
    GmsRect graph;
    GmsRect room;      /* the part of the canvas that no bar covers */
    double text_scale; /* the zoom at which text has the size that the user likes */
} GmsStage;

GmsPoint gms_camera_to_graph(GmsCamera camera, GmsPoint point);
GmsPoint gms_camera_to_canvas(GmsCamera camera, GmsPoint point);
GmsRect gms_camera_rect_to_canvas(GmsCamera camera, GmsRect rect);

/* Has a point of the graph at a point of the canvas. The zoom is kept within sense. */
GmsCamera gms_camera_pin(const GmsStage *stage, double zoom, GmsPoint in_graph, GmsPoint on_canvas);
/* Fills the room with rect, at no more than most_zoom. */
GmsCamera gms_camera_frame(const GmsStage *stage, GmsRect rect, double most_zoom);
/* The size of the largest graph that can be read whole. */
GmsRect gms_camera_readable_size(const GmsStage *stage);
gboolean gms_camera_can_show_whole(const GmsStage *stage);
/* The whole graph if that can be read, or else as much around subject as can. */
GmsCamera gms_camera_arrange(const GmsStage *stage, GmsRect subject);
/* Moves as little as brings rect into the room. */
GmsCamera gms_camera_reveal(const GmsStage *stage, GmsCamera camera, GmsRect rect);
/* Moves so that no room is wasted while part of the graph is out of sight. */
GmsCamera gms_camera_settle(const GmsStage *stage, GmsCamera camera);
/* Moves so that the graph cannot be lost. */
GmsCamera gms_camera_tether(const GmsStage *stage, GmsCamera camera);
