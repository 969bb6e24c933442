#pragma once

#include "app/graph/canvas.h"

/* What is drawn over a graph, and is no part of its exports. */

void gms_marks_draw_targets(cairo_t *cr, GdkRGBA accent, const GmsScene *scene, GmsCamera camera,
                            GmsTarget selected, GmsTarget hovered);
void gms_marks_draw_band(cairo_t *cr, GdkRGBA accent, GmsRect band);
