#pragma once

#include "app/tables/engine/column.h"
#include "app/tables/engine/table-model.h"

/* Shows one column of whichever row is at its position: a text, and maybe a bar or a badge. */
#define GMS_TYPE_TABLE_CELL (gms_table_cell_get_type())
G_DECLARE_FINAL_TYPE(GmsTableCell, gms_table_cell, GMS, TABLE_CELL, GtkWidget)

GtkListItemFactory *gms_table_cell_factory_new(GmsTableModel *model, const GmsColumn *column);
guint gms_table_cell_get_position(GmsTableCell *self);
/* Where a click opens or closes the row of a tree. */
graphene_rect_t gms_table_cell_get_expander_area(GmsTableCell *self);
/* The width to set aside for column's cells in widget's font, and the width, which for short names
 * and places is less, that the first rows of order take. order may be NULL. */
GtkRequestedSize gms_table_cell_request(GtkWidget *widget, const GmsColumn *column,
                                        const GmsOrder *order);
