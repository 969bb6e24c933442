#pragma once

#include "app/view.h"

typedef struct _GmsTableKind GmsTableKind;

/* A table of the analysis that sorts, searches and follows the selection.
 *
 * Property: "search" (text that rows must contain).
 * Actions: table.copy-row, table.copy-all, table.export and one table.column-ID per column. */
#define GMS_TYPE_TABLE (gms_table_get_type())
G_DECLARE_DERIVABLE_TYPE(GmsTable, gms_table, GMS, TABLE, GmsView)

struct _GmsTableClass {
    GmsViewClass parent_class;

    const GmsTableKind *kind;
};

void gms_table_set_search(GmsTable *self, const char *text);
/* Selects the first row, once a search under way has finished, and moves the focus to it. */
void gms_table_select_first(GmsTable *self);
/* Gives button this table's menu and actions, in place of any other table's. */
void gms_table_attach_menu(GmsTable *self, GtkMenuButton *button);
/* For a table of one function's relatives: lists the rows anew, for another function. */
void gms_table_set_subject(GmsTable *self, guint32 function);
