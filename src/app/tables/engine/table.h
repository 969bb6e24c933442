#pragma once

#include "app/tables/engine/rows.h"
#include "app/view.h"

/* A table of the analysis that sorts, searches and follows the selection.
 *
 * Property: "search" (text that rows must contain).
 * Actions: table.copy-row, table.copy-all, table.export and one table.column-ID per column. */
#define GMS_TYPE_TABLE (gms_table_get_type())
G_DECLARE_FINAL_TYPE(GmsTable, gms_table, GMS, TABLE, GmsView)

/* kind is never freed. The widget's name is the kind's id. session may be NULL, and set later. */
GmsTable *gms_table_new(const GmsTableKind *kind, GmsSession *session);
const GmsTableKind *gms_table_get_kind(GmsTable *self);
void gms_table_set_search(GmsTable *self, const char *text);
/* Selects the first row, once a search under way has finished, and moves the focus to it. */
void gms_table_select_first(GmsTable *self);
/* Gives button this table's menu and actions, in place of any other table's. */
void gms_table_attach_menu(GmsTable *self, GtkMenuButton *button);
/* Lists the rows anew for another subject, such as the function whose callers they are. */
void gms_table_set_subject(GmsTable *self, guint32 subject);
