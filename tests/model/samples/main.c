#include <glib.h>

#include "suites.h"

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_job_tests();
    add_loading_tests();
    add_property_tests();
    add_thread_tests();
    return g_test_run();
}
