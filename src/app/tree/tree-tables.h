#pragma once

#include "app/tables/engine/table-kind.h"

/* The call tree, from the outermost functions to their callees, and from those with self time to
 * their callers. */
extern const GmsTableKind gms_top_down_table, gms_bottom_up_table;
