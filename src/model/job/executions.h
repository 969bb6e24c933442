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
/* The same for one function's time on the line, if gcov counted that function apart from others, as
 * it does the instances of a template. Otherwise the count is NAN. */
GmsExecutions gms_executions_of_instance(const GmsTally *tally, guint32 function, GmsPlace place,
                                         double seconds);
