#pragma once

#include "model/diff/diff.h"
#include "report/document.h"

/* What `gmonscope-cli diff` prints. */
void gms_comparison_print(const GmsDiff *diff, const GmsDocument *document);
void gms_comparison_write(const GmsDiff *diff, const GPtrArray *notices,
                          const GmsDocument *document);
