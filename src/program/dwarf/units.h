#pragma once

#include "program/debug-faults.h"
#include "program/names/languages.h"
#include "program/object.h"

/* A program's DWARF, by compilation unit. Any thread may ask; two that ask of one unit take turns.
 */
typedef struct _GmsUnits GmsUnits;
typedef struct _GmsDwarfUnit GmsDwarfUnit;

typedef struct {
    const char *producer; /* never NULL */
    GmsLanguage language;
} GmsUnitFacts;

/* NULL if source has no line tables, not even ones past the limit. Reads nothing yet. */
GmsUnits *gms_units_new(const GmsObject *program, const GmsObject *source,
                        const GmsProgramOptions *options);
void gms_units_free(GmsUnits *units);
/* The number of the unit that describes address, or GMS_NONE. */
guint32 gms_units_find(GmsUnits *units, guint64 address);
GmsDwarfUnit *gms_units_get(GmsUnits *units, guint32 number);
GmsDebugFaults gms_units_get_faults(GmsUnits *units);
/* Whether a place that was given out lies in this interned file. */
gboolean gms_units_have_named(GmsUnits *units, const char *file);
/* The id of the dwz file that it needs and that was not found, or NULL. */
const char *gms_units_get_missing_supplement(const GmsUnits *units);
void gms_units_list_files(GmsUnits *units, GStrvBuilder *paths);

/* Appends at least one GmsFrame. */
void gms_unit_add_frames(GmsDwarfUnit *unit, guint64 address, GArray *frames);
/* The place of the first of those frames. */
GmsPlace gms_unit_find_place(GmsDwarfUnit *unit, guint64 address);
GmsPlace gms_unit_find_opening(GmsDwarfUnit *unit, guint64 entry);
/* Interned and safe to show, or NULL. */
const char *gms_unit_function_name(GmsDwarfUnit *unit, guint64 address);
GmsUnitFacts gms_unit_get_facts(GmsDwarfUnit *unit);
