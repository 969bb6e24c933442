#pragma once

#include "app/tables/column.h"
#include "app/tables/table.h"

/* Rows on their way out of a table. */

/* Asks where to save, suggesting name, and then calls gms_table_export(). */
void gms_table_output_ask_for_path(GmsTable *table, const char *name);

/* These two take order and columns, and work in a thread. */
void gms_table_output_copy(GmsOrder *order, const GmsColumn **columns, GdkClipboard *clipboard);
/* Tells session how it went. */
void gms_table_output_export(GmsOrder *order, const GmsColumn **columns, const char *path,
                             GmsSession *session);
