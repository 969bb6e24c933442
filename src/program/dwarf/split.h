#pragma once

#include "program/dwarf/entry.h"

/* Finds the entries that -gsplit-dwarf leaves in .dwo files, or that dwp packs into one. */
typedef struct _GmsSplitFiles GmsSplitFiles;

/* What the executable keeps of such a unit. */
typedef struct {
    const char *name; /* of the .dwo file; NULL if the unit is not split */
    Dwarf_Sig8 id;
} GmsSkeleton;

typedef struct {
    GmsDwarfFile *file; /* NULL if none was found; the GmsSplitFiles own it */
    guint64 offset;     /* of the unit's entry */
} GmsSplitUnit;

GmsSplitFiles *gms_split_files_new(const GmsObject *program, const GmsProgramOptions *options);
void gms_split_files_free(GmsSplitFiles *files);
/* folder is the one that the unit was compiled in, or NULL. Any thread may ask. */
GmsSplitUnit gms_split_files_find(GmsSplitFiles *files, const GmsSkeleton *skeleton,
                                  const char *folder);
