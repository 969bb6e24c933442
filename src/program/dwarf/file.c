#include "program/dwarf/file.h"

#include <pthread.h>
#include <zlib.h>
#include <zstd.h>

#include "base/limits.h"

/* libdwarf is shown the sections before this one. */
#define FIRST_OWN_SECTION GMS_DWARF_RANGES

typedef enum { STORED = 0, ZLIB = 1, ZSTD = 2 } Packing; /* as in ELF */

typedef struct {
    char name[32];
    GmsCursor packed;
    Packing packing;
    guint64 address, size;
    pthread_mutex_t lock;
    gboolean is_inflated, is_past_limit;
    guint8 *inflated;
} Section;

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Obj_Access_Interface_a Access;
#else
typedef Dwarf_Obj_Access_Interface Access;
#endif

struct _GmsDwarfFile {
    const GmsObject *object;
    Section sections[GMS_DWARF_SECTIONS];
    Access access;
    pthread_mutex_t lock;
    GPtrArray *idle; /* instances of libdwarf */

    GmsDwarfFile *supplement;
    GPtrArray *tails;
    GmsDwarfFile *whole; /* the file that this is a tail of, or itself */
    guint64 start;       /* where a tail's units start in the whole */
};

static void read_packing(const GmsObject *object, const GmsSection *stored, Section *section)
{
    GmsCursor *bytes = &section->packed;
    guint word = object->info.pointer_size;

    *bytes = gms_object_cursor(object, stored);
    section->size = gms_cursor_left(bytes);
    if (stored->is_compressed) {
        guint64 packing = gms_cursor_uint(bytes, 4);
        gms_cursor_take(bytes, word - 4);
        section->size = gms_cursor_uint(bytes, word);
        gms_cursor_take(bytes, word);
        section->packing = packing == ZSTD ? ZSTD : ZLIB;
    } else if (section->size >= 12 && memcmp(bytes->at, "ZLIB", 4) == 0) {
        section->size = gms_read_u64(gms_cursor_take(bytes, 12) + 4, TRUE);
        section->packing = ZLIB;
    }
    section->is_past_limit =
        section->size > 0 && (section->size / GMS_MAX_COMPRESSION_RATIO >= gms_cursor_left(bytes) ||
                              section->size > MIN(GMS_MAX_PROGRAM_BYTES, (guint64)G_MAXSSIZE));
    if (section->is_past_limit)
        section->size = 0;
}

static void find_section(const GmsObject *object, Section *section)
{
    /* The last, since GCC puts type units in sections of the same name before it. */
    for (guint i = object->sections->len; i-- > 0;) {
        const GmsSection *stored = gms_object_section(object, i);
        if (g_str_equal(stored->name, section->name) ||
            (g_str_has_prefix(stored->name, ".z") &&
             g_str_equal(stored->name + 2, section->name + 1))) {
            section->address = stored->address;
            read_packing(object, stored, section);
            return;
        }
    }
}

static guint8 *inflate_section(const Section *section)
{
    guint8 *bytes = g_try_malloc(section->size);
    gsize packed_size = gms_cursor_left(&section->packed);
    uLongf size = section->size;

    if (bytes && section->packing == ZSTD)
        size = ZSTD_decompress(bytes, section->size, section->packed.at, packed_size);
    else if (bytes && uncompress(bytes, &size, section->packed.at, packed_size) != Z_OK)
        size = 0;
    if (size != section->size)
        g_clear_pointer(&bytes, g_free);
    return bytes;
}

const char *gms_dwarf_file_get_path(const GmsDwarfFile *file)
{
    return file->object->info.path;
}

gboolean gms_dwarf_file_has(const GmsDwarfFile *file, GmsDwarfSection section)
{
    return file->sections[section].size > 0;
}

GmsCursor gms_dwarf_file_read(GmsDwarfFile *file, GmsDwarfSection which)
{
    Section *section = &file->sections[which];
    gboolean big_endian = file->object->info.big_endian;

    if (section->packing == STORED)
        return gms_cursor_new(section->packed.at, section->size, big_endian);
    pthread_mutex_lock(&section->lock);
    if (!section->is_inflated)
        section->inflated = inflate_section(section);
    section->is_inflated = TRUE;
    pthread_mutex_unlock(&section->lock);
    return gms_cursor_new(section->inflated, section->size, big_endian);
}

GmsDebugFaults gms_dwarf_file_get_faults(GmsDwarfFile *file)
{
    GmsDebugFaults faults = 0;

    for (guint i = 0; i < GMS_DWARF_SECTIONS; i++) {
        Section *section = &file->sections[i];
        pthread_mutex_lock(&section->lock);
        if (section->is_past_limit)
            faults |= GMS_DEBUG_PAST_LIMIT;
        else if (section->is_inflated && !section->inflated && section->size > 0)
            faults |= GMS_DEBUG_DAMAGED;
        pthread_mutex_unlock(&section->lock);
    }
    return faults;
}

