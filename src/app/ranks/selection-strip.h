#pragma once

#include "app/ranks/rank-axis.h"
#include "app/view.h"

/* The selected function's or line's time across the ranks, with its statistics. */
#define GMS_TYPE_SELECTION_STRIP (gms_selection_strip_get_type())
G_DECLARE_FINAL_TYPE(GmsSelectionStrip, gms_selection_strip, GMS, SELECTION_STRIP, AdwBin)

void gms_selection_strip_set_axis(GmsSelectionStrip *self, GmsRankAxis *axis);
/* The axis's analysis must have a spread. */
void gms_selection_strip_update(GmsSelectionStrip *self, const GmsSelection *selection);

/* The selection's seconds by position; the ranks' whole times if nothing is selected. */
double *gms_selection_cost(const GmsSpread *spread, const GmsSelection *selection);
