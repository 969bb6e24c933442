#pragma once

#include "app/tables/engine/table-kind.h"

/* What a table shows, for its output. */

/* NULL before there are any rows. */
GmsOrder *gms_table_copy_order(GmsTable *self, gboolean only_selected);
/* As gms_table_columns_list(). */
const GmsColumn **gms_table_list_columns(GmsTable *self);
