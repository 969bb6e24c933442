#pragma once

#include "graph/prune/filter.h"

/* Filters, with undo and redo. */
typedef struct {
    GPtrArray *steps;
    guint now;
    gconstpointer control; /* that made the latest step */
} GmsFilterHistory;

/* Starts again from filter, which it takes. */
void gms_filter_history_reset(GmsFilterHistory *history, GmsGraphFilter *filter);
/* Puts filter, which it takes, in place of the present step. */
void gms_filter_history_replace(GmsFilterHistory *history, GmsGraphFilter *filter);
void gms_filter_history_clear(GmsFilterHistory *history);
const GmsGraphFilter *gms_filter_history_get(const GmsFilterHistory *history);

/* Copies filter. Changes in a row by one control, unless that is NULL, make one step. */
void gms_filter_history_push(GmsFilterHistory *history, const GmsGraphFilter *filter,
                             gconstpointer control);
/* steps is negative to undo. */
gboolean gms_filter_history_can_go(const GmsFilterHistory *history, int steps);
void gms_filter_history_go(GmsFilterHistory *history, int steps);
void gms_filter_history_move(GmsFilterHistory *history, const GmsProfile *from,
                             const GmsProfile *to);
