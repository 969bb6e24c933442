#pragma once

#include "app/graph/graph-view.h"

/* The popover that edits a graph view's filter and lists the hottest paths. */
#define GMS_TYPE_GRAPH_OPTIONS (gms_graph_options_get_type())
G_DECLARE_FINAL_TYPE(GmsGraphOptions, gms_graph_options, GMS, GRAPH_OPTIONS, GtkPopover)

/* view must be the one that holds it. */
void gms_graph_options_follow(GmsGraphOptions *self, GmsGraphView *view);
