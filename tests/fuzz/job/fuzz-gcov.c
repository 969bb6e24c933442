#include "formats/job/gcov-binary.h"
#include "formats/job/gcov.h"
#include "formats/job/recognise.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sources = gms_gcov_parse("input", data, size, &error);

    GmsKind kind = gms_job_kind_of(data, size);
    if (gms_gcov_data_is_whole(data, size))
        g_assert_true(kind == GMS_KIND_GCOV_DATA || kind == GMS_KIND_GCOV_NOTES);
    g_assert_true((sources == NULL) != (error == NULL));
    for (guint i = 0; sources && i < sources->len; i++) {
        const GmsGcovSource *source = sources->pdata[i];

        g_assert_true(source->path && source->data_file);
    }
    return 0;
}
