#pragma once

#include "model/inputs.h"

/* Parts the files of repeated runs, as one GmsInputs for each, in natural order of their folders.
 * Folders hold repeats if they are named like "run1", or if each holds the same ranks; *is_named
 * tells which. Returns NULL for the files of a single run. */
GPtrArray *gms_inputs_split_runs(const GmsInputs *inputs, gboolean *is_named);
