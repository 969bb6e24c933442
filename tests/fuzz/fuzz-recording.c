/* A recording. Whatever is read must refer only to what exists, and survive being written again. */
#include "formats/recording/reader.h"
#include "formats/recording/writer.h"
#include "fuzz/fuzz.h"
#include "support/traces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(GmsTrace) trace = gms_recording_read(bytes, "input", NULL);

    if (!trace)
        return 0;
    gms_test_check_trace(trace);

    g_autoptr(GBytes) once = gms_recording_encode(trace);
    g_autoptr(GmsTrace) again = gms_recording_read(once, "output", NULL);
    g_autoptr(GBytes) twice = gms_recording_encode(again);
    g_assert_true(g_bytes_equal(once, twice));
    return 0;
}
