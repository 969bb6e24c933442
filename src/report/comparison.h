#pragma once

#include "model/diff/diff.h"
#include "report/page.h"

/* What `gmonscope-cli diff` prints. */
void gms_comparison_print(const GmsDiff *diff, const GmsPage *page);
void gms_comparison_write(const GmsDiff *diff, const GPtrArray *notices, const GmsPage *page);
