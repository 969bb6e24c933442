#pragma once

#include "app/tables/engine/table.h"

/* Time by source file, or by library. */
#define GMS_TYPE_FILES_TABLE (gms_files_table_get_type())
G_DECLARE_FINAL_TYPE(GmsFilesTable, gms_files_table, GMS, FILES_TABLE, GmsTable)
