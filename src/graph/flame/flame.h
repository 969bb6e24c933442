#pragma once

#include "model/call-tree.h"
#include "model/diff/diff.h"

/* A call tree with all that a flame graph says of it, whatever its size. Immutable. */

/* What the frames of one function, or of one that was inlined into it, have in common. */
typedef struct {
    const char *label;
    guint32 widest;   /* its frame with the most self cost, or failing that the costliest */
    double self_cost; /* on all paths */
    gboolean is_library, matches;
} GmsFlameCode;

typedef struct {
    GmsTally *tally;
    GmsDiff *diff; /* or NULL */
    GmsTreeFlags flags;
    GArray *frames;   /* of GmsCallNode */
    GArray *codes;    /* of GmsFlameCode */
    guint32 *code_of; /* by frame */
    double hottest_cost;
    gboolean has_libraries; /* beside own code, and coloured apart from it */

    char *search;      /* safe to show, or NULL */
    double found_cost; /* the time during which anything that matches is on the stack */
    GmsRange found_range;
} GmsFlame;

/* diff, which must lead to tally, search and code_rules may be NULL. search is a pattern for
 * gms_name_matches(), and code_rules are as in own-code.h. */
GmsFlame *gms_flame_new(GmsTally *tally, GmsDiff *diff, GmsTreeFlags flags, const char *search,
                        const char *const *code_rules);
GmsFlame *gms_flame_ref(GmsFlame *flame);
void gms_flame_unref(GmsFlame *flame);

static inline const GmsCallNode *gms_flame_frame(const GmsFlame *flame, guint32 index)
{
    return &g_array_index(flame->frames, GmsCallNode, index);
}

static inline const GmsFlameCode *gms_flame_code(const GmsFlame *flame, guint32 index)
{
    return &g_array_index(flame->codes, GmsFlameCode, flame->code_of[index]);
}

/* The change in the self time of a frame's function. NULL unless it is beyond the noise. */
const GmsChange *gms_flame_find_change(const GmsFlame *flame, guint32 index);
/* Several lines, of which the first is the whole name. */
char *gms_flame_describe_frame(const GmsFlame *flame, guint32 index);
/* Sentences on what the widths are. */
char *gms_flame_describe_widths(const GmsFlame *flame);
/* What the search found, in a few words; NULL without one. */
char *gms_flame_describe_search(const GmsFlame *flame);

/* The frame of to that goes farthest along the same calls as a frame of from. */
guint32 gms_flame_find_like(const GmsFlame *to, const GmsFlame *from, guint32 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsFlame, gms_flame_unref)
