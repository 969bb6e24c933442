#pragma once

#include "load/gmon/runs.h"

/* Looks for data that would count twice among the usable readings, and adds notices. A file that is
 * exactly the sum of all the others is cleared, and marked by a NULL input. */
void gms_check_repeats(GmsReading *readings, guint count, guint32 n_bins, GPtrArray *notices);
