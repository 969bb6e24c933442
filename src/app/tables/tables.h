#pragma once

#include "app/tables/engine/table-kind.h"

/* The tables of a profile, for gms_table_new(). */

/* Every function that ran, and optionally those inlined into it. */
extern const GmsTableKind gms_functions_table;
/* Every source line with time. */
extern const GmsTableKind gms_lines_table;
/* The loops of the hot functions. */
extern const GmsTableKind gms_loops_table;
/* Every arc, once for each line that makes its calls. */
extern const GmsTableKind gms_calls_table;
/* Time by source file, or by library. */
extern const GmsTableKind gms_files_table;
/* The arcs into and out of the function given to gms_table_set_subject(). */
extern const GmsTableKind gms_callers_table, gms_callees_table;
