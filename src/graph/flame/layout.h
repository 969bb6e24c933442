#pragma once

#include "graph/flame/flame.h"
#include "graph/layout/fonts.h"
#include "graph/layout/geometry.h"

/* Where a flame graph's frames lie, with the first at the top.
 *
 * Frames that would fill the width and say nothing by it make way for those that do. They are the
 * trail, which is written as running text above the rest: the callers of the frame that is zoomed
 * to, and a long chain of calls that nearly every sample passes through. */

#define GMS_FLAME_PADDING 5   /* between the edge of a frame and its text */
#define GMS_FLAME_TRAIL_GAP 9 /* between two names in the trail */
#define GMS_FLAME_TEXT_LINE 15

typedef struct {
    GmsFlame *flame;
    guint32 zoomed;
    GmsRect *rects;       /* by frame; of no width where it cannot be seen */
    guint32 n_trail;      /* the frames that are less deep are in the trail, or unseen */
    guint32 *trail;       /* by depth */
    double width, height; /* of it all */
    double row_height;
} GmsFlameLayout;

/* The rows of a shallow graph grow to fill the height, which may be 0. */
GmsFlameLayout *gms_flame_layout_new(GmsFlame *flame, guint32 zoomed, double width, double height);
void gms_flame_layout_free(GmsFlameLayout *layout);

gboolean gms_flame_layout_is_in_trail(const GmsFlameLayout *layout, guint32 index);
/* Its label, with a mark where unknown calls lead to it, cut to width. */
char *gms_flame_fit_label(const GmsFlame *flame, guint32 index, GmsFonts *fonts, GmsFont font,
                          double width);

/* These give GMS_NONE where there is none. */
guint32 gms_flame_layout_frame_at(const GmsFlameLayout *layout, GmsPoint point);
/* The parent, the widest child, or the next in the row. */
guint32 gms_flame_layout_step(const GmsFlameLayout *layout, guint32 index, int dx, int dy);
/* The widest frame of a function: from caller unless that is GMS_NONE, and in sight, if possible.
 */
guint32 gms_flame_layout_find(const GmsFlameLayout *layout, guint32 function, guint32 caller);

/* Of the frames on the way to index, the outermost that has it in sight when zoomed to. */
guint32 gms_flame_layout_find_zoom(const GmsFlameLayout *layout, guint32 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsFlameLayout, gms_flame_layout_free)
