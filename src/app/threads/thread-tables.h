#pragma once

#include "app/tables/engine/table-kind.h"

/* The threads and the processes of the ranks shown, for gms_table_new(). Threads are merged as the
 * scope says. Activating a row shows it alone, or all again. */
extern const GmsTableKind gms_threads_table, gms_processes_table;
