/* Reads the index of a .dwp file, on which libdwarf 20210528 crashes when it is for DWARF 4. */

#include "program/dwarf/package.h"

enum { COLUMN_INFO = 1, COLUMN_ABBREV = 3, COLUMN_STR_OFFSETS = 6, COLUMN_RNGLISTS = 8 };

/* More than any version has. */
#define MAX_COLUMNS 16

static guint64 read_cell(GmsCursor table, guint64 index, guint size)
{
    gms_cursor_take(&table, index * size);
    return gms_cursor_uint(&table, size);
}

/* Rows count from 1, and 0 is none. */
static guint64 find_row(GmsCursor *index, guint64 n_slots, guint64 id)
{
    GmsCursor ids = gms_cursor_split(index, 8 * n_slots);
    GmsCursor rows = gms_cursor_split(index, 4 * n_slots);

    for (guint64 tries = 0, slot = id; tries < n_slots; tries++, slot += id >> 32 | 1) {
        guint64 row = read_cell(rows, slot % n_slots, 4);
        if (row == 0 || read_cell(ids, slot % n_slots, 8) == id)
            return row;
    }
    return 0;
}

static GmsDwarfSection get_section(guint64 column)
{
    switch (column) {
    case COLUMN_INFO:
        return GMS_DWARF_INFO;
    case COLUMN_ABBREV:
        return GMS_DWARF_ABBREV;
    case COLUMN_STR_OFFSETS:
        return GMS_DWARF_STR_OFFSETS;
    case COLUMN_RNGLISTS: /* macros before DWARF 5, which has no use for this section */
        return GMS_DWARF_RNGLISTS;
    default:
        return GMS_DWARF_SECTIONS;
    }
}

GmsDwarfFile *gms_package_find(GmsDwarfFile *package, const Dwarf_Sig8 *id)
{
    GmsCursor index = gms_cursor_from(gms_dwarf_file_read(package, GMS_DWARF_CU_INDEX), 4);
    guint64 n_columns = gms_cursor_uint(&index, 4);
    guint64 n_rows = gms_cursor_uint(&index, 4);
    guint64 n_slots = gms_cursor_uint(&index, 4);
    guint64 row = find_row(&index, n_slots, gms_read_u64((const guint8 *)id, index.big_endian));
    GmsCursor parts[GMS_DWARF_SECTIONS] = {0};

    if (row == 0 || row > n_rows || n_columns > MAX_COLUMNS)
        return NULL;
    GmsCursor columns = gms_cursor_split(&index, 4 * n_columns);
    GmsCursor offsets = gms_cursor_split(&index, 4 * n_columns * n_rows);

    parts[GMS_DWARF_STR] = gms_dwarf_file_read(package, GMS_DWARF_STR);
    for (guint i = 0; i < n_columns; i++) {
        GmsDwarfSection section = get_section(read_cell(columns, i, 4));
        guint64 cell = (row - 1) * n_columns + i;
        if (section == GMS_DWARF_SECTIONS)
            continue;
        GmsCursor rest =
            gms_cursor_from(gms_dwarf_file_read(package, section), read_cell(offsets, cell, 4));
        parts[section] = gms_cursor_split(&rest, read_cell(index, cell, 4));
    }
    return gms_dwarf_file_new_part(package, parts);
}
