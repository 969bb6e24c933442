#pragma once

#include "graph/draw/scene.h"
#include "graph/flame/layout.h"

/* The shapes of the frames that reach into area, for the window and for files alike. The flame must
 * outlive them. */
GmsScene *gms_flame_scene_new(const GmsFlameLayout *layout, GmsTheme theme, GmsRect area);
/* Rings a frame boldly, and the others of its function thinly. */
void gms_flame_scene_add_rings(GmsScene *scene, const GmsFlameLayout *layout, guint32 index,
                               GmsColor color);

/* The colours of frames from cold to hot, for legends. */
GmsColor gms_flame_own_color(double heat, gboolean dark);
GmsColor gms_flame_library_color(double heat, gboolean dark);
