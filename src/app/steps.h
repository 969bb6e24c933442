#pragma once

#include "app/selection.h"

/* The states of a session that Back and Forward return to. They leave out another run that is the
 * baseline: that is a file that was opened, and it stays. */

/* An empty list. */
GArray *gms_steps_new(void);
void gms_steps_push(GArray *steps, GmsSelection selection, const GmsScope *scope);
/* Takes off the last step, and returns what it makes of the scope now. */
GmsScope *gms_steps_pop(GArray *steps, const GmsScope *now, GmsSelection *selection);
/* Where analysis is of another profile than old, as after a reload, moves the steps there. */
void gms_steps_carry_over(GArray *steps, const GmsAnalysis *old, const GmsAnalysis *analysis);
/* Whether the change from one scope to the other is a step. */
gboolean gms_steps_tell_apart(const GmsScope *a, const GmsScope *b);
