#pragma once

#include "report/document.h"

/* The list of a tally's OpenMP teams, the most uneven first. */

void gms_teams_print(const GmsTally *tally, const GmsDocument *document);
void gms_teams_write(const GmsTally *tally, const GmsDocument *document, GmsRecords *records);
