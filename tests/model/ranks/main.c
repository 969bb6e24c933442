#include <glib.h>

#include "suites.h"

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_noise_tests();
    add_spread_tests();
    add_diff_tests();
    add_advice_tests();
    return g_test_run();
}
