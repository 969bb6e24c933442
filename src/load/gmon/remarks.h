#pragma once

#include "load/gmon/runs.h"

/* Adds notices about the GmsReadings that were skipped, incomplete, forced or without a rate. */
void gms_remark_on_readings(const GArray *readings, GPtrArray *notices);
