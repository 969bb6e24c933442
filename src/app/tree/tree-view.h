#pragma once

#include "app/tables/engine/table.h"

/* The call tree as a table. Properties to set: "bottom-up" and "search". */
#define GMS_TYPE_TREE_VIEW (gms_tree_view_get_type())
G_DECLARE_FINAL_TYPE(GmsTreeView, gms_tree_view, GMS, TREE_VIEW, GmsView)

/* That of the direction which is chosen. */
GmsTable *gms_tree_view_get_table(GmsTreeView *self);
