#pragma once

#include "formats/trace.h"

/* A stack from its outermost frame on, as "main;libc.so.6+0x1a2b;[cut short]". */
char *gms_test_describe_stack(const GmsTrace *trace, guint32 stack);
/* A line for each sample of a metric, with its stack and then its weight. */
char *gms_test_describe_samples(const GmsTrace *trace, guint metric);

/* Asserts that each record refers only to records that exist. */
void gms_test_check_trace(const GmsTrace *trace);
