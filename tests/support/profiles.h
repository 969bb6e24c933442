#pragma once

#include "model/tally.h"

/* Loads paths, which end in NULL and are absolute or relative to tests/corpus. It must succeed.
 * The corpus's sources are found. */
GmsProfile *gms_test_load(const char *path, ...) G_GNUC_NULL_TERMINATED;

/* Loads names, separated by spaces, from folder, or as they are if that is NULL. options may be
 * NULL. Without error it must succeed. */
GmsProfile *gms_test_load_in(const char *folder, const char *names, const GmsOptions *options,
                             GError **error);

/* The first function with this short name, which must exist. "score.c:mix" names the file too. */
guint32 gms_test_function(const GmsProfile *profile, const char *name);

/* Makes profiles with known numbers: a real x86-64 executable whose functions have the given
 * names and no lines, and gmon files at 100 Hz with just the samples and calls asked for. */
typedef struct _GmsTestJob GmsTestJob;

GmsTestJob *gms_test_job_new(const char *const *names);
/* Functions are indices in names. Both add to what is there. */
void gms_test_job_sample(GmsTestJob *job, guint rank, guint function, guint samples);
void gms_test_job_call(GmsTestJob *job, guint rank, guint caller, guint callee, guint calls);
/* Writes "program" and "gmon.out.RANK" to a new folder, and returns the folder. */
char *gms_test_job_write(GmsTestJob *job);
GmsProfile *gms_test_job_load(GmsTestJob *job);
void gms_test_job_free(GmsTestJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTestJob, gms_test_job_free)
