#pragma once

#include "model/ranks/spread.h"
#include "report/document.h"

/* What `gmonscope-cli ranks` prints. */

typedef enum {
    GMS_BALANCE_RANKS = 1 << 0,
    GMS_BALANCE_GROUPS = 1 << 1,
    GMS_BALANCE_FUNCTIONS = 1 << 2,
    GMS_BALANCE_MPI = 1 << 3,
    GMS_BALANCE_METRICS = 1 << 4,
    GMS_BALANCE_COUNTERS = 1 << 5,
    GMS_BALANCE_MPI_SITES = 1 << 6,
} GmsBalanceSection;

typedef struct {
    const GmsTally *tally; /* a sum */
    const GmsSpread *spread;
    const GPtrArray *notices;
    guint sections;   /* just one for CSV */
    gboolean by_rank; /* rather than slowest first */
} GmsBalance;

void gms_balance_print(const GmsBalance *balance, const GmsDocument *document);
void gms_balance_write(const GmsBalance *balance, const GmsDocument *document);

/* The GmsSpreadRanks to list: the slowest that --top allows. Text has every outlier too, unless
 * --top is given. */
GPtrArray *gms_balance_choose_ranks(const GmsBalance *balance, const GmsDocument *document);
