#pragma once

#include "app/view.h"
#include "graph/flame/layout.h"

/* A flame graph of the tally's call tree. Properties to set: "bottom-up" and "search". */
#define GMS_TYPE_FLAME_VIEW (gms_flame_view_get_type())
G_DECLARE_FINAL_TYPE(GmsFlameView, gms_flame_view, GMS, FLAME_VIEW, GmsView)

/* What it shows; NULL until the first is ready. */
const GmsFlameLayout *gms_flame_view_get_layout(GmsFlameView *self);
/* Where one of those frames is drawn, in the pixels of the drawing area. */
GmsRect gms_flame_view_get_frame_area(GmsFlameView *self, guint32 index);
