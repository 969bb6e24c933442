#include "program/object.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/sort.h"
#include "base/text.h"

#define MAX_BUILD_ID_BYTES 64

gboolean gms_object_fail_cut_short(const char *path, GError **error)
{
    return gms_fail(error, GMS_ERROR_INVALID, path, _("the executable is cut short or damaged"));
}

void gms_object_set_machine(GmsObject *object, const GmsMachine *machines, guint number)
{
    while (machines->number != 0 && machines->number != number)
        machines++;
    object->info.arch = machines->arch;
    object->info.arch_name = machines->name;
}

void gms_object_set_build_id(GmsObject *object, const guint8 *id, gsize size)
{
    char hex[2 * MAX_BUILD_ID_BYTES + 1];

    if (size < 2 || size > MAX_BUILD_ID_BYTES)
        return;
    for (gsize i = 0; i < size; i++)
        g_snprintf(hex + 2 * i, 3, "%02x", id[i]);
    object->info.build_id = g_string_chunk_insert(object->strings, hex);
}

static gboolean read_headers(GmsObject *object, const char *path, GError **error)
{
    const guint8 *magic = gms_object_bytes_at(object, 0, SELFMAG);

    if (magic && memcmp(magic, ELFMAG, SELFMAG) == 0)
        return gms_elf_read_headers(object, path, error);
    if (magic && memcmp(magic, "MZ", 2) == 0)
        return gms_pe_read_headers(object, path, error);
    return gms_fail(error, GMS_ERROR_INVALID, path, _("this is not an ELF or PE executable"));
}

/* Overlays share addresses; the first of them stands for all. */
static void index_code(GmsObject *object)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, object->sections->len);
    guint count = 0;

    for (guint i = 0; i < object->sections->len; i++) {
        const GmsSection *section = gms_object_section(object, i);
        if (section->is_code && section->address + section->size > section->address)
            order[count++] = (GmsKeyed){section->address, i};
    }
    gms_sort_keyed(order, count);
    for (guint i = 0; i < count; i++) {
        const GmsSection *section = gms_object_section(object, order[i].id);
        if (i == 0)
            object->info.code_start = section->address;
        else if (section->address < object->info.code_end)
            continue;
        object->info.code_end = section->address + section->size;
        g_ptr_array_add(object->code, (gpointer)section);
    }
}

GmsObject *gms_object_open(const char *path, gboolean copy, GError **error)
{
    g_autoptr(GBytes) bytes =
        (copy ? gms_file_read : gms_file_map)(path, GMS_MAX_PROGRAM_BYTES, error);

    return bytes ? gms_object_new(bytes, path, error) : NULL;
}

GmsObject *gms_object_new(GBytes *bytes, const char *path, GError **error)
{
    g_autoptr(GmsObject) object = g_new0(GmsObject, 1);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *name = gms_text_file_name(absolute);

    object->bytes = g_bytes_ref(bytes);
    object->strings = g_string_chunk_new(4096);
    object->sections = g_array_new(FALSE, TRUE, sizeof(GmsSection));
    object->code = g_ptr_array_new();
    object->segments = g_array_new(FALSE, FALSE, sizeof(GmsSegment));
    object->info.path = g_string_chunk_insert(object->strings, absolute);
    object->info.name = g_string_chunk_insert(object->strings, name);
    object->info.modified = gms_file_get_modified(path);
    if (!read_headers(object, path, error))
        return NULL;
    index_code(object);
    return g_steal_pointer(&object);
}

void gms_object_free(GmsObject *object)
{
    if (!object)
        return;
    elf_end(object->elf);
    g_ptr_array_unref(object->code);
    g_array_unref(object->segments);
    g_array_unref(object->sections);
    g_string_chunk_free(object->strings);
    g_bytes_unref(object->bytes);
    g_free(object);
}

const GmsSection *gms_object_find_section(const GmsObject *object, const char *name)
{
    for (guint i = 0; i < object->sections->len; i++)
        if (g_str_equal(gms_object_section(object, i)->name, name))
            return gms_object_section(object, i);
    return NULL;
}

const GmsSection *gms_object_code_section(const GmsObject *object, guint64 address)
{
    for (guint low = 0, high = object->code->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const GmsSection *section = object->code->pdata[middle];
        if (address < section->address)
            high = middle;
        else if (address - section->address >= section->size)
            low = middle + 1;
        else
            return section;
    }
    return NULL;
}

const guint8 *gms_object_code_at(const GmsObject *object, guint64 address, guint64 size)
{
    const GmsSection *section = gms_object_code_section(object, address);

    if (!section || !section->data || size > section->size - (address - section->address))
        return NULL;
    return section->data + (address - section->address);
}

const guint8 *gms_object_bytes_at(const GmsObject *object, guint64 offset, guint64 size)
{
    gsize total;
    const guint8 *data = g_bytes_get_data(object->bytes, &total);

    return offset <= total && size <= total - offset ? data + offset : NULL;
}

gboolean gms_object_address_of_offset(const GmsObject *object, guint64 offset, guint64 *address)
{
    for (guint i = 0; i < object->segments->len; i++) {
        const GmsSegment *segment = &g_array_index(object->segments, GmsSegment, i);
        if (offset - segment->offset < segment->size) {
            *address = segment->address + (offset - segment->offset);
            return TRUE;
        }
    }
    return FALSE;
}

guint64 gms_object_resolve(const GmsObject *object, guint64 pointer)
{
    const GmsSection *descriptors = object->descriptors;

    if (descriptors && pointer - descriptors->address < descriptors->size) {
        GmsCursor entry =
            gms_cursor_from(gms_object_cursor(object, descriptors), pointer - descriptors->address);
        return gms_cursor_uint(&entry, 8);
    }
    /* Thumb, MIPS16 and microMIPS functions are known by an odd address. */
    if (object->info.arch == GMS_ARCH_ARM || object->info.arch == GMS_ARCH_MIPS)
        return pointer - pointer % 2;
    return pointer;
}

gboolean gms_object_is_debug_only(const GmsObject *object)
{
    gboolean has_debug = FALSE;

    for (guint i = 0; i < object->sections->len; i++) {
        const GmsSection *section = gms_object_section(object, i);
        if (section->is_code && section->data && section->size > 0)
            return FALSE;
        has_debug |= section->is_code || g_str_has_prefix(section->name, ".debug_") ||
                     g_str_has_prefix(section->name, ".zdebug_");
    }
    return has_debug;
}
