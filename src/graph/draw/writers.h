#pragma once

#include "graph/draw/scene.h"

/* The formats that are text. Numbers must be plain: see gms_plain_numbers_begin(). */

GString *gms_scene_to_svg(const GmsScene *scene);
GString *gms_graph_to_dot(const GmsGraph *graph, const GmsTheme *theme);
