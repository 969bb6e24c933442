#include "perf/suites.h"
#include "support/support.h"

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);

    /* The user's own cache must neither answer nor be written to. */
    g_autofree char *cache = gms_test_make_folder();
    g_setenv("PERF_BUILDID_DIR", cache, TRUE);
    add_record_tests();
    add_recorded_tests();
    return g_test_run();
}
