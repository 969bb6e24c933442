#include "program/dwarf/entry.h"

#include "base/text.h"
#include "program/fortran.h"
#include "program/names.h"

/* An inlined call leads to its abstract function, and that to a declaration. More is a loop. */
#define MAX_REFERENCES 8

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Dwarf_Attribute, dwarf_dealloc_attribute, NULL)

void gms_entry_free(Dwarf_Die entry)
{
    if (entry)
        dwarf_dealloc_die(entry);
}

guint gms_entry_tag(Dwarf_Die entry)
{
    Dwarf_Half tag = 0;

    dwarf_tag(entry, &tag, GMS_DWARF_IGNORE_ERROR);
    return tag;
}

guint64 gms_entry_offset(Dwarf_Die entry)
{
    Dwarf_Off offset = 0;

    dwarf_dieoffset(entry, &offset, GMS_DWARF_IGNORE_ERROR);
    return offset;
}

Dwarf_Die gms_entry_at(Dwarf_Debug instance, guint64 offset)
{
    Dwarf_Die entry;

    return instance && dwarf_offdie_b(instance, offset, TRUE, &entry, GMS_DWARF_IGNORE_ERROR) ==
                           DW_DLV_OK
               ? entry
               : NULL;
}

static Dwarf_Attribute find_attribute(Dwarf_Die entry, guint name, Dwarf_Half *form)
{
    Dwarf_Attribute attribute;

    *form = 0;
    if (dwarf_attr(entry, name, &attribute, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return NULL;
    dwarf_whatform(attribute, form, GMS_DWARF_IGNORE_ERROR);
    return attribute;
}

Dwarf_Die gms_entry_next_unit(Dwarf_Debug instance, GmsUnitHeader *header)
{
    Dwarf_Unsigned length, type_offset, next;
    Dwarf_Half extension_size, form;
    Dwarf_Die entry = NULL;

    *header = (GmsUnitHeader){0};
    while (!entry) {
        if (!instance ||
            dwarf_next_cu_header_d(instance, TRUE, &length, &header->version,
                                   &header->abbreviations, &header->address_size,
                                   &header->offset_size, &extension_size, &header->id, &type_offset,
                                   &next, &header->type, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
            return NULL;
        if (dwarf_siblingof_b(instance, NULL, TRUE, &entry, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
            entry = NULL;
    }
    g_auto(Dwarf_Attribute) old_id = find_attribute(entry, DW_AT_GNU_dwo_id, &form);
    if (form == DW_FORM_data8)
        dwarf_formsig8_const(old_id, &header->id, GMS_DWARF_IGNORE_ERROR);
    return entry;
}

static gboolean read_number(Dwarf_Attribute attribute, guint form, guint64 *number)
{
    Dwarf_Unsigned value = 0;
    Dwarf_Signed signed_value = 0;
    int result = DW_DLV_NO_ENTRY;

    switch (form) {
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
    case DW_FORM_ref_udata:
    case DW_FORM_ref_addr:
    case DW_FORM_sec_offset:
        result = dwarf_global_formref(attribute, &value, GMS_DWARF_IGNORE_ERROR);
        break;
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
    case DW_FORM_rnglistx:
        result = dwarf_formudata(attribute, &value, GMS_DWARF_IGNORE_ERROR);
        break;
    case DW_FORM_sdata:
    case DW_FORM_implicit_const:
        result = dwarf_formsdata(attribute, &signed_value, GMS_DWARF_IGNORE_ERROR);
        value = signed_value;
        break;
    default:
        break;
    }
    *number = value;
    return result == DW_DLV_OK;
}

guint64 gms_entry_number(Dwarf_Die entry, guint attribute, guint64 fallback)
{
    Dwarf_Half form;
    g_auto(Dwarf_Attribute) found = find_attribute(entry, attribute, &form);
    guint64 number;

    return read_number(found, form, &number) ? number : fallback;
}

const char *gms_entry_text(Dwarf_Die entry, guint attribute)
{
    Dwarf_Half form;
    g_auto(Dwarf_Attribute) found = find_attribute(entry, attribute, &form);
    char *text;

    /* These lie in a file that dwz shares between programs. */
    if (!found || form == DW_FORM_GNU_strp_alt || form == DW_FORM_strp_sup)
        return NULL;
    return dwarf_formstring(found, &text, GMS_DWARF_IGNORE_ERROR) == DW_DLV_OK ? text : NULL;
}

static guint64 look_up_address(const GmsAddressing *addressing, guint64 index)
{
    GmsCursor slot = gms_cursor_from(addressing->addresses, index * addressing->address_size);

    return gms_cursor_uint(&slot, addressing->address_size);
}

gboolean gms_entry_address(Dwarf_Die entry, guint attribute, const GmsAddressing *addressing,
                           guint64 *address)
{
    Dwarf_Half form;
    g_auto(Dwarf_Attribute) found = find_attribute(entry, attribute, &form);
    Dwarf_Unsigned value;

    if (form == DW_FORM_addr &&
        dwarf_formaddr(found, &value, GMS_DWARF_IGNORE_ERROR) == DW_DLV_OK) {
        *address = value;
        return TRUE;
    }
    gboolean is_index = form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
                        (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
    if (!is_index || dwarf_get_debug_addr_index(found, &value, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return FALSE;
    *address = look_up_address(addressing, value);
    return TRUE;
}

typedef struct {
    GmsAddressing *addressing;
    GmsCursor list;
    guint64 base;
} RangeList;

static void set_offsets(const RangeList *ranges, guint64 start, guint64 end, GmsCodeRange *span)
{
    span->start = ranges->base + start;
    span->end = ranges->base + end;
}

/* These return FALSE at the end of the list, and leave span empty where an item has none. */

static gboolean read_old_range(RangeList *ranges, GmsCodeRange *span)
{
    guint size = ranges->addressing->address_size;
    guint64 start = gms_cursor_uint(&ranges->list, size);
    guint64 end = gms_cursor_uint(&ranges->list, size);

    if (start == (size < 8 ? (G_GUINT64_CONSTANT(1) << 8 * size) - 1 : G_MAXUINT64))
        ranges->base = end;
    else
        set_offsets(ranges, start, end, span);
    return start != 0 || end != 0;
}

static gboolean read_range(RangeList *ranges, GmsCodeRange *span)
{
    const GmsAddressing *addressing = ranges->addressing;
    GmsCursor *list = &ranges->list;
    guint kind = gms_cursor_uint(list, 1);
    guint64 start;

    if (kind == DW_RLE_base_address || kind == DW_RLE_start_end || kind == DW_RLE_start_length)
        start = gms_cursor_uint(list, addressing->address_size);
    else if (kind == DW_RLE_base_addressx || kind == DW_RLE_startx_endx ||
             kind == DW_RLE_startx_length)
        start = look_up_address(addressing, gms_cursor_uleb(list));
    else if (kind == DW_RLE_offset_pair)
        start = gms_cursor_uleb(list);
    else
        return FALSE;

    if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx) {
        ranges->base = start;
    } else if (kind == DW_RLE_offset_pair) {
        set_offsets(ranges, start, gms_cursor_uleb(list), span);
    } else {
        span->start = start;
        span->end = kind == DW_RLE_start_end ? gms_cursor_uint(list, addressing->address_size)
                    : kind == DW_RLE_startx_endx
                        ? look_up_address(addressing, gms_cursor_uleb(list))
                        : start + gms_cursor_uleb(list);
    }
    return TRUE;
}

static gboolean add_ranges(Dwarf_Die entry, GmsAddressing *addressing, guint32 id, GArray *spans)
{
    Dwarf_Half form;
    g_auto(Dwarf_Attribute) found = find_attribute(entry, DW_AT_ranges, &form);
    guint64 offset;

    if (!read_number(found, form, &offset))
        return FALSE;
    if (form == DW_FORM_rnglistx) {
        GmsCursor slot = gms_cursor_from(addressing->ranges, addressing->ranges_index +
                                                                 offset * addressing->offset_size);
        offset = addressing->ranges_index + gms_cursor_uint(&slot, addressing->offset_size);
    }

    RangeList ranges = {addressing, gms_cursor_from(addressing->ranges, offset),
                        addressing->base_address};
    for (; addressing->budget > 0; addressing->budget--) {
        GmsCodeRange span = {.id = id};
        if (!(addressing->version >= 5 ? read_range : read_old_range)(&ranges, &span))
            break;
        if (span.start < span.end)
            g_array_append_val(spans, span);
    }
    return TRUE;
}

gboolean gms_entry_add_spans(Dwarf_Die entry, GmsAddressing *addressing, guint32 id, GArray *spans)
{
    GmsCodeRange span = {.id = id};

    if (add_ranges(entry, addressing, id, spans))
        return TRUE;
    if (!gms_entry_address(entry, DW_AT_low_pc, addressing, &span.start))
        return FALSE;
    guint64 size = gms_entry_number(entry, DW_AT_high_pc, G_MAXUINT64);
    if (size != G_MAXUINT64)
        span.end = span.start + size;
    else if (!gms_entry_address(entry, DW_AT_high_pc, addressing, &span.end))
        return FALSE;
    if (span.start < span.end)
        g_array_append_val(spans, span);
    return TRUE;
}

/* A linkage name adds the scope, unless it is merely a C function's other name. */
static gboolean tells_scope(const char *symbol)
{
    g_autofree char *fortran = gms_fortran_demangle(symbol, FALSE);

    return gms_name_is_mangled(symbol) || fortran || strstr(symbol, "_mp_");
}

const char *gms_entry_function_name(Dwarf_Debug instance, guint64 offset, GmsLanguage language)
{
    const char *name = NULL, *symbol = NULL;

    for (guint i = 0; i < MAX_REFERENCES && offset != 0 && !symbol; i++) {
        g_auto(Dwarf_Die) entry = gms_entry_at(instance, offset);
        if (!entry)
            break;
        symbol = gms_entry_text(entry, DW_AT_linkage_name);
        if (!symbol)
            symbol = gms_entry_text(entry, DW_AT_MIPS_linkage_name);
        if (!name)
            name = gms_entry_text(entry, DW_AT_name);
        offset = gms_entry_number(entry, DW_AT_abstract_origin, 0);
        if (offset == 0)
            offset = gms_entry_number(entry, DW_AT_specification, 0);
    }
    if (symbol && (!name || tells_scope(symbol)))
        name = symbol;
    if (!name || !*name)
        return NULL;
    g_autofree char *shown = language == GMS_LANGUAGE_ADA ? gms_name_demangle_as(name, language)
                                                          : gms_name_demangle(name);
    return gms_text_intern(shown);
}
