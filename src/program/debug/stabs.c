#include "program/debug/stabs.h"

#include "base/sort.h"
#include "program/debug-files/paths.h"

#define STAB_BYTES 12

enum {
    STAB_HEADER = 0,
    STAB_FUNCTION = 0x24,
    STAB_LINE = 0x44,
    STAB_SOURCE = 0x64,
    STAB_INCLUDED = 0x84
};

struct _GmsStabs {
    GArray *rows; /* GmsKeyed: an address, and the index of its place or GMS_NONE at an end */
    GArray *places;
};

typedef struct {
    GmsStabs *stabs;
    const GmsObject *program;
    GArray *ends;
    const char *folder, *file;
    guint64 function; /* lines count from it; 0 outside one */
    gboolean is_discarded;
} Reader;

static void add_end(Reader *reader, guint64 address)
{
    g_array_append_vals(reader->ends, &(GmsKeyed){address, GMS_NONE}, 1);
}

static void read_source(Reader *reader, const char *name, guint64 value)
{
    if (!*name) {
        add_end(reader, value);
        reader->folder = reader->file = NULL;
    } else if (g_str_has_suffix(name, "/")) {
        reader->folder = name;
    } else {
        reader->file = gms_path_intern(reader->folder, name);
    }
    reader->function = 0;
    reader->is_discarded = FALSE;
}

static void read_function(Reader *reader, const char *name, guint64 value)
{
    /* One without a name holds the size of the one before. */
    if (!*name) {
        if (!reader->is_discarded)
            add_end(reader, reader->function + value);
        return;
    }
    /* The same kind of entry describes constants, whose type letter differs. */
    const char *colon = strchr(name, ':');
    while (colon && colon[1] == ':')
        colon = strchr(colon + 2, ':');
    if (colon && colon[1] != 'F' && colon[1] != 'f')
        return;
    reader->function = gms_object_resolve(reader->program, value);
    reader->is_discarded = !gms_object_code_section(reader->program, reader->function);
}

static void read_line(Reader *reader, guint32 line, guint64 value)
{
    GmsKeyed row = {reader->function + value, reader->stabs->places->len};
    GmsPlace place = {reader->file, line};

    if (reader->is_discarded || !place.file || line == 0)
        return;
    g_array_append_val(reader->stabs->rows, row);
    g_array_append_val(reader->stabs->places, place);
}

gboolean gms_stabs_exist(const GmsObject *source)
{
    const GmsSection *section = gms_object_find_section(source, ".stab");

    return section && section->data && section->size > STAB_BYTES;
}

GmsStabs *gms_stabs_read(const GmsObject *program, const GmsObject *source)
{
    GmsCursor entries = gms_object_cursor(source, gms_object_find_section(source, ".stab"));
    GmsCursor later = gms_object_cursor(source, gms_object_find_section(source, ".stabstr"));
    GmsCursor strings = later;
    GmsStabs *stabs = g_new(GmsStabs, 1);
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(GmsKeyed));
    Reader reader = {.stabs = stabs, .program = program, .ends = ends};

    stabs->rows = g_array_new(FALSE, FALSE, sizeof(GmsKeyed));
    stabs->places = g_array_new(FALSE, FALSE, sizeof(GmsPlace));
    for (const guint8 *entry; (entry = gms_cursor_take(&entries, STAB_BYTES));) {
        guint32 name = gms_read_u32(entry, entries.big_endian), type = entry[4];
        guint32 value = gms_read_u32(entry + 8, entries.big_endian);
        if (type == STAB_HEADER) {
            /* Unless the linker merged them, each unit has its own strings, of this size. */
            strings = later;
            gms_cursor_take(&later, value);
        } else if (type == STAB_SOURCE) {
            read_source(&reader, gms_cursor_string_at(strings, name), value);
        } else if (type == STAB_INCLUDED) {
            reader.file = gms_path_intern(reader.folder, gms_cursor_string_at(strings, name));
        } else if (type == STAB_FUNCTION) {
            read_function(&reader, gms_cursor_string_at(strings, name), value);
        } else if (type == STAB_LINE) {
            read_line(&reader, gms_read_u16(entry + 6, entries.big_endian), value);
        }
    }
    /* In front, so that a function's first line follows the end of the one before. */
    g_array_prepend_vals(stabs->rows, ends->data, ends->len);
    gms_sort_keyed((GmsKeyed *)stabs->rows->data, stabs->rows->len);
    return stabs;
}

void gms_stabs_free(GmsStabs *stabs)
{
    g_array_unref(stabs->rows);
    g_array_unref(stabs->places);
    g_free(stabs);
}

GmsPlace gms_stabs_find(const GmsStabs *stabs, guint64 address, gboolean wants_first)
{
    const GmsKeyed *rows = (const GmsKeyed *)stabs->rows->data;
    guint after = 0;

    for (guint high = stabs->rows->len; after < high;) {
        guint middle = after + (high - after) / 2;
        if (rows[middle].key <= address)
            after = middle + 1;
        else
            high = middle;
    }
    while (wants_first && after > 1 && rows[after - 2].key == address &&
           rows[after - 2].id != GMS_NONE)
        after--;
    if (after == 0 || rows[after - 1].id == GMS_NONE)
        return (GmsPlace){NULL, 0};
    return g_array_index(stabs->places, GmsPlace, rows[after - 1].id);
}
