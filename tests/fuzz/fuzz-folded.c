/* Folded stacks. */
#include "formats/folded.h"
#include "fuzz/fuzz.h"
#include "support/traces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(GmsTrace) trace = gms_folded_read(bytes, "input", NULL);

    gms_folded_is_one(data, size, size % 2);
    if (trace)
        gms_test_check_trace(trace);
    return 0;
}
