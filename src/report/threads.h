#pragma once

#include "model/threads/groups.h"
#include "report/document.h"

/* The lists of a tally's threads and processes, costliest first. They are empty for a profile that
 * does not tell its threads apart. */

/* How many have a notable part of the busiest one's cost. */
guint gms_threads_count_busy(const GmsTally *tally);
guint gms_processes_count_busy(const GmsTally *tally);

void gms_threads_print(const GmsTally *tally, GmsMerge merge, const GmsDocument *document);
void gms_processes_print(const GmsTally *tally, const GmsDocument *document);
void gms_threads_write(const GmsTally *tally, GmsMerge merge, const GmsDocument *document,
                       GmsRecords *records);
void gms_processes_write(const GmsTally *tally, const GmsDocument *document, GmsRecords *records);
