#pragma once

#include "app/view.h"

/* The controls that the flame graph and the call tree share: direction, inlined functions and
 * search. The search takes the focus. */
#define GMS_TYPE_TREE_TOOLS (gms_tree_tools_get_type())
G_DECLARE_FINAL_TYPE(GmsTreeTools, gms_tree_tools, GMS, TREE_TOOLS, GmsView)

/* page has the properties "bottom-up" and "search". */
void gms_tree_tools_attach(GmsTreeTools *self, GtkWidget *page);
