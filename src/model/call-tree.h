#pragma once

#include "model/tally.h"

/* A tally's calls as a tree, and its hottest paths. With stacks they are measured. From gmon files
 * they are estimates, which take every call of a function to cost the same, and show no way into or
 * through a cycle that the arcs do not prove. */

#define GMS_CALL_TREE_MAX_NODES 20000

typedef enum {
    GMS_TREE_TOP_DOWN = 0,
    GMS_TREE_BOTTOM_UP = 1 << 0, /* from the functions with self cost to their callers */
    GMS_TREE_INLINED = 1 << 1,   /* inlined functions have nodes too; needs GMS_HAS_STACKS */
} GmsTreeFlags;

typedef struct {
    guint32 function;    /* GMS_NONE in the first node, which stands for all that was sampled */
    const char *inlined; /* interned: what was inlined into function, or NULL for itself */
    GmsPlace place;      /* of inlined code, where most of its cost arises */
    guint32 parent;      /* an earlier node; GMS_NONE in the first */
    guint32 depth;
    guint32 first_child, n_children; /* costliest first */
    double start, cost;              /* start is the left edge in a flame graph */
    double self_cost;                /* bottom-up, only the first node's children have any */
    GmsRange range;                  /* of cost */
    gboolean skips_calls;            /* unknown calls lie between it and its parent */
} GmsCallNode;

/* An array of GmsCallNode. The costliest nodes are unfolded first, up to GMS_CALL_TREE_MAX_NODES in
 * all, so a node may cost more than its self cost and its children together. */
GArray *gms_call_tree_new(const GmsTally *tally, GmsTreeFlags flags);
/* The label of its function, the short name of what was inlined, or the name of the profile. */
const char *gms_call_node_label(const GmsProfile *profile, const GmsCallNode *node);
/* The same in full. */
const char *gms_call_node_name(const GmsProfile *profile, const GmsCallNode *node);

/* A chain of calls down to a function, and the self cost that it has when reached that way. */
typedef struct {
    double cost;
    guint32 length;
    guint32
        functions[]; /* outermost first; each calls the next, but see gms_tally_hides_way_to() */
} GmsPath;

/* At most count of GmsPath, hottest first. The work is bounded however many paths there are. */
GPtrArray *gms_paths_find(const GmsTally *tally, guint count);

GmsRange gms_path_range(const GmsTally *tally, const GmsPath *path);
/* "main → solve → relax", in short names. A very long path loses its middle, and unknown calls
 * are a "?". */
char *gms_path_to_text(const GmsTally *tally, const GmsPath *path);
