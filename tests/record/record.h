#pragma once

#include "cli/run.h"
#include "formats/trace.h"

/* Tests of the real recorder. Their commands run in a new folder that holds the programs built
 * from tests/record/programs. */

/* Makes that folder, in which all later commands run. */
const char *enter_new_folder(void);

/* The report on a recording's folder. options may be "". */
JsonObject *report_on(const char *options, const char *folder);
/* A file in the test's folder. */
GmsTrace *read_recording(const char *path);

double total_of(JsonObject *report, const char *function);
/* A function may lose or gain a few ticks at each end. */
#define assert_total(report, function, seconds)                                                    \
    g_assert_cmpfloat_with_epsilon(total_of(report, function), seconds, 0.04)

/* The weight of a metric's samples whose outermost frame has that mark. */
guint64 weigh_marked(const GmsTrace *trace, guint metric, GmsTraceMark mark);

void add_timer_tests(void);
void add_passing_tests(void);
void add_folder_tests(void);
void add_perf_tests(void);

/* Shell words that wait until a command succeeds. */
#define UNTIL(condition) "until " condition "; do sleep 0.05; done; "
