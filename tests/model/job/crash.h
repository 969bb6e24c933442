#pragma once

#include <glib.h>

/* Lines of the program that make_crashed_job() builds. */
enum {
    CRASH_TRAP_LINE = 19,   /* in check(), which is inlined */
    CRASH_CHECK_LINE = 23,  /* in solve() */
    CRASH_WAIT_LINE = 27,   /* in wait_for_others() */
    CRASH_SOLVE_LINE = 33,  /* in main() */
    CRASH_WAITING_LINE = 35 /* in main() */
};

/* Builds and runs a program whose signal handler writes a text core file. Returns a folder with
 * "crash", a gmon.out and cores/core.RANK, in which all ranks but one were stopped waiting. */
char *make_crashed_job(guint n_ranks, guint failing_rank);
