#pragma once

/* Only releases with a pkg-config file put their headers on the path. */
#if __has_include(<libdwarf.h>)
#include <dwarf.h>
#include <libdwarf.h>
#else
#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>
#endif

#include "program/object.h"

/* The DWARF sections of one file, inflated when first needed, and libdwarf's view of them.
 * Any thread may use it. */
typedef struct _GmsDwarfFile GmsDwarfFile;

typedef enum {
    GMS_DWARF_INFO,
    GMS_DWARF_ABBREV,
    GMS_DWARF_STR,
    GMS_DWARF_LINE_STR,
    GMS_DWARF_STR_OFFSETS,
    GMS_DWARF_ADDR,
    GMS_DWARF_FRAME,
    GMS_DWARF_EH_FRAME,
    GMS_DWARF_RANGES,
    GMS_DWARF_RNGLISTS,
    GMS_DWARF_LINE,
    GMS_DWARF_CU_INDEX,
    GMS_DWARF_SECTIONS,
} GmsDwarfSection;

/* is_split is for a .dwo or .dwp file. object must outlive the result. */
GmsDwarfFile *gms_dwarf_file_new(const GmsObject *object, gboolean is_split);
/* A split unit's own parts of the sections of a package, which must outlive the result. */
GmsDwarfFile *gms_dwarf_file_new_part(GmsDwarfFile *package,
                                      const GmsCursor parts[GMS_DWARF_SECTIONS]);
void gms_dwarf_file_free(GmsDwarfFile *file);
const char *gms_dwarf_file_get_path(const GmsDwarfFile *file);
gboolean gms_dwarf_file_has(const GmsDwarfFile *file, GmsDwarfSection section);
/* Over nothing if the section is absent or damaged. */
GmsCursor gms_dwarf_file_read(GmsDwarfFile *file, GmsDwarfSection which);

/* An instance frees its errors when it ends. 20210528 can crash if given NULL instead. */
#define GMS_DWARF_IGNORE_ERROR (&(Dwarf_Error){NULL})

/* libdwarf is not thread-safe, so a thread borrows an instance of its own. NULL if libdwarf refuses
 * the file. Its strings last as long as file. */
Dwarf_Debug gms_dwarf_file_borrow(GmsDwarfFile *file);
void gms_dwarf_file_return(GmsDwarfFile *file, Dwarf_Debug instance);
