#pragma once

#include "app/tables/engine/table.h"

/* The arcs into and out of the function given to gms_table_set_subject(). */
#define GMS_TYPE_CALLERS_TABLE (gms_callers_table_get_type())
G_DECLARE_FINAL_TYPE(GmsCallersTable, gms_callers_table, GMS, CALLERS_TABLE, GmsTable)
#define GMS_TYPE_CALLEES_TABLE (gms_callees_table_get_type())
G_DECLARE_FINAL_TYPE(GmsCalleesTable, gms_callees_table, GMS, CALLEES_TABLE, GmsTable)
