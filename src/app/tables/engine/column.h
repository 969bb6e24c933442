#pragma once

#include "app/needs.h"
#include "app/tables/engine/rows.h"

/* What a column is, and the texts that it makes of a row. */

typedef enum {
    GMS_COLUMN_NAME,
    GMS_COLUMN_PLACE,
    GMS_COLUMN_HEAT,        /* a cost, shown as a share of all beside a bar */
    GMS_COLUMN_COST,        /* in the unit of the metric shown */
    GMS_COLUMN_COST_BAR,    /* the same beside a bar */
    GMS_COLUMN_SECOND_COST, /* of the second metric, whose name the title gets */
    GMS_COLUMN_SECONDS,
    GMS_COLUMN_BYTES,
    GMS_COLUMN_COUNTER_RATE, /* the one that the column's value is the number of */
    GMS_COLUMN_DURATION,
    GMS_COLUMN_PERCENT,
    GMS_COLUMN_COUNT,
    GMS_COLUMN_RANK,
    /* In these, the largest in either direction sorts first. */
    GMS_COLUMN_COST_CHANGE, /* beside a bar */
    GMS_COLUMN_PERCENT_CHANGE,
    GMS_COLUMN_COUNT_CHANGE,
} GmsColumnType;

/* When a column is shown unasked. */
typedef enum {
    GMS_SHOWN_NEVER,
    GMS_SHOWN_ALONE = 1 << 0,
    GMS_SHOWN_COMPARING = 1 << 1,
    GMS_SHOWN_WITHOUT_CALLS = 1 << 2, /* alone, in the room that columns of calls leave */
    GMS_SHOWN_ALWAYS = GMS_SHOWN_ALONE | GMS_SHOWN_COMPARING,
} GmsColumnShown;

/* A name or a place. The strings outlive the rows; those of a place are not yet safe to show. */
typedef struct {
    const char *text; /* NULL when unknown */
    const char *whole;
    guint32 line;     /* or 0 */
    guint32 function; /* the profile's function of that name, or GMS_NONE */
} GmsLabel;

typedef struct {
    const char *id;    /* in the settings, and with underscores in CSV */
    const char *title; /* the titles and the tooltip are not yet translated */
    const char *tooltip;
    GmsColumnType type;
    /* Any thread may call these. Names and places have a label, and all others a number or,
     * without that, a value. */
    double (*number)(const GmsRows *rows, const GmsRow *row);
    GmsLabel (*label)(const GmsRows *rows, const GmsRow *row);
    GmsNeeds needs;
    GmsColumnShown shown;
    guint spare;     /* where room is short, the highest goes first; 0 stays */
    gboolean badged; /* it carries the row's badge, and cannot be hidden */
    gboolean dim;
    gboolean of_total;               /* its change is that of the row's total time */
    const char *title_between_ranks; /* for a title that speaks of time passing; else NULL */
    const char *measured_title, *measured_tooltip; /* for those that speak of estimates */
    guint value;                                   /* the index of its number in a row's values */
    GmsRange (*range)(const GmsRows *rows, const GmsRow *row); /* of a total that may be a guess */
} GmsColumn;

const char *gms_column_title(const GmsColumn *column, const GmsAnalysis *analysis);
/* NULL if the title says it all. */
const char *gms_column_tooltip(const GmsColumn *column, const GmsAnalysis *analysis);
double gms_column_number(const GmsColumn *column, const GmsRows *rows, const GmsRow *row);
/* The change that a column shows of a row, or NULL. */
const GmsChange *gms_column_get_change(const GmsColumn *column, const GmsRow *row);
/* A column's number, or 0 for a change within the noise. Cells are sorted and dimmed by it. */
double gms_column_denoise(const GmsColumn *column, const GmsRows *rows, const GmsRow *row);
/* The text of a cell. whole asks for the whole name or path. */
char *gms_column_format(const GmsColumn *column, const GmsRows *rows, const GmsRow *row,
                        gboolean whole);
/* A cell's tooltip, as markup; NULL if there is nothing to add. */
char *gms_column_explain(const GmsColumn *column, const GmsRows *rows, const GmsRow *row);
/* "inlined", "new", "vanished", "inferred", "cycle 1" or "". */
GmsShortText gms_row_badge(const GmsRows *rows, const GmsRow *row);
