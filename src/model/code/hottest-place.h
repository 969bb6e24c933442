#pragma once

#include "model/code/loops.h"

/* Where to open a function: the line of its own file with most time, counting what was inlined
 * there and the libraries that it calls. Where no line stands out, it is the start of the hottest
 * loop; without any time, the start of the function. */
GmsPlace gms_find_hottest_place(const GmsTally *tally, const GmsLoops *loops, guint32 function);