void gms_dwarf_file_set_supplement(GmsDwarfFile *file, GmsDwarfFile *supplement)
{
    file->supplement = supplement;
}

GmsDwarfFile *gms_dwarf_file_get_supplement(const GmsDwarfFile *file)
{
    return file->whole->supplement;
}

GmsDwarfFile *gms_dwarf_file_follow(GmsDwarfFile *from, guint64 *reference)
{
    const GPtrArray *tails = from->whole->tails;

    if (*reference & GMS_REFERENCE_IN_SUPPLEMENT) {
        *reference &= ~GMS_REFERENCE_IN_SUPPLEMENT;
        return gms_dwarf_file_get_supplement(from);
    }
    if (!(*reference & GMS_REFERENCE_IN_WHOLE_FILE))
        return from;
    GmsDwarfFile *found = from->whole;
    *reference &= ~GMS_REFERENCE_IN_WHOLE_FILE;
    for (guint i = 0; i < tails->len && ((GmsDwarfFile *)tails->pdata[i])->start <= *reference; i++)
        found = tails->pdata[i];
    *reference -= found->start;
    return found;
}

/* What follows shows libdwarf the sections. It counts them from 1. */

static Dwarf_Small get_length_size(void *data)
{
    return 4;
}

static Dwarf_Small get_pointer_size(void *data)
{
    return ((GmsDwarfFile *)data)->object->info.pointer_size;
}

static Dwarf_Unsigned get_section_count(void *data)
{
    return FIRST_OWN_SECTION + 1;
}

static const char *describe_section(const GmsDwarfFile *file, guint64 number, Dwarf_Addr *address,
                                    Dwarf_Unsigned *size)
{
    *address = number > 0 ? file->sections[number - 1].address : 0;
    *size = number > 0 ? file->sections[number - 1].size : 0;
    return *size > 0 ? file->sections[number - 1].name : "";
}

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Unsigned SectionNumber;
#else
typedef Dwarf_Half SectionNumber;
#endif

