#pragma once

#include "model/code/calls.h"

/* How often a line ran: by gcov's counts, or else by the gmon files' own basic blocks. */
typedef struct {
    double count;        /* NAN if it was not counted */
    double seconds_each; /* 0 if unknown */
} GmsExecutions;

/* calls may be NULL. seconds is the line's time in the tally. */
GmsExecutions gms_executions_of_line(const GmsTally *tally, const GmsCalls *calls, GmsPlace place,
                                     double seconds);
