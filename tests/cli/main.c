#include <locale.h>

#include "cli/run.h"

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    g_test_init(&argc, &argv, NULL);
    set_up_shell();

    add_command_tests();
    add_compare_tests();
    add_corpus_tests();
    add_debuginfod_tests();
    add_export_tests();
    add_flame_tests();
    add_gprof_tests();
    add_manual_tests();
    add_other_file_tests();
    add_own_code_tests();
    add_parser_tests();
    add_released_tests();
    add_report_tests();
    add_sample_tests();
    add_shell_tests();
    add_stack_advice_tests();
    return g_test_run();
}
