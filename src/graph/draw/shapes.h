#pragma once

#include "graph/draw/scene.h"

/* What a scene is made with. Shapes join the latest item, and the pointer to one holds until the
 * next is added. */

/* Below these zooms the numbers go, and then the names. */
#define GMS_DETAIL_ZOOM 0.5
#define GMS_NAME_ZOOM 0.24

/* name and subject must outlive it. */
GmsScene *gms_scene_new_empty(const char *name, GmsTheme theme, GmsDescribeItem describe,
                              gconstpointer subject);
void gms_scene_begin_item(GmsScene *scene, GmsItemKind kind, guint32 index, GmsRect bounds);
GmsShape *gms_scene_add_box(GmsScene *scene, GmsRect rect, double radius, GmsColor color,
                            double min_zoom);
/* A curve, or a triangle if line_width is 0. */
GmsShape *gms_scene_add_points(GmsScene *scene, const GmsPoint *points, guint count,
                               double line_width, GmsColor color, double min_zoom);
/* y is the middle of the line. */
GmsShape *gms_scene_add_text(GmsScene *scene, const char *text, GmsFont font, double x, double y,
                             GmsColor color);
void gms_scene_add_cycle_badge(GmsScene *scene, GmsPoint centre, guint32 cycle);
/* Shapes only point to their texts and points. This has the scene free memory, and returns it. */
gpointer gms_scene_own(GmsScene *scene, gpointer memory);
