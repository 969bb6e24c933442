#pragma once

#include "app/session.h"
#include "app/tables/column.h"

#include <gtk/gtk.h>

/* Rows on their way out of a table. Both take order and columns, and work in a thread. */

void gms_table_output_copy(GmsOrder *order, const GmsColumn **columns, GdkClipboard *clipboard);
/* Tells session how it went. */
void gms_table_output_export(GmsOrder *order, const GmsColumn **columns, const char *path,
                             GmsSession *session);
