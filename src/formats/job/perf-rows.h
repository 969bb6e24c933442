#pragma once

#include <glib.h>

/* One row of perf stat. Its texts are kept by the counter file, and so equal only if identical. */
typedef struct {
    double time;       /* the end of the interval, or NAN */
    const char *place; /* the CPU, core or thread, or "" */
    const char *event, *unit;
    double value;   /* NAN if it was not counted */
    double percent; /* of the time for which the counter ran */
} GmsPerfRow;

/* On a hybrid processor each kind of core has a row for an event, which perf scales up as if the
 * program had run on that kind alone. This scales them back, and puts their sum before them. */
GArray *gms_perf_join_core_kinds(const GArray *rows, GStringChunk *strings);
