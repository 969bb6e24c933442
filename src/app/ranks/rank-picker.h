#pragma once

#include "app/view.h"

/* The header bar's button that chooses the ranks to show, those to leave out, and the baseline.
 * With one rank it offers only to compare. */
#define GMS_TYPE_RANK_PICKER (gms_rank_picker_get_type())
G_DECLARE_FINAL_TYPE(GmsRankPicker, gms_rank_picker, GMS, RANK_PICKER, GmsView)

/* Opens its popover, for a keyboard shortcut. */
void gms_rank_picker_popup(GmsRankPicker *self);
