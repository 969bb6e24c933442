#pragma once

#include "app/view.h"

/* Time by rank and function, outliers and groups, and what the job's other files tell of each
 * rank. */
#define GMS_TYPE_RANKS_VIEW (gms_ranks_view_get_type())
G_DECLARE_FINAL_TYPE(GmsRanksView, gms_ranks_view, GMS, RANKS_VIEW, GmsView)
