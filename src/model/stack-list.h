#pragma once

#include "model/tally.h"

/* All the stacks of a tally, however many there are. A profile without stacks has one for each
 * location, with no caller: stacks are never made up from call counts. */

typedef struct {
    guint32 caller; /* an earlier entry; GMS_NONE in an outermost frame */
    guint32 location;
    double self_cost;
} GmsListedStack;

/* An array of GmsListedStack. It holds those that have a cost, and their callers. */
GArray *gms_stack_list_new(const GmsTally *tally);
