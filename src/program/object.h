#pragma once

#include <libelf.h>

#include "program/object/cursor.h"
#include "program/program.h"

/* One ELF or PE file: its header and sections. Immutable once opened. */

typedef struct {
    const char *name;
    guint64 address, size;
    const guint8 *data; /* size bytes, or NULL if the file does not hold them */
    guint32 type, link; /* as in ELF */
    gboolean is_loaded, is_code, is_compressed;
} GmsSection;

/* The part of a loadable segment that the file holds. */
typedef struct {
    guint64 offset, size, address;
} GmsSegment;

typedef struct {
    GmsProgramInfo info; /* as far as the headers tell */
    GBytes *bytes;
    GStringChunk *strings;
    GArray *sections;       /* by the number that symbols know them by */
    GPtrArray *code;        /* the executable ones, by address and disjoint */
    GArray *segments;       /* of GmsSegment; none for PE */
    Elf *elf;               /* NULL for PE */
    gboolean is_linked;     /* not an object file or a core dump */
    gboolean lacks_exports; /* its symbols only add to the program's dynamic ones */
    gboolean code_is_big_endian;
    gboolean has_short_mips_code; /* MIPS16 or microMIPS */
    guint64 global_offset_table;
    const GmsSection *descriptors; /* .opd, on PowerPC64 ELFv1 */
} GmsObject;

GmsObject *gms_object_open(const char *path, gboolean copy, GError **error);
/* An object in memory. path only names it. */
GmsObject *gms_object_new(GBytes *bytes, const char *path, GError **error);
void gms_object_free(GmsObject *object);

/* The first section of that name, or NULL. */
const GmsSection *gms_object_find_section(const GmsObject *object, const char *name);
/* The executable section that holds address, or NULL. */
const GmsSection *gms_object_code_section(const GmsObject *object, guint64 address);
/* The size bytes of code at address, or NULL. */
const guint8 *gms_object_code_at(const GmsObject *object, guint64 address, guint64 size);
/* The size bytes at offset in the file, or NULL. */
const guint8 *gms_object_bytes_at(const GmsObject *object, guint64 offset, guint64 size);
/* The address at which the byte at offset in the file is loaded. FALSE if it is not loaded. */
gboolean gms_object_address_of_offset(const GmsObject *object, guint64 offset, guint64 *address);
/* Where the code of a function pointer starts: behind its descriptor, and without a mode bit. */
guint64 gms_object_resolve(const GmsObject *object, guint64 pointer);
gboolean gms_object_is_debug_only(const GmsObject *object);

/* For the readers of each format. */

/* A list of these ends with number 0, which stands for all others. */
typedef struct {
    guint number;
    GmsArch arch;
    const char *name;
} GmsMachine;

void gms_object_set_machine(GmsObject *object, const GmsMachine *machines, guint number);
gboolean gms_elf_read_headers(GmsObject *object, const char *path, GError **error);
gboolean gms_pe_read_headers(GmsObject *object, const char *path, GError **error);
gboolean gms_object_fail_cut_short(const char *path, GError **error);
void gms_object_set_build_id(GmsObject *object, const guint8 *id, gsize size);

static inline const GmsSection *gms_object_section(const GmsObject *object, guint64 number)
{
    return number < object->sections->len ? &g_array_index(object->sections, GmsSection, number)
                                          : NULL;
}

/* Over the section's bytes; over nothing if section is NULL. */
static inline GmsCursor gms_object_cursor(const GmsObject *object, const GmsSection *section)
{
    return gms_cursor_new(section ? section->data : NULL, section ? section->size : 0,
                          object->info.big_endian);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsObject, gms_object_free)
