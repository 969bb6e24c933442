#pragma once

#include <gtk/gtk.h>

#include "app/tables/engine/rows.h"

/* An order as a list with a selection. Its items stand for positions, not rows, so that sorting
 * keeps every row widget: on "reordered", cells look up their rows again. A long order
 * reaches the list over several turns of the main loop. */
#define GMS_TYPE_TABLE_MODEL (gms_table_model_get_type())
G_DECLARE_FINAL_TYPE(GmsTableModel, gms_table_model, GMS, TABLE_MODEL, GObject)

/* Takes order. If it is of the same rows as the last, those that were selected stay so. */
void gms_table_model_set_order(GmsTableModel *self, GmsOrder *order);
/* NULL before the first. */
const GmsOrder *gms_table_model_get_order(GmsTableModel *self);
/* NULL past the end. */
const GmsRow *gms_table_model_get_row(GmsTableModel *self, guint position);
/* Selects that row alone, or with GMS_NONE none. */
void gms_table_model_select(GmsTableModel *self, guint32 position);
/* The position of the one selected row; GMS_NONE with none or several. */
guint32 gms_table_model_get_selected(GmsTableModel *self);
GmsOrder *gms_table_model_copy_order(GmsTableModel *self, gboolean only_selected);
