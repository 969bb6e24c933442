#pragma once

#include "model/job/job.h"

/* Loads the files in folder whose names are in a list such as "program gmon.out"; "." is all. */
GmsProfile *load_from(const char *folder, const char *names, const GmsOptions *options,
                      GError **error);
/* Some notice of profile has this id, and text in its cause. */
void assert_notice(const GmsProfile *profile, const char *id, const char *text);

void add_line_count_tests(void);
void add_stack_tests(void);
