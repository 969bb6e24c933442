#pragma once

#include "model/analysis/analysis.h"

/* What is selected in an analysis: a function, a line or an arc. */

typedef enum {
    GMS_SELECTED_NOTHING,
    GMS_SELECTED_FUNCTION, /* place is from gms_find_hottest_place() */
    GMS_SELECTED_LINE,     /* function is the one that holds it, or GMS_NONE */
    GMS_SELECTED_ARC,      /* function is the callee, and place the line that calls it */
} GmsSelectionKind;

typedef struct {
    GmsSelectionKind kind;
    guint32 function;
    guint32 caller; /* GMS_NONE unless an arc is selected */
    GmsPlace place;
} GmsSelection;

/* These fill in what follows from the part that is given. GMS_NONE selects nothing. */
GmsSelection gms_selection_of_function(const GmsAnalysis *analysis, guint32 function);
GmsSelection gms_selection_of_line(const GmsAnalysis *analysis, GmsPlace place, guint32 function);
GmsSelection gms_selection_of_arc(const GmsAnalysis *analysis, guint32 caller, guint32 callee,
                                  const GmsPlace *place);
/* What a newly opened profile has selected; in a comparison, what changed most. */
GmsSelection gms_selection_of_hottest(const GmsAnalysis *analysis);
/* The like of a selection from old, which may be of another build. */
GmsSelection gms_selection_carry_over(const GmsSelection *selection, const GmsAnalysis *old,
                                      const GmsAnalysis *analysis);
gboolean gms_selection_equal(const GmsSelection *a, const GmsSelection *b);
