#pragma once

#include "app/tables/engine/table-kind.h"
#include "app/tables/engine/table-model.h"

/* Decides which of a kind's columns a column view has: those that the analysis has data for, that
 * the user chose or that there is room for. It remembers choices and widths in the settings. */
typedef struct _GmsTableColumns GmsTableColumns;

/* Adds an action column-ID to actions for each. sorted is called when the user sorts. */
GmsTableColumns *gms_table_columns_new(const GmsTableKind *kind, GtkColumnView *view,
                                       GActionMap *actions, void (*sorted)(gpointer data),
                                       gpointer data);
void gms_table_columns_free(GmsTableColumns *self);

/* fresh goes back to the first order, as does starting or ending a comparison. */
void gms_table_columns_set_analysis(GmsTableColumns *self, const GmsAnalysis *analysis,
                                    gboolean fresh);
/* Widens the columns for the first rows of order. They narrow only for another profile. */
void gms_table_columns_make_room(GmsTableColumns *self, const GmsOrder *order);
GMenuModel *gms_table_columns_get_menu(GmsTableColumns *self);
/* Those shown, ending in NULL. Free the array with g_free(). */
const GmsColumn **gms_table_columns_list(GmsTableColumns *self);
/* NULL while the rows are in their first order. */
const GmsColumn *gms_table_columns_get_sort(GmsTableColumns *self, gboolean *reversed);
