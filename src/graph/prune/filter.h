#pragma once

#include "model/tally.h"

/* What a call graph shows, and how. A filter chooses boxes; it never changes their numbers. */

#define GMS_GRAPH_DEFAULT_NODES 16
#define GMS_GRAPH_MAX_NODES 1000

typedef enum { GMS_FOCUS_BOTH, GMS_FOCUS_CALLERS, GMS_FOCUS_CALLEES } GmsFocusDirection;

typedef enum {
    GMS_CLUSTER_NONE,
    GMS_CLUSTER_LIBRARY,
    GMS_CLUSTER_FILE,
    GMS_CLUSTER_SCOPE, /* namespace, class or Fortran module */
} GmsClusterBy;

typedef struct {
    guint nodes;    /* at most this many boxes, besides the pinned and the hot path */
    GArray *pinned; /* of guint32: functions that are shown whatever else is set */
    GArray *path;   /* of guint32: a call path to show and light up, outermost function first */

    guint32 focus; /* a function, or GMS_NONE */
    GmsFocusDirection direction;
    guint depth;      /* in calls from the focus; 0 for any */
    guint32 cycle_of; /* only the cycle that holds this function, or GMS_NONE */
    char *pattern;    /* only the functions that match; see gms_function_matches() */
    double min_share; /* of total time, from 0 to 1 */
    double min_calls; /* functions with unknown calls pass */

    GArray *hidden;           /* of guint32 */
    GArray *hidden_subtrees;  /* of guint32: these, and all that is reached only through them */
    GPtrArray *hide_patterns; /* of strings, which it frees */
    gboolean hide_libraries;  /* shared libraries, stubs, and code from system headers */

    GmsClusterBy cluster_by;
    gboolean collapse_clusters;
    GPtrArray *toggled_clusters; /* of strings, which it frees: names of those that go against
                                    collapse_clusters */
    gboolean collapse_cycles;
    gboolean merge_templates;

    gboolean left_to_right;
    gboolean sized_boxes; /* as in Xprofiler: width by total time, height by self time */
    gboolean color_by_total;
    guint row_length; /* a layer may hold this many boxes, and more in a large graph */
    gboolean hot_path;
    gboolean spread; /* the least, mean and most self time among the ranks */
} GmsGraphFilter;

/* Shows the GMS_GRAPH_DEFAULT_NODES functions that matter most. */
GmsGraphFilter *gms_graph_filter_new(void);
GmsGraphFilter *gms_graph_filter_copy(const GmsGraphFilter *filter);
void gms_graph_filter_free(GmsGraphFilter *filter);
gboolean gms_graph_filter_equal(const GmsGraphFilter *a, const GmsGraphFilter *b);
/* Turns the functions of from into those of to, and drops the ones that to lacks. */
void gms_graph_filter_move(GmsGraphFilter *filter, const GmsProfile *from, const GmsProfile *to);

/* For the arrays of functions, which are sets. */
gboolean gms_function_set_has(const GArray *set, guint32 function);
void gms_function_set_put(GArray *set, guint32 function, gboolean present);
void gms_function_set_move(GArray *set, const GmsProfile *from, const GmsProfile *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsGraphFilter, gms_graph_filter_free)
