#pragma once

#include "report/document.h"

/* What `gmonscope-cli advise` prints, from a GPtrArray of GmsFinding. */
void gms_findings_print(const GmsTally *tally, const GPtrArray *findings,
                        const GmsDocument *document);
void gms_findings_write(const GmsTally *tally, const GPtrArray *findings, const GPtrArray *notices,
                        const GmsDocument *document);
