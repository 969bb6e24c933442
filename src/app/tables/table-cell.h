#pragma once

#include "app/tables/column.h"
#include "app/tables/table-model.h"

/* Shows one column of whichever row is at its position: a text, and maybe a bar or a badge. */
#define GMS_TYPE_TABLE_CELL (gms_table_cell_get_type())
G_DECLARE_FINAL_TYPE(GmsTableCell, gms_table_cell, GMS, TABLE_CELL, GtkWidget)

GtkListItemFactory *gms_table_cell_factory_new(GmsTableModel *model, const GmsColumn *column);
guint gms_table_cell_get_position(GmsTableCell *self);
/* The width that column's cells need in widget's font; the least for names and places. */
int gms_table_cell_measure(GtkWidget *widget, const GmsColumn *column);
