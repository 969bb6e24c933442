#pragma once

#include "app/tables/engine/table.h"

/* A table's rows on their way to the clipboard or a file, in the columns and the order shown. */

/* Adds copy-row, copy-all and export to a table's actions. */
void gms_table_add_output_actions(GmsTable *table, GActionMap *actions);
/* Writes CSV in a thread, and tells the session how it went. */
void gms_table_export(GmsTable *table, const char *path);
