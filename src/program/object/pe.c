/* PE32 and PE32+ with the COFF symbol table that MinGW and Cygwin keep. */

#include <glib/gi18n.h>

#include "base/error.h"
#include "program/object/symbols.h"

#define FILE_HEADER_BYTES 24
#define SECTION_BYTES 40
#define SYMBOL_BYTES 18
#define SHORT_NAME_BYTES 8

#define FILE_IS_LIBRARY 0x2000
#define IMAGE_HAS_DYNAMIC_BASE 0x40
#define SECTION_IS_CODE 0x20000020
#define TYPE_FUNCTION 0x20

enum { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_FILE = 103 };

static const GmsMachine machines[] = {
    {0x14c, GMS_ARCH_X86, "x86"},
    {0x8664, GMS_ARCH_X86_64, "x86-64"},
    {0xaa64, GMS_ARCH_AARCH64, "AArch64"},
    {0, GMS_ARCH_OTHER, "PE"},
};

static guint32 u16(const guint8 *at)
{
    return gms_read_u16(at, FALSE);
}

static guint32 u32(const guint8 *at)
{
    return gms_read_u32(at, FALSE);
}

static guint64 find_file_header(const GmsObject *object)
{
    const guint8 *pointer = gms_object_bytes_at(object, 0x3c, 4);

    return pointer ? u32(pointer) : G_MAXUINT32;
}

/* The symbols, and the strings that follow them. FALSE if the file ends before they do. */
static gboolean find_tables(const GmsObject *object, GmsCursor *symbols, GmsCursor *strings)
{
    const guint8 *header = gms_object_bytes_at(object, find_file_header(object), FILE_HEADER_BYTES);
    guint64 start = u32(header + 12), size = (guint64)u32(header + 16) * SYMBOL_BYTES;
    const guint8 *table = start ? gms_object_bytes_at(object, start, size + 4) : NULL;
    guint32 strings_size = table ? u32(table + size) : 0;
    const guint8 *text = table ? gms_object_bytes_at(object, start + size, strings_size) : NULL;

    *symbols = gms_cursor_new(table, size, FALSE);
    *strings = gms_cursor_new(text, strings_size, FALSE);
    return start == 0 || text;
}

static const char *copy_name(GStringChunk *strings, const guint8 *name, gsize room)
{
    return g_string_chunk_insert_len(strings, (const char *)name,
                                     strnlen((const char *)name, room));
}

static gboolean add_section(GmsObject *object, const guint8 *header, GmsCursor strings)
{
    guint32 size = u32(header + 8), stored = u32(header + 16);
    GmsSection section = {
        .name = copy_name(object->strings, header, SHORT_NAME_BYTES),
        .address = object->info.image_start + u32(header + 12),
        .size = size && stored ? MIN(size, stored) : MAX(size, stored),
        .is_loaded = TRUE,
        .is_code = (u32(header + 36) & SECTION_IS_CODE) != 0,
    };

    if (section.name[0] == '/')
        section.name = gms_cursor_string_at(strings, g_ascii_strtoull(section.name + 1, NULL, 10));
    if (stored > 0 && u32(header + 20) > 0) {
        section.data = gms_object_bytes_at(object, u32(header + 20), section.size);
        if (!section.data)
            return FALSE;
    }
    g_array_append_val(object->sections, section);
    return TRUE;
}

