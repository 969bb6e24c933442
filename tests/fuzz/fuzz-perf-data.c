/* A perf.data file, with the unwinding of its stacks. */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "load/perf/read.h"
#include "support/traces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The seeds were recorded from these programs. */
    g_autofree char *fixtures =
        g_build_filename(g_getenv("G_TEST_SRCDIR") ?: "tests", "perf", "fixtures", NULL);
    GmsModuleSearch search = {.folders = (const char *const[]){fixtures, NULL}};
    int descriptor = memfd_create("perf.data", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;

    g_assert_cmpint(write(descriptor, data, size), ==, size);
    g_autoptr(GmsTrace) trace = gms_perf_data_read(path, "input", &search, NULL, &error);
    g_assert_true(!trace != !error);
    if (trace)
        gms_test_check_trace(trace);
    close(descriptor);
    return 0;
}
