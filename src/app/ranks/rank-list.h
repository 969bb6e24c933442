#pragma once

#include <adwaita.h>

#include "model/analysis/analysis.h"

/* Every rank with its time. Its check activates "picker.toggle", and its row "picker.show-one",
 * with the rank's index. */
#define GMS_TYPE_RANK_LIST (gms_rank_list_get_type())
G_DECLARE_FINAL_TYPE(GmsRankList, gms_rank_list, GMS, RANK_LIST, AdwBin)

void gms_rank_list_update(GmsRankList *self, GmsAnalysis *analysis);
