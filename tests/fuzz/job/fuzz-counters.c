#include <math.h>

#include "formats/job/counters.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsCounterFile) file = gms_counter_file_parse("input", data, size, &error);

    g_assert_true((file == NULL) != (error == NULL));
    for (guint i = 0; file && i < file->readings->len; i++) {
        const GmsCounterReading *reading = &g_array_index(file->readings, GmsCounterReading, i);

        g_assert_true(reading->region && reading->name && reading->unit);
        g_assert_false(isinf(reading->value) || reading->value < 0);
    }
    return 0;
}
