#pragma once

#include "app/tables/engine/column.h"

/* What several tables show. */

double gms_row_total(const GmsRows *rows, const GmsRow *row);
double gms_row_calls(const GmsRows *rows, const GmsRow *row);
/* The model has 0 for calls that are unknown, and rows have NAN. */
double gms_known_calls(double calls);
GmsRange gms_row_self_range(const GmsRows *rows, const GmsRow *row);
GmsRange gms_row_total_range(const GmsRows *rows, const GmsRow *row);
GmsLabel gms_row_function(const GmsRows *rows, const GmsRow *row);
GmsLabel gms_row_caller(const GmsRows *rows, const GmsRow *row);
GmsLabel gms_row_place(const GmsRows *rows, const GmsRow *row);

extern const GmsColumn gms_column_self_share, gms_column_self;
extern const GmsColumn gms_column_change, gms_column_change_percent;
extern const GmsColumn gms_column_before, gms_column_after;
extern const GmsColumn gms_column_before_share, gms_column_after_share;

/* The self time of a row, alone or against the baseline. */
#define GMS_SELF_COLUMNS                                                                           \
    &gms_column_change, &gms_column_change_percent, &gms_column_before, &gms_column_after,         \
        &gms_column_before_share, &gms_column_after_share, &gms_column_self_share,                 \
        &gms_column_self

extern const GmsColumn gms_column_calls_before, gms_column_calls_change;
extern const GmsColumn gms_column_arc_share, gms_column_arc_cost, gms_column_arc_calls;
