#pragma once

#include "app/tables/engine/table.h"

/* Every function that ran, and optionally those inlined into it. */
#define GMS_TYPE_FUNCTIONS_TABLE (gms_functions_table_get_type())
G_DECLARE_FINAL_TYPE(GmsFunctionsTable, gms_functions_table, GMS, FUNCTIONS_TABLE, GmsTable)
