#pragma once

#include "program/dwarf/file.h"
#include "program/dwarf/ranges.h"
#include "program/names/languages.h"

/* The attributes of debugging information entries. */

/* What it takes to read the addresses of a unit's entries. libdwarf's own way differs between
 * versions, and in the older does not work for split units. */
typedef struct {
    guint version, address_size, offset_size;
    guint64 base_address;
    GmsCursor addresses;  /* the unit's part of .debug_addr */
    GmsCursor ranges;     /* what offsets of range lists count from */
    guint64 ranges_index; /* where in ranges the unit's table of such offsets is */
    guint64 budget;       /* of ranges, since damaged entries can all name one long list */
} GmsAddressing;

/* What the header of a unit says. */
typedef struct {
    Dwarf_Half version, address_size, offset_size, type;
    Dwarf_Off abbreviations;
    Dwarf_Sig8 id;
    Dwarf_Unsigned start, end; /* of the unit in its section */
} GmsUnitHeader;

/* The entry of the instance's next unit, passing over those whose entry is unreadable. After the
 * last it gives NULL, and starts again. It also gives NULL at a damaged header. */
Dwarf_Die gms_entry_next_unit(Dwarf_Debug instance, GmsUnitHeader *header);
/* The first offset from this one on at which a unit seems to start, or else the section's size. */
guint64 gms_entry_search_for_unit(GmsDwarfFile *file, guint64 offset);
void gms_entry_free(Dwarf_Die entry);
guint gms_entry_tag(Dwarf_Die entry);
guint64 gms_entry_offset(Dwarf_Die entry);
/* NULL if there is none at offset. */
Dwarf_Die gms_entry_at(Dwarf_Debug instance, guint64 offset);

/* A constant, an index, or an offset in some section; else fallback. */
guint64 gms_entry_number(Dwarf_Die entry, guint attribute, guint64 fallback);
/* A reference for gms_dwarf_file_follow(), or 0. */
guint64 gms_entry_reference(GmsDwarfFile *file, Dwarf_Die entry, guint attribute);
/* NULL without. */
const char *gms_entry_text(GmsDwarfFile *file, Dwarf_Die entry, guint attribute);
gboolean gms_entry_address(Dwarf_Die entry, guint attribute, const GmsAddressing *addressing,
                           guint64 *address);
/* Appends the entry's code to spans. Returns whether it says where that is. */
gboolean gms_entry_add_spans(Dwarf_Die entry, GmsAddressing *addressing, guint32 id, GArray *spans);
/* The name of the function that the referenced entry stands for, interned and safe to show. */
const char *gms_entry_function_name(GmsDwarfFile *file, guint64 reference, GmsLanguage language);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Dwarf_Die, gms_entry_free, NULL)
