#pragma once

#include "model/diff/diff.h"

/* Fills in a diff's elapsed and MPI times, where every run of both sides has them. */
void gms_diff_compare_elapsed(GmsDiff *diff);
