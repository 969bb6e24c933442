#pragma once

#include "app/tables/engine/table.h"

/* Every source line with time. */
#define GMS_TYPE_LINES_TABLE (gms_lines_table_get_type())
G_DECLARE_FINAL_TYPE(GmsLinesTable, gms_lines_table, GMS, LINES_TABLE, GmsTable)
