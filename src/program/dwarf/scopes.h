#pragma once

#include "program/dwarf/entry.h"

/* A function's code in one unit: either its own, or inlined into another. */
typedef struct {
    guint64 origin; /* a reference to the entry that names it */
    guint32 caller; /* the scope that it is inlined into, or GMS_NONE */
    guint32 call_file, call_line;
} GmsInlineScope;

typedef struct {
    GArray *scopes;
    GArray *spans; /* sorted and disjoint; each has the id of its innermost scope */
} GmsInlineScopes;

/* Reads the entries under a unit's. code holds the unit's spans, to tell what was discarded. */
void gms_inline_scopes_read(GmsInlineScopes *scopes, GmsDwarfFile *file, guint64 unit_offset,
                            GmsAddressing addressing, const GArray *code);
void gms_inline_scopes_clear(GmsInlineScopes *scopes);
/* Whether the abbreviations that start at the cursor could describe an inlined call. */
gboolean gms_inline_scopes_may_be_inlined(GmsCursor abbreviations);
