#pragma once

#include <adwaita.h>

#include "model/analysis/analysis.h"

/* The groups of like ranks and the outliers, as rows that activate "ranks.show-group" and
 * "ranks.choose". */
#define GMS_TYPE_GROUPS_PAGE (gms_groups_page_get_type())
G_DECLARE_FINAL_TYPE(GmsGroupsPage, gms_groups_page, GMS, GROUPS_PAGE, AdwBin)

/* The analysis must have a spread. */
void gms_groups_page_update(GmsGroupsPage *self, const GmsAnalysis *analysis);
