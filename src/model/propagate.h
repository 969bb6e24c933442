#pragma once

#include "model/tally.h"

/* Two steps in making a tally. */

/* Finds the cycles, and from self times and calls estimates every total and every arc's time. */
void gms_propagate_time(GmsTally *tally);
/* Once the active functions are listed: numbers the cycles by time, and lists their members. */
void gms_order_cycles(GmsTally *tally);
