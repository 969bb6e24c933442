#pragma once

#include "model/analysis/analysis.h"

/* A few words on which ranks are shown, and against what: "Rank 5 vs. the others". */
char *gms_choice_label(const GmsAnalysis *analysis);