static int load_section(void *data, SectionNumber number, Dwarf_Small **bytes, int *error)
{
    static const guint64 nothing[4];

    /* 20210528 asks for section 0 in place of one that is absent, and goes on whatever the result.
     */
    if (number == 0) {
        *bytes = (Dwarf_Small *)nothing;
        return DW_DLV_OK;
    }
    GmsCursor section = gms_dwarf_file_read(data, number - 1);

    if (gms_cursor_left(&section) == 0) {
        *error = DW_DLE_ZLIB_DATA_ERROR;
        return DW_DLV_ERROR;
    }
    *bytes = (Dwarf_Small *)section.at;
    return DW_DLV_OK;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR

static int get_section(void *data, SectionNumber number, Dwarf_Obj_Access_Section_a *section,
                       int *error)
{
    *section = (Dwarf_Obj_Access_Section_a){.as_entrysize = 1};
    section->as_name = describe_section(data, number, &section->as_addr, &section->as_size);
    return DW_DLV_OK;
}

static Dwarf_Small get_byte_order(void *data)
{
    return ((GmsDwarfFile *)data)->object->info.big_endian ? DW_END_big : DW_END_little;
}

/* It checks sizes against this, so it must hold the inflated sections. */
static Dwarf_Unsigned get_file_size(void *data)
{
    const GmsDwarfFile *file = data;
    Dwarf_Unsigned size = g_bytes_get_size(file->object->bytes);

    for (guint i = 0; i < FIRST_OWN_SECTION; i++)
        size += file->sections[i].size;
    return size;
}

static const Dwarf_Obj_Access_Methods_a methods = {
    .om_get_section_info = get_section,
    .om_get_byte_order = get_byte_order,
    .om_get_length_size = get_length_size,
    .om_get_pointer_size = get_pointer_size,
    .om_get_filesize = get_file_size,
    .om_get_section_count = get_section_count,
    .om_load_section = load_section,
};

static void finish_instance(gpointer instance)
{
    dwarf_object_finish(instance);
}

#else

static int get_section(void *data, SectionNumber number, Dwarf_Obj_Access_Section *section,
                       int *error)
{
    *section = (Dwarf_Obj_Access_Section){.entrysize = 1};
    section->name = describe_section(data, number, &section->addr, &section->size);
    return DW_DLV_OK;
}

static Dwarf_Endianness get_byte_order(void *data)
{
    return ((GmsDwarfFile *)data)->object->info.big_endian ? DW_OBJECT_MSB : DW_OBJECT_LSB;
}

static const Dwarf_Obj_Access_Methods methods = {
    .get_section_info = get_section,
    .get_byte_order = get_byte_order,
    .get_length_size = get_length_size,
    .get_pointer_size = get_pointer_size,
    .get_section_count = get_section_count,
    .load_section = load_section,
};

static void finish_instance(gpointer instance)
{
    dwarf_object_finish(instance, NULL);
}

#endif

/* Without a handler, 20210528 aborts on an error that it has nowhere to put. */
static void ignore_error(Dwarf_Error error, Dwarf_Ptr data)
{
}

Dwarf_Debug gms_dwarf_file_borrow(GmsDwarfFile *file)
{
    Dwarf_Debug instance = NULL;
    Dwarf_Error error = NULL;

    pthread_mutex_lock(&file->lock);
    if (file->idle->len > 0)
        instance = g_ptr_array_steal_index(file->idle, file->idle->len - 1);
    else if (dwarf_object_init_b(&file->access, ignore_error, NULL, DW_GROUPNUMBER_ANY, &instance,
                                 &error) == DW_DLV_ERROR)
        dwarf_dealloc_error(NULL, error);
    pthread_mutex_unlock(&file->lock);
    return instance;
}

void gms_dwarf_file_return(GmsDwarfFile *file, Dwarf_Debug instance)
{
    pthread_mutex_lock(&file->lock);
    if (instance)
        g_ptr_array_add(file->idle, instance);
    pthread_mutex_unlock(&file->lock);
}

static GmsDwarfFile *new_without_sections(const GmsObject *object, gboolean is_split)
{
    static const char *const names[GMS_DWARF_SECTIONS] = {
        ".debug_info",        ".debug_abbrev",   ".debug_str",   ".debug_line_str",
        ".debug_str_offsets", ".debug_addr",     ".debug_frame", ".eh_frame",
        ".debug_ranges",      ".debug_rnglists", ".debug_line",  ".debug_cu_index",
    };
    GmsDwarfFile *file = g_new0(GmsDwarfFile, 1);

    file->object = object;
    file->whole = file;
    file->tails = g_ptr_array_new_with_free_func((GDestroyNotify)gms_dwarf_file_free);
    file->access = (Access){file, &methods};
    file->idle = g_ptr_array_new_with_free_func(finish_instance);
    pthread_mutex_init(&file->lock, NULL);
    for (guint i = 0; i < GMS_DWARF_SECTIONS; i++) {
        Section *section = &file->sections[i];
        g_snprintf(section->name, sizeof section->name, "%s%s", names[i],
                   is_split && i != GMS_DWARF_CU_INDEX ? ".dwo" : "");
        pthread_mutex_init(&section->lock, NULL);
    }
    return file;
}

GmsDwarfFile *gms_dwarf_file_new(const GmsObject *object, gboolean is_split)
{
    GmsDwarfFile *file = new_without_sections(object, is_split);

    for (guint i = 0; i < GMS_DWARF_SECTIONS; i++)
        find_section(object, &file->sections[i]);
    return file;
}

GmsDwarfFile *gms_dwarf_file_new_part(GmsDwarfFile *package,
                                      const GmsCursor parts[GMS_DWARF_SECTIONS])
{
    GmsDwarfFile *file = new_without_sections(package->object, TRUE);

    for (guint i = 0; i < GMS_DWARF_SECTIONS; i++) {
        file->sections[i].packed = parts[i];
        file->sections[i].size = parts[i].at ? gms_cursor_left(&parts[i]) : 0;
    }
    return file;
}

GmsDwarfFile *gms_dwarf_file_new_frames(const GmsObject *object, const guint8 *bytes, gsize size,
                                        guint64 address)
{
    GmsDwarfFile *file = new_without_sections(object, FALSE);
    Section *section = &file->sections[GMS_DWARF_EH_FRAME];

    section->packed = gms_cursor_new(bytes, size, object->info.big_endian);
    section->size = size;
    section->address = address;
    return file;
}

GmsDwarfFile *gms_dwarf_file_add_tail(GmsDwarfFile *file, guint64 offset)
{
    GmsDwarfFile *tail = new_without_sections(file->object, FALSE);

    for (guint i = 0; i < GMS_DWARF_SECTIONS; i++) {
        Section *section = &tail->sections[i];
        section->packed =
            gms_cursor_from(gms_dwarf_file_read(file, i), i == GMS_DWARF_INFO ? offset : 0);
        section->size = gms_cursor_left(&section->packed);
    }
    tail->whole = file;
    tail->start = offset;
    g_ptr_array_add(file->tails, tail);
    return tail;
}

/* A supplement has none of its own. */
static void free_without_supplement(GmsDwarfFile *file)
{
    g_ptr_array_unref(file->idle);
    g_ptr_array_unref(file->tails);
    for (guint i = 0; i < GMS_DWARF_SECTIONS; i++) {
        g_free(file->sections[i].inflated);
        pthread_mutex_destroy(&file->sections[i].lock);
    }
    pthread_mutex_destroy(&file->lock);
    g_free(file);
}

void gms_dwarf_file_free(GmsDwarfFile *file)
{
    if (!file)
        return;
    g_clear_pointer(&file->supplement, free_without_supplement);
    free_without_supplement(file);
}
