#pragma once

#include "app/graph/canvas.h"

/* The whole graph in small, with the part in view as a frame that can be dragged. It shows only
 * while a good part of the graph is out of sight. The widget covers the canvas, and the map takes
 * the corner in which it hides least. */
#define GMS_TYPE_MINIMAP (gms_minimap_get_type())
G_DECLARE_FINAL_TYPE(GmsMinimap, gms_minimap, GMS, MINIMAP, GtkWidget)

void gms_minimap_follow(GmsMinimap *self, GmsGraphCanvas *canvas);
