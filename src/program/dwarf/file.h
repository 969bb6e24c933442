#pragma once

/* Only releases with a pkg-config file put their headers on the path. */
#if __has_include(<libdwarf.h>)
#include <dwarf.h>
#include <libdwarf.h>
#else
#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>
#endif

#include "program/debug-faults.h"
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
/* A file with only this .eh_frame, whose bytes must outlive it. */
GmsDwarfFile *gms_dwarf_file_new_frames(const GmsObject *object, const guint8 *bytes, gsize size,
                                        guint64 address);
/* libdwarf reaches no unit that follows a damaged one. A tail shows it the same file from the unit
 * at offset on. file owns it. Tails must be added in order, and before other threads use file. */
GmsDwarfFile *gms_dwarf_file_add_tail(GmsDwarfFile *file, guint64 offset);
/* Takes supplement, which holds what dwz found to be shared with other programs. */
void gms_dwarf_file_set_supplement(GmsDwarfFile *file, GmsDwarfFile *supplement);
GmsDwarfFile *gms_dwarf_file_get_supplement(const GmsDwarfFile *file);
void gms_dwarf_file_free(GmsDwarfFile *file);
const char *gms_dwarf_file_get_path(const GmsDwarfFile *file);
gboolean gms_dwarf_file_has(const GmsDwarfFile *file, GmsDwarfSection section);
/* Over nothing if the section is absent or damaged. */
GmsCursor gms_dwarf_file_read(GmsDwarfFile *file, GmsDwarfSection which);

/* Of the sections that were read so far, and of those that are too large to be. */
GmsDebugFaults gms_dwarf_file_get_faults(GmsDwarfFile *file);

/* A reference to an entry is its offset in the file or tail that refers to it, or has one of these
 * bits. */
#define GMS_REFERENCE_IN_WHOLE_FILE (G_GUINT64_CONSTANT(1) << 62)
#define GMS_REFERENCE_IN_SUPPLEMENT (G_GUINT64_CONSTANT(1) << 63)

/* Turns reference into an offset in the file that it returns, which is NULL if that is missing. */
GmsDwarfFile *gms_dwarf_file_follow(GmsDwarfFile *from, guint64 *reference);

/* An instance frees its errors when it ends. 20210528 can crash if given NULL instead. */
#define GMS_DWARF_IGNORE_ERROR (&(Dwarf_Error){NULL})

/* libdwarf is not thread-safe, so a thread borrows an instance of its own. NULL if libdwarf refuses
 * the file. Its strings last as long as file. */
Dwarf_Debug gms_dwarf_file_borrow(GmsDwarfFile *file);
void gms_dwarf_file_return(GmsDwarfFile *file, Dwarf_Debug instance);
