#pragma once

#include "app/flame/flame-view.h"
#include "app/graph/graph-view.h"

/* All the views of a profile, in four panes under the banner. */
#define GMS_TYPE_WORKSPACE (gms_workspace_get_type())
G_DECLARE_FINAL_TYPE(GmsWorkspace, gms_workspace, GMS, WORKSPACE, GmsView)

GmsWorkspace *gms_workspace_new(GmsSession *session);
GmsGraphView *gms_workspace_get_graph(GmsWorkspace *self);
/* NULL unless its tab is the one shown. */
GmsFlameView *gms_workspace_get_shown_flame(GmsWorkspace *self);
/* Raises a tab such as "graph", "source" or "lines", if it is offered, and gives it the focus. */
void gms_workspace_show_tab(GmsWorkspace *self, const char *name);
/* Gives the focus to what the next pane shows, or with -1 the previous. */
void gms_workspace_focus_pane(GmsWorkspace *self, int direction);
void gms_workspace_search_table(GmsWorkspace *self);
/* Zooms the visible picture "in", "out", to "fit" or to "reset", if it can. */
void gms_workspace_zoom(GmsWorkspace *self, const char *how);
/* Goes to the next hot line or instruction, or with a negative direction the previous. */
void gms_workspace_step(GmsWorkspace *self, int direction);
