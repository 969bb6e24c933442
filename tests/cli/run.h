#pragma once

#include <json-glib/json-glib.h>

#include "support/profiles.h"
#include "support/support.h"

/* Tests of the real gmonscope-cli. They are shell commands, in which it is $CLI. They run in
 * $CORPUS, $MAP holds the option that finds its sources, and $TMP is a folder for this test. */

typedef struct {
    int status;
    char *out, *err;
} Run;

/* Sets those variables, after g_test_init(). */
void set_up_shell(void);

void run_free(Run *run);
Run *run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* These must exit with 0. */
char *run_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
JsonObject *run_json(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* What a command with little output shows on a terminal of 80 columns. */
char *run_on_terminal(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* It must exit with status, print no result, and have part in its message. */
void run_failing(const char *command, int status, const char *part);

/* Makes $TMP a new folder, and returns it. */
const char *use_new_folder(void);

guint count_rows(JsonObject *document, const char *list);
JsonObject *row_at(JsonObject *document, const char *list, guint index);
/* The first row with this "name", which must exist. */
JsonObject *row_named(JsonObject *document, const char *list, const char *name);
double sum_of(JsonObject *document, const char *list, const char *field);

#define assert_number(row, field, expected)                                                        \
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(row, field), expected, 1e-6)
#define assert_string(row, field, expected)                                                        \
    g_assert_cmpstr(json_object_get_string_member(row, field), ==, expected)

/* Patterns are regular expressions in which ^ and $ match at each line. */
void assert_matches(const char *text, const char *pattern);
void assert_lacks(const char *text, const char *pattern);

void add_command_tests(void);
void add_compare_tests(void);
void add_corpus_tests(void);
void add_debuginfod_tests(void);
void add_export_tests(void);
void add_flame_tests(void);
void add_gprof_tests(void);
void add_manual_tests(void);
void add_other_file_tests(void);
void add_own_code_tests(void);
void add_parser_tests(void);
void add_released_tests(void);
void add_report_tests(void);
void add_sample_tests(void);
void add_shell_tests(void);
void add_stack_advice_tests(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
