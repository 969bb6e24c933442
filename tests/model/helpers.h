#pragma once

#include "base/error.h"
#include "model/analysis/analysis.h"
#include "model/trust.h"
#include "support/profiles.h"
#include "support/support.h"

/* The sum of all ranks of what must load. */
GmsTally *load_tally(const char *folder, const char *names);
/* Loading must fail with code, and with both texts in the message. */
void assert_refused(const char *folder, const char *names, int code, const char *file,
                    const char *cause);

const GmsFunctionTally *tally_of(const GmsTally *tally, const char *name);
/* The ids of the notices, each followed by a space. */
char *notice_ids(const GmsTally *tally);
gboolean has_notice(const GmsTally *tally, const char *id);

/* A new folder with a copy of a corpus case's files. */
char *copy_case(const char *name);
/* A new folder in which commands were run on a copy of programs/. */
char *build_and_run(const char *commands);

void add_corpus_tests(void);
void add_layout_tests(void);
void add_loading_tests(void);
void add_number_tests(void);
void add_range_tests(void);
void add_rerun_tests(void);
void add_run_tests(void);
void add_small_runtime_tests(void);
void add_source_tests(void);
void add_unseen_tests(void);
