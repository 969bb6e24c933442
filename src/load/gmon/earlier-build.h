#pragma once

#include "load/gmon/runs.h"

/* Files named PREFIX.PID never overwrite each other, so after a fix and a new run a folder holds
 * those of two builds. If the fix moved no code, only their times tell them apart. */

/* Removes the GmsReadings of an earlier build whose ranks have all written again since. */
void gms_drop_earlier_build(const GmsProfile *profile, GArray *readings);
/* Removes a gmon.out that all ranks wrote over, if a later run gave each rank a file of its own. */
void gms_drop_overwritten_file(const GmsProfile *profile, GArray *readings);
/* Adds a notice if some of the profile's ranks are still much older than the rest. */
void gms_check_earlier_build(const GmsProfile *profile);
