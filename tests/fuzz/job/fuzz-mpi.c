#include <math.h>

#include "formats/job/mpi.h"
#include "formats/job/recognise.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsMpiSummary) summary = gms_mpi_summary_parse("input", data, size, &error);

    g_assert_cmpint(gms_job_kind_of(data, size), <, GMS_N_KINDS);
    g_assert_true((summary == NULL) != (error == NULL));
    if (!summary)
        return 0;
    g_assert_true(isfinite(summary->own.mpi_seconds) && isfinite(summary->own.elapsed_seconds));
    for (guint i = 0; i < summary->routines->len; i++)
        g_assert_true(isfinite(g_array_index(summary->routines, GmsMpiRow, i).calls));
    return 0;
}
