#pragma once

#include "model/analysis/analysis.h"
#include "model/diff/diff.h"
#include "model/job/executions.h"

/* A text with times beside its rows: a source file, or a function's instructions. It is made in a
 * thread, and then immutable. A number that is not known is NAN. */

/* Where a row's time goes on: into a call, or into code that was inlined there. */
typedef struct {
    guint32 function;    /* the callee, or the function that holds the inlined code */
    const char *inlined; /* NULL for a call */
    GmsPlace place;      /* the inlined code's hottest line */
    double calls, cost;
    GmsRange range; /* of a call's cost */
} GmsLead;

typedef struct {
    guint32 row;    /* in the text, from 0 */
    guint32 number; /* for the margin, or 0 */
    GmsPlace place;
    guint32 function;
    double self_samples, self_cost, inlined_cost, called_cost;
    GmsRange self_range, inlined_range, called_range;
    double mpi_seconds; /* elapsed in the MPI calls made here, whatever the metric */
    GmsExecutions executions;
    gboolean compared;
    GmsChange change;
    const GmsLoop *loop;   /* the hottest that starts on this row, or NULL */
    GArray *library_costs; /* of GmsLibraryCost: what self_cost was spent in; or NULL */
    GArray *leads;         /* of GmsLead, by time; or NULL */
} GmsNote;

/* Two rows that the margin joins: the ends of a loop, or a jump and its target. */
typedef struct {
    guint32 from, to;
    const GmsLoop *loop; /* NULL for a jump */
    guint lane;          /* 0 is next to the text */
} GmsLink;

typedef enum { GMS_SPAN_DIM, GMS_SPAN_STRONG, GMS_SPAN_SOURCE, GMS_N_SPAN_STYLES } GmsTextSpanStyle;

typedef struct {
    guint32 row, start, length; /* in characters */
    GmsTextSpanStyle style;
} GmsTextSpan;

typedef enum { GMS_ROW_KEPT, GMS_ROW_EDITED, GMS_ROW_BLANK } GmsRowState;

/* A row of a page that stands beside the other side's. */
typedef struct {
    guint32 line; /* 0 for a blank row, opposite a line that only the other side has */
    GmsRowState state;
} GmsAlignedRow;

/* How the text that the baseline was built from differs. */
typedef enum { GMS_EDIT_NONE, GMS_EDIT_KNOWN, GMS_EDIT_TEXT_GONE } GmsEdit;

typedef struct _GmsCodePage GmsCodePage;

struct _GmsCodePage {
    GmsAnalysis *analysis;
    const GmsTally *tally; /* the analysis's, or its baseline's */
    GString *text;
    guint32 n_rows;
    guint32 n_numbered; /* the first rows, which are the lines of file */
    GArray *notes;      /* of GmsNote, by row */
    GArray *spans;      /* of GmsTextSpan, by row */
    GArray *links;      /* of GmsLink */
    guint n_lanes;
    double hottest_cost;

    const char *file; /* interned; NULL for instructions */
    char *problem;    /* why there is no source text, or no instructions; else NULL */
    gboolean newer_than_program;
    GmsEdit edit;
    gboolean compared; /* the notes have changes */

    /* These are NULL unless the sides are shown side by side. */
    GArray *aligned;     /* of GmsAlignedRow, in place of the numbered rows */
    GmsCodePage *before; /* until the view of that side takes it */
};

GmsCodePage *gms_page_new(GmsAnalysis *analysis, const GmsTally *tally);
void gms_page_free(GmsCodePage *page);

/* Appends a row, cut short if it is absurdly long, and returns its index. */
guint32 gms_page_add_row(GmsCodePage *page, const char *text, gsize length);
/* Styles a part of the last row. */
void gms_page_add_span(GmsCodePage *page, guint32 start, guint32 length, GmsTextSpanStyle style);
/* Gives the links their lanes, and drops those that get none. The shortest lie innermost. */
void gms_page_arrange_links(GmsCodePage *page);
/* A note with no time, for the page to take. */
GmsNote gms_note_at(GmsPlace place);
void gms_note_add_lead(GmsNote *note, GmsLead lead);

static inline const GmsNote *gms_page_note(const GmsCodePage *page, guint index)
{
    return &g_array_index(page->notes, GmsNote, index);
}

/* The line of file on a row, or 0; and whether it was edited. */
GmsAlignedRow gms_page_describe_row(const GmsCodePage *page, guint32 row);
/* NULL if the row has none. */
const GmsNote *gms_page_find_note(const GmsCodePage *page, guint32 row);
/* The hottest row of place, or GMS_NONE. */
guint32 gms_page_find_place(const GmsCodePage *page, GmsPlace place);
guint32 gms_page_find_hottest(const GmsCodePage *page);
/* The nearest hot row after or before row, going round at the ends; GMS_NONE if there is none. */
guint32 gms_page_step(const GmsCodePage *page, guint32 row, int direction);

/* A few lines of plain text for a tooltip or a screen reader; empty if nothing is known. */
char *gms_note_explain(const GmsCodePage *page, const GmsNote *note);
char *gms_lead_name(const GmsCodePage *page, const GmsLead *lead);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsCodePage, gms_page_free)
