#pragma once

#include "model/tally.h"

/* The call graph unfolded into a tree. gmon files hold no stacks, so this is an estimate: every
 * call of a function is taken to cost the same. */

#define GMS_FLAME_MAX_FRAMES 20000

typedef struct {
    guint32 function; /* GMS_NONE in the first frame, which stands for all that was sampled */
    guint32 parent;   /* an earlier frame; GMS_NONE in the first */
    guint32 depth;
    guint32 first_child, n_children; /* widest first */
    double start, cost;              /* from the left edge of the first frame */
    double self_cost;
} GmsFlameFrame;

/* An array of GmsFlameFrame. The widest frames are unfolded first, up to GMS_FLAME_MAX_FRAMES in
 * all, so a frame may be wider than its self time and its children together. */
GArray *gms_flame_new(const GmsTally *tally);
