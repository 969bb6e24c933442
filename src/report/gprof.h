#pragma once

#include <stdio.h>

#include "model/tally.h"

typedef struct _GmsGprofSettings GmsGprofSettings;

/* Writes a report in GNU gprof's layout. Without settings it is what `gprof EXE GMON` prints: flat
 * profile, call graph and index. It is slow on a large program, and may run on any thread. */
void gms_gprof_write(const GmsTally *tally, const GmsGprofSettings *settings, FILE *stream);
