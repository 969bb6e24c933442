#pragma once

#include "base/digraph.h"

/* By node, the sum of the weights of all nodes that it reaches, with its own; free it with
 * g_free(). Weights are not negative. The sums are exact if that takes about most_steps steps or
 * fewer. Beyond that the lightest nodes may count several times, so a sum is never too small. */
double *gms_sum_reach(const GmsDigraph *graph, const double *weights, guint64 most_steps);
