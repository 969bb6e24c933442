#pragma once

#include "formats/kind.h"

/* Which of the files that a job leaves beside its profiles this is, from GMS_KIND_MPI_SUMMARY to
 * GMS_KIND_CORE, or else GMS_KIND_UNKNOWN. It looks inside gzip for gcov's JSON, so ask it before
 * taking a gzip file for an archive. */
GmsKind gms_job_kind_of(const guint8 *head, gsize head_size);
/* Whether head starts gcov's output in gzip, which is no archive. */
gboolean gms_job_is_compressed_report(const guint8 *head, gsize head_size);
