#pragma once

#include "gui/harness.h"

void add_advice_view_tests(void);
void add_picker_tests(void);
void add_ranks_view_tests(void);

/* Waits for the analysis that was asked for, and checks the ranks that it shows. */
const GmsAnalysis *assert_shown(gpointer view, const char *ranks);
/* Light and dark. */
void shoot_both(gpointer view, const char *name);
