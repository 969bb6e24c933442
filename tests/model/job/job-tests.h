#pragma once

#include "model/job/job.h"

/* Some notice of profile has this id, and text in its cause. */
void assert_notice(const GmsProfile *profile, const char *id, const char *text);

void add_line_count_tests(void);
void add_stack_tests(void);
