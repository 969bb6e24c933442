#pragma once

#include "model/tally.h"

/* Questions about sampled code that only its inline frames answer. */

typedef struct {
    guint32 line;
    const char *name; /* of the function that was inlined at line */
    double cost;
    GmsPlace hottest; /* the innermost line of its most sampled address */
    guint32 function; /* the one that holds that address */
    double hottest_cost;
} GmsInlinedCall;

/* The GmsInlinedCalls made from a file, in no order. */
GArray *gms_list_inlined_calls(const GmsTally *tally, const char *file);

typedef struct {
    GmsPlace place; /* the hottest in its file */
    double cost;    /* in the file, or in code inlined from it */
} GmsFunctionFile;

/* The GmsFunctionFiles that a function's self time passes through, hottest first. */
GArray *gms_list_function_files(const GmsTally *tally, guint32 function);
