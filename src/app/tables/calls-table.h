#pragma once

#include "app/tables/engine/table.h"

/* Every arc, once for each line that makes its calls. */
#define GMS_TYPE_CALLS_TABLE (gms_calls_table_get_type())
G_DECLARE_FINAL_TYPE(GmsCallsTable, gms_calls_table, GMS, CALLS_TABLE, GmsTable)
