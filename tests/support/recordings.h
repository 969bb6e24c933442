#pragma once

#include "formats/trace.h"

/* Makes recordings with known numbers. */

enum { GMS_TEST_CPU, GMS_TEST_WAIT };

/* A trace with both metrics, and one process whose threads have these names, as in "main io". Their
 * ids start at 100. rank is -1 outside a job. */
GmsTrace *gms_test_trace_new(gint64 rank, const char *threads);

/* Adds count samples of 10 ms, one after another from a time in seconds. Frames are named,
 * outermost first, as in "main;solve;libm.so.6:pow"; those without a library are in the executable,
 * "app". */
void gms_test_trace_add(GmsTrace *trace, guint metric, guint thread, double from, guint count,
                        const char *frames);

/* Writes the recording into folder under the name that the recorder would give it, and frees trace.
 */
void gms_test_trace_write(GmsTrace *trace, const char *folder);