gboolean gms_pe_read_headers(GmsObject *object, const char *path, GError **error)
{
    GmsProgramInfo *info = &object->info;
    guint64 start = find_file_header(object);
    const guint8 *header = gms_object_bytes_at(object, start, FILE_HEADER_BYTES + 72);
    GmsCursor symbols, strings;

    if (!header)
        return gms_object_fail_cut_short(path, error);
    const guint8 *optional = header + FILE_HEADER_BYTES;
    if (memcmp(header, "PE\0", 4) != 0 || (u16(optional) != 0x10b && u16(optional) != 0x20b))
        return gms_fail(error, GMS_ERROR_INVALID, path, _("this is not an ELF or PE executable"));

    gms_object_set_machine(object, machines, u16(header + 4));
    info->is_pe = TRUE;
    info->pointer_size = u16(optional) == 0x20b ? 8 : 4;
    info->image_start =
        gms_read_word(optional + 32 - info->pointer_size, info->pointer_size, FALSE);
    info->entry = info->image_start + u32(optional + 16);
    info->is_library = (u16(header + 22) & FILE_IS_LIBRARY) != 0;
    info->is_relocatable = info->is_library || (u16(optional + 70) & IMAGE_HAS_DYNAMIC_BASE);
    object->is_linked = TRUE;

    guint count = u16(header + 6);
    const guint8 *sections = gms_object_bytes_at(
        object, start + FILE_HEADER_BYTES + u16(header + 20), count * SECTION_BYTES);
    if (!sections || !find_tables(object, &symbols, &strings))
        return gms_object_fail_cut_short(path, error);
    info->has_symbols = gms_cursor_left(&symbols) > 0;

    /* Symbols count sections from 1. */
    g_array_append_vals(object->sections, &(GmsSection){.name = ""}, 1);
    for (guint i = 0; i < count; i++)
        if (!add_section(object, sections + i * SECTION_BYTES, strings))
            return gms_object_fail_cut_short(path, error);
    return TRUE;
}

static const char *read_name(GmsSymbols *symbols, const guint8 *field, gsize room,
                             GmsCursor strings)
{
    return u32(field) == 0 ? gms_symbols_name_at(symbols, strings, u32(field + 4))
                           : copy_name(symbols->strings, field, room);
}

/* A jump through the table of imported addresses. */
static gboolean is_import_stub(const GmsObject *object, const GmsSection *imports, guint64 address)
{
    const guint8 *code = gms_object_code_at(object, address, 6);

    if (!imports || !code || code[0] != 0xff || code[1] != 0x25)
        return FALSE;
    guint64 slot = object->info.pointer_size == 8 ? address + 6 + gms_sign_extend(u32(code + 2), 32)
                                                  : u32(code + 2);
    return slot - imports->address < imports->size;
}

void gms_pe_read_symbols(GmsSymbols *symbols, const GmsObject *table)
{
    const GmsObject *object = symbols->object;
    const GmsSection *imports = gms_object_find_section(object, ".idata");
    GmsCursor records, strings;
    guint32 file = 0;

    find_tables(table, &records, &strings);
    for (const guint8 *record; (record = gms_cursor_take(&records, SYMBOL_BYTES));) {
        const GmsSection *section = gms_object_section(table, u16(record + 12));
        guint storage = record[16], extra_bytes = record[17] * SYMBOL_BYTES;
        const guint8 *extra = gms_cursor_take(&records, extra_bytes);
        gboolean is_function = (u16(record + 14) & 0x30) == TYPE_FUNCTION;

        if (storage == CLASS_FILE && extra && extra_bytes > 0)
            file = gms_symbols_add_file(symbols, read_name(symbols, extra, extra_bytes, strings));
        if (!section || !section->is_code || (storage != CLASS_EXTERNAL && storage != CLASS_STATIC))
            continue;
        GmsSymbol symbol = {section->address + u32(record + 8),
                            read_name(symbols, record, SHORT_NAME_BYTES, strings),
                            .flags = is_function ? 0 : GMS_SYMBOL_LABEL};
        if (!is_function && symbol.name[0] == '.')
            continue;
        if (object->info.arch == GMS_ARCH_X86 && (symbol.name[0] == '_' || symbol.name[0] == '@'))
            symbol.name++;
        if (storage == CLASS_STATIC) {
            symbol.flags |= GMS_SYMBOL_LOCAL;
            symbol.file = file;
        } else if (is_import_stub(object, imports, symbol.address)) {
            symbol.flags |= GMS_SYMBOL_STUB;
        }
        gms_symbols_add(symbols, symbol);
    }
}
