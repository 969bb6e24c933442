#pragma once

#include "model/diff/diff.h"

/* Judging changes by the spread between repeated runs. docs/ranks.md has the test. */

/* The chance that noise alone passes any of a family of tests; intervals cover the rest. */
#define GMS_REPEATS_FALSE_ALARM_RATE 0.01

/* The value that Student's t passes, either way, with this chance. */
double gms_student_limit(double chance, guint32 freedom);

/* For one family of changes in a diff that has repeats. */
typedef struct {
    const GmsDiff *diff;
    gboolean is_sampled; /* the times are made of samples, and not read from a clock */
    double student_limit, normal_limit;
} GmsRunsTest;

GmsRunsTest gms_runs_test_new(const GmsDiff *diff, guint32 n_tests, gboolean is_sampled);
/* Sets a change's margin and significance from its costs in each run of each side. */
void gms_runs_test_judge(const GmsRunsTest *test, GmsChange *change, const double *before,
                         const double *after);
