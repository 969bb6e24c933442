#pragma once

#include "graph/prune/graph.h"
#include "support/profiles.h"
#include "support/support.h"

/* A program of 10 s, with self seconds in brackets and calls on the arrows:
 *
 *   main -1-> solve [1] -3-> kernel [4]
 *   main -1-> setup -1-> kernel
 *             setup -1-> parse [0.5]
 *   main -2-> even [1] -20-> odd [2] -18-> even
 *                            odd -5-> leaf [1.5], which calls itself 7 times */
enum { MAIN, SOLVE, KERNEL, SETUP, PARSE, EVEN, ODD, LEAF };

GmsTestJob *fixture_job(void);
GmsTally *fixture_tally_of(GmsTestJob *job);
GmsTally *fixture_tally(void);
/* A seeded random call graph, with cycles. */
GmsTally *fixture_random_tally(guint seed, guint n_functions);

/* The one with this label, or NULL. */
const GmsNode *fixture_node(const GmsGraph *graph, const char *label);

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-5)

void add_pruning_tests(void);
void add_spine_tests(void);
void add_path_tests(void);
void add_drawing_tests(void);
