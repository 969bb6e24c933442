#include "program/dwarf/entry.h"

#include "base/text.h"
#include "program/names.h"
#include "program/names/fortran.h"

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
    Dwarf_Unsigned length = 0, type_offset;
    Dwarf_Half extension_size, form;
    Dwarf_Die entry = NULL;

    *header = (GmsUnitHeader){0};
    while (!entry) {
        if (!instance || dwarf_next_cu_header_d(instance, TRUE, &length, &header->version,
                                                &header->abbreviations, &header->address_size,
                                                &header->offset_size, &extension_size, &header->id,
                                                &type_offset, &header->end, &header->type,
                                                GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
            return NULL;
        if (dwarf_siblingof_b(instance, NULL, TRUE, &entry, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
            entry = NULL;
    }
    header->start = header->end - length - (header->offset_size == 8 ? 12 : 4);
    g_auto(Dwarf_Attribute) old_id = find_attribute(entry, DW_AT_GNU_dwo_id, &form);
    if (form == DW_FORM_data8)
        dwarf_formsig8_const(old_id, &header->id, GMS_DWARF_IGNORE_ERROR);
    return entry;
}

static gboolean looks_like_unit(GmsCursor bytes, guint64 abbreviations_size)
{
    guint64 length = gms_cursor_uint(&bytes, 4);
    guint offset_size = length == G_MAXUINT32 ? 8 : 4;
    GmsCursor unit =
        gms_cursor_split(&bytes, offset_size == 8 ? gms_cursor_uint(&bytes, 8) : length);
    guint version = gms_cursor_uint(&unit, 2), type = DW_UT_compile, address_size = 0;

    if (version == 5) {
        type = gms_cursor_uint(&unit, 1);
        address_size = gms_cursor_uint(&unit, 1);
    }
    guint64 abbreviations = gms_cursor_uint(&unit, offset_size);
    if (version >= 2 && version <= 4)
        address_size = gms_cursor_uint(&unit, 1);
    return (address_size == 4 || address_size == 8) && type >= DW_UT_compile &&
           type <= DW_UT_split_type && abbreviations < abbreviations_size &&
           gms_cursor_left(&unit) > 0;
}

guint64 gms_entry_search_for_unit(GmsDwarfFile *file, guint64 offset)
{
    GmsCursor units = gms_dwarf_file_read(file, GMS_DWARF_INFO);
    GmsCursor abbreviations = gms_dwarf_file_read(file, GMS_DWARF_ABBREV);

    for (; offset < gms_cursor_left(&units); offset++)
        if (looks_like_unit(gms_cursor_from(units, offset), gms_cursor_left(&abbreviations)))
            return offset;
    return gms_cursor_left(&units);
}

static gboolean read_number(Dwarf_Attribute attribute, guint form, guint64 *number)
{
    Dwarf_Unsigned value = 0;
    Dwarf_Signed signed_value = 0;
    int result = DW_DLV_NO_ENTRY;

    switch (form) {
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

/* The attribute's bytes as a number, for the forms that only some releases of libdwarf read. */
static guint64 read_raw(GmsDwarfFile *file, Dwarf_Die entry, Dwarf_Attribute attribute, guint form)
{
    Dwarf_Half version, size = form == DW_FORM_ref_sup8 ? 8 : 4;
    Dwarf_Off offset;

    if (form != DW_FORM_ref_sup4 && form != DW_FORM_ref_sup8)
        dwarf_get_version_of_die(entry, &version, &size);
    if (dwarf_attr_offset(entry, attribute, &offset, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return 0;
    GmsCursor bytes = gms_cursor_from(gms_dwarf_file_read(file, GMS_DWARF_INFO), offset);
    return gms_cursor_uint(&bytes, size);
}

guint64 gms_entry_reference(GmsDwarfFile *file, Dwarf_Die entry, guint attribute)
{
    Dwarf_Half form;
    g_auto(Dwarf_Attribute) found = find_attribute(entry, attribute, &form);
    Dwarf_Off offset;

    if (form == DW_FORM_GNU_ref_alt || form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8)
        return read_raw(file, entry, found, form) | GMS_REFERENCE_IN_SUPPLEMENT;
    if (form < DW_FORM_ref_addr || form > DW_FORM_ref_udata ||
        dwarf_global_formref(found, &offset, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return 0;
    return form == DW_FORM_ref_addr ? offset | GMS_REFERENCE_IN_WHOLE_FILE : offset;
}

const char *gms_entry_text(GmsDwarfFile *file, Dwarf_Die entry, guint attribute)
{
    Dwarf_Half form;
    g_auto(Dwarf_Attribute) found = find_attribute(entry, attribute, &form);
    GmsDwarfFile *supplement = gms_dwarf_file_get_supplement(file);
    char *text;

    if (form == DW_FORM_GNU_strp_alt || form == DW_FORM_strp_sup)
        return supplement ? gms_cursor_string_at(gms_dwarf_file_read(supplement, GMS_DWARF_STR),
                                                 read_raw(file, entry, found, form))
                          : NULL;
    return found && dwarf_formstring(found, &text, GMS_DWARF_IGNORE_ERROR) == DW_DLV_OK ? text
                                                                                        : NULL;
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

/* Fills in the names that are still NULL. Returns the reference to the entry that it elaborates. */
static guint64 read_names(GmsDwarfFile *file, Dwarf_Die entry, const char **name,
                          const char **symbol)
{
    guint64 origin = gms_entry_reference(file, entry, DW_AT_abstract_origin);

    *symbol = gms_entry_text(file, entry, DW_AT_linkage_name);
    if (!*symbol)
        *symbol = gms_entry_text(file, entry, DW_AT_MIPS_linkage_name);
    if (!*name)
        *name = gms_entry_text(file, entry, DW_AT_name);
    return origin != 0 ? origin : gms_entry_reference(file, entry, DW_AT_specification);
}

const char *gms_entry_function_name(GmsDwarfFile *file, guint64 reference, GmsLanguage language)
{
    const char *name = NULL, *symbol = NULL;

    for (guint i = 0; i < MAX_REFERENCES && reference != 0 && !symbol; i++) {
        file = gms_dwarf_file_follow(file, &reference);
        if (!file)
            break;
        Dwarf_Debug instance = gms_dwarf_file_borrow(file);
        Dwarf_Die entry = gms_entry_at(instance, reference);
        reference = entry ? read_names(file, entry, &name, &symbol) : 0;
        gms_entry_free(entry);
        gms_dwarf_file_return(file, instance);
    }
    if (symbol && (!name || tells_scope(symbol)))
        name = symbol;
    if (!name || !*name)
        return NULL;
    g_autofree char *shown = language == GMS_LANGUAGE_ADA ? gms_name_demangle_as(name, language)
                                                          : gms_name_demangle(name);
    return gms_text_intern(shown);
}
