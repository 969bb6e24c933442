#pragma once

#include "model/code/calls.h"
#include "model/code/lines.h"

/* How often a line ran: by gcov's counts, or else by the gmon files' own basic blocks. */
typedef struct {
    double count;            /* NAN if it was not counted */
    double seconds_each;     /* 0 if unknown */
    gboolean is_of_instance; /* of one of the functions that share the line */
} GmsExecutions;

/* calls may be NULL. seconds is the line's time in the tally. */
GmsExecutions gms_executions_of_line(const GmsTally *tally, const GmsCalls *calls, GmsPlace place,
                                     double seconds);
/* The same, but of the instance with most of the line's time, where gcov counted them apart. */
GmsExecutions gms_executions_of_hottest(const GmsTally *tally, const GmsCalls *calls,
                                        const GmsLines *lines, GmsPlace place);
/* For one function's time on the line, if gcov counted that function apart from others, as
 * it does the instances of a template. Otherwise the count is NAN. */
GmsExecutions gms_executions_of_instance(const GmsTally *tally, guint32 function, GmsPlace place,
                                         double seconds);
