#pragma once

#include "model/analysis/analysis.h"

/* What the header bar says. */

/* "8 ranks, 8.77 s sampled" */
char *gms_title_describe(const GmsAnalysis *analysis);
/* "heat", or "heat (saved.gmonscope)", or for two runs "heat (before → after)". */
char *gms_title_name(const GmsScope *scope);
