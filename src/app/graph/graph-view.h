#pragma once

#include "app/view.h"
#include "graph/prune/filter.h"

/* The call graph, with its own toolbar and filters. */
#define GMS_TYPE_GRAPH_VIEW (gms_graph_view_get_type())
G_DECLARE_FINAL_TYPE(GmsGraphView, gms_graph_view, GMS, GRAPH_VIEW, GmsView)

/* Its actions. Inserted into the window as "graph", they let "undo" and "redo" work anywhere. */
GActionGroup *gms_graph_view_get_actions(GmsGraphView *self);

/* A new filter that gives the graph as it is shown of the session's analysis, or would be if the
 * view is hidden. */
GmsGraphFilter *gms_graph_view_make_shown_filter(GmsGraphView *self);

const GmsGraphFilter *gms_graph_view_get_filter(GmsGraphView *self);
/* Copies filter, as a step that can be undone. */
void gms_graph_view_set_filter(GmsGraphView *self, const GmsGraphFilter *filter);
