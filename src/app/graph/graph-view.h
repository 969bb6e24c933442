#pragma once

#include "app/view.h"
#include "graph/export.h"

/* The call graph, with its own toolbar and filters. */
#define GMS_TYPE_GRAPH_VIEW (gms_graph_view_get_type())
G_DECLARE_FINAL_TYPE(GmsGraphView, gms_graph_view, GMS, GRAPH_VIEW, GmsView)

/* Its actions, among them "zoom-in", "zoom-out", "zoom-reset", "zoom-fit", "zoom-selection", "undo"
 * and "redo". Insert the group into the window as "graph" to give them accelerators. */
GActionGroup *gms_graph_view_get_actions(GmsGraphView *self);

/* Writes the graph as shown, in a thread. It works while the view is hidden, too. */
void gms_graph_view_export_async(GmsGraphView *self, GmsGraphFormat format, const char *path,
                                 GCancellable *cancellable, GAsyncReadyCallback callback,
                                 gpointer data);
gboolean gms_graph_view_export_finish(GmsGraphView *self, GAsyncResult *result, GError **error);

const GmsGraphFilter *gms_graph_view_get_filter(GmsGraphView *self);
/* Copies filter, as a step that can be undone. */
void gms_graph_view_set_filter(GmsGraphView *self, const GmsGraphFilter *filter);
/* Whether a layout is under way. Also the property "busy". */
gboolean gms_graph_view_is_busy(GmsGraphView *self);
