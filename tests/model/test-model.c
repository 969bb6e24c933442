#include "model/helpers.h"

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_corpus_tests();
    add_layout_tests();
    add_loading_tests();
    add_number_tests();
    add_range_tests();
    add_rerun_tests();
    add_run_tests();
    add_small_runtime_tests();
    add_source_tests();
    add_unseen_tests();
    return g_test_run();
}
