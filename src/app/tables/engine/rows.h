#pragma once

#include "model/analysis/analysis.h"
#include "model/diff/line-diff.h"

/* What a table lists of one analysis. Made in a thread, and then immutable. */

/* What only the rows of a tree have. */
typedef struct {
    guint64 key;   /* the same for the same path of names, in any analysis */
    guint32 level; /* of indentation */
    guint has_children : 1, starts_open : 1, is_inlined : 1;
} GmsBranching;

/* A number that is unknown, or that does not apply, is NAN. */
typedef struct {
    guint32 function; /* GMS_NONE if only the baseline's build has it */
    guint32 caller;
    guint32 holder; /* the row that this one stays under, which comes before it; or GMS_NONE */
    guint32 module; /* of a file or library */
    GmsPlace place; /* a line of 0 stands for the whole file */
    const char *name, *whole_name; /* shown in place of the function's */
    double self, total;
    GmsRange self_range, total_range;
    gboolean inferred; /* a call that was found in the code */
    double calls, before_calls;
    gboolean new_arc, vanished_arc; /* only one side of a comparison took it */
    gboolean is_deleted;            /* its place is a line that only the baseline's text has */
    guint32 rank;                   /* its index in the profile, for a row that stands for one */
    gboolean is_shown;              /* that rank is shown alone */
    const double *values;           /* for columns that have no function for their number */
    const GmsChange *change;
    GmsBranching branching;
    const GmsDiffRow *diff;
} GmsRow;

typedef struct _GmsTableKind GmsTableKind;

typedef struct {
    const GmsTableKind *kind;
    GmsAnalysis *analysis;
    guint32 subject; /* as given to gms_table_set_subject() */
    gboolean option; /* the kind's one option */

    GArray *rows;   /* of GmsRow, in the order that breaks ties */
    double hottest; /* the seconds of a full bar */
    gboolean nested;
    const char *empty_hint; /* translated; it takes the place of the kind's, unless it is NULL */
    GmsLineDiff *line_diff; /* these two own the changes that the rows point to */
    GmsChange *changes;
    GPtrArray *values; /* owns those of the rows */
} GmsRows;

GmsRows *gms_rows_new(const GmsTableKind *kind, GmsAnalysis *analysis, guint32 subject,
                      gboolean option);
GmsRows *gms_rows_ref(GmsRows *rows);
void gms_rows_unref(GmsRows *rows);

/* Appends a row in which nothing is known. It is valid until the next is added. */
GmsRow *gms_rows_add(GmsRows *rows);
/* The same with a name, which must outlive the rows, and a copy of count values. */
GmsRow *gms_rows_add_values(GmsRows *rows, const char *name, const double *values, guint count);

static inline const GmsRow *gms_rows_at(const GmsRows *rows, guint32 index)
{
    return &g_array_index(rows->rows, GmsRow, index);
}

static inline const GmsProfile *gms_rows_profile(const GmsRows *rows)
{
    return rows->analysis->scope->profile;
}

/* Some rows, in the order shown. */
typedef struct {
    GmsRows *rows;
    guint32 count;
    guint32 indices[];
} GmsOrder;

static inline const GmsRow *gms_order_at(const GmsOrder *order, guint32 position)
{
    return gms_rows_at(order->rows, order->indices[position]);
}

/* With room for some indices, and none yet. */
GmsOrder *gms_order_new(GmsRows *rows, guint32 room);
void gms_order_free(GmsOrder *order);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsRows, gms_rows_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsOrder, gms_order_free)
