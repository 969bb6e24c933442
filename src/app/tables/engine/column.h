#pragma once

#include "app/tables/engine/rows.h"

/* What a column is, and the texts that it makes of a row. */

typedef enum {
    GMS_COLUMN_NAME,
    GMS_COLUMN_PLACE,
    GMS_COLUMN_HEAT, /* seconds, shown as a share of all beside a bar */
    GMS_COLUMN_SECONDS,
    GMS_COLUMN_DURATION,
    GMS_COLUMN_PERCENT,
    GMS_COLUMN_COUNT,
    GMS_COLUMN_RANK,
    /* In these, the largest in either direction sorts first. */
    GMS_COLUMN_SECONDS_CHANGE, /* beside a bar */
    GMS_COLUMN_PERCENT_CHANGE,
    GMS_COLUMN_COUNT_CHANGE,
} GmsColumnType;

typedef enum {
    GMS_NEEDS_NOTHING,
    GMS_NEEDS_LINES,
    GMS_NEEDS_RANKS,
    GMS_NEEDS_BASELINE,
    GMS_NEEDS_COUNTS,
    GMS_NEEDS_LIBRARIES,
    GMS_N_NEEDS,
} GmsColumnNeeds;

/* When a column is shown unasked. */
typedef enum {
    GMS_SHOWN_NEVER,
    GMS_SHOWN_ALONE = 1 << 0,
    GMS_SHOWN_COMPARING = 1 << 1,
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
    /* Any thread may call these. Names and places have a label, and all others a number. */
    double (*number)(const GmsRows *rows, const GmsRow *row);
    GmsLabel (*label)(const GmsRows *rows, const GmsRow *row);
    GmsColumnNeeds needs;
    GmsColumnShown shown;
    guint spare;     /* where room is short, the highest goes first; 0 stays */
    gboolean badged; /* it carries the row's badge, and cannot be hidden */
    gboolean dim;
    const char *title_between_ranks; /* for a title that speaks of time passing; else NULL */
} GmsColumn;

const char *gms_column_title(const GmsColumn *column, const GmsAnalysis *analysis);
/* A column's number, or 0 for a change within the noise. Cells are sorted and dimmed by it. */
double gms_column_denoise(const GmsColumn *column, const GmsRows *rows, const GmsRow *row);
/* The text of a cell. whole asks for the whole name or path. */
char *gms_column_format(const GmsColumn *column, const GmsRows *rows, const GmsRow *row,
                        gboolean whole);
/* A cell's tooltip, as markup; NULL if there is nothing to add. */
char *gms_column_explain(const GmsColumn *column, const GmsRows *rows, const GmsRow *row);
/* "inlined", "new", "vanished", "cycle 1" or "". */
GmsShortText gms_row_badge(const GmsRows *rows, const GmsRow *row);
