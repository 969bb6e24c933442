#pragma once

#include "model/diff/diff.h"

/* How much a function's time on one rank wanders from run to run beyond sampling noise, as a part
 * of that time; 0 if no such wandering shows. A few ranks cannot tell this of one function, but
 * the hottest functions together can. diff must be paired, and have its rows. */
double gms_measure_jitter(const GmsDiff *diff);
