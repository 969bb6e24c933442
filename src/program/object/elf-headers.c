#include <gelf.h>
#include <pthread.h>

#include "program/object.h"

/* Flags of the header that not every elf.h has. */
#define MIPS16_OR_MICROMIPS 0x06000000

static const GmsMachine machines[] = {
    {EM_386, GMS_ARCH_X86, "x86"},
    {EM_X86_64, GMS_ARCH_X86_64, "x86-64"},
    {EM_PPC, GMS_ARCH_PPC32, "PowerPC"},
    {EM_PPC64, GMS_ARCH_PPC64, "PowerPC 64"},
    {EM_ARM, GMS_ARCH_ARM, "ARM"},
    {EM_AARCH64, GMS_ARCH_AARCH64, "AArch64"},
    {EM_RISCV, GMS_ARCH_RISCV, "RISC-V"},
    {EM_S390, GMS_ARCH_S390, "IBM Z"},
    {EM_MIPS, GMS_ARCH_MIPS, "MIPS"},
    {EM_SPARC, GMS_ARCH_OTHER, "SPARC"},
    {EM_SPARCV9, GMS_ARCH_OTHER, "SPARC 64"},
    {EM_MICROBLAZE, GMS_ARCH_OTHER, "MicroBlaze"},
    {EM_ALTERA_NIOS2, GMS_ARCH_OTHER, "Nios II"},
    {EM_XTENSA, GMS_ARCH_OTHER, "Xtensa"},
    {0, GMS_ARCH_OTHER, "ELF"},
};

static gboolean has_big_endian_code(const GElf_Ehdr *header)
{
    if (header->e_machine == EM_AARCH64 || header->e_machine == EM_RISCV ||
        (header->e_machine == EM_ARM && (header->e_flags & EF_ARM_BE8)))
        return FALSE;
    return header->e_ident[EI_DATA] == ELFDATA2MSB;
}

static gboolean read_sections(GmsObject *object, const GElf_Ehdr *header)
{
    size_t count, names_index;

    if (elf_getshdrnum(object->elf, &count) != 0)
        return FALSE;
    /* libelf takes a table that lies past the end of the file for an empty one. */
    if (count == 0)
        return header->e_shoff == 0;
    if (elf_getshdrstrndx(object->elf, &names_index) != 0)
        return FALSE;

    for (size_t i = 0; i < count; i++) {
        GElf_Shdr raw;
        if (!gelf_getshdr(elf_getscn(object->elf, i), &raw))
            return FALSE;
        const char *name = elf_strptr(object->elf, names_index, raw.sh_name);
        GmsSection section = {
            .name = name ? name : "",
            .address = raw.sh_addr,
            .size = raw.sh_size,
            .type = raw.sh_type,
            .link = raw.sh_link,
            .is_loaded = (raw.sh_flags & SHF_ALLOC) != 0,
            .is_code = (raw.sh_flags & SHF_ALLOC) && (raw.sh_flags & SHF_EXECINSTR),
            .is_compressed = (raw.sh_flags & SHF_COMPRESSED) != 0,
        };
        if (raw.sh_type != SHT_NOBITS && raw.sh_type != SHT_NULL) {
            section.data = gms_object_bytes_at(object, raw.sh_offset, raw.sh_size);
            if (!section.data && raw.sh_size > 0)
                return FALSE;
        }
        g_array_append_val(object->sections, section);
    }
    return TRUE;
}

static gboolean read_segments(GmsObject *object, gboolean *has_interpreter)
{
    gboolean lacks_sections = object->sections->len == 0;
    guint64 lowest = G_MAXUINT64;
    size_t count = 0;
    GElf_Phdr segment;

    elf_getphdrnum(object->elf, &count);
    for (size_t i = 0; i < count && gelf_getphdr(object->elf, i, &segment); i++) {
        *has_interpreter |= segment.p_type == PT_INTERP;
        if (segment.p_type != PT_LOAD)
            continue;
        GmsSegment loaded = {segment.p_offset, segment.p_filesz, segment.p_vaddr};
        g_array_append_val(object->segments, loaded);
        lowest = MIN(lowest, segment.p_vaddr);
        if (lacks_sections && (segment.p_flags & PF_X)) {
            GmsSection code = {
                .name = "",
                .address = segment.p_vaddr,
                .size = segment.p_filesz,
                .data = gms_object_bytes_at(object, segment.p_offset, segment.p_filesz),
                .is_loaded = TRUE,
                .is_code = TRUE,
            };
            if (!code.data)
                return FALSE;
            g_array_append_val(object->sections, code);
        }
    }
    object->info.image_start = lowest == G_MAXUINT64 ? 0 : lowest;
    return TRUE;
}

static void read_build_id(GmsObject *object, const GmsSection *section)
{
    GmsCursor notes = gms_object_cursor(object, section);

    while (gms_cursor_left(&notes) > 0) {
        guint64 name_size = gms_cursor_uint(&notes, 4);
        guint64 size = gms_cursor_uint(&notes, 4);
        guint64 type = gms_cursor_uint(&notes, 4);
        const guint8 *name = gms_cursor_take(&notes, (name_size + 3) / 4 * 4);
        const guint8 *content = gms_cursor_take(&notes, size);
        if (!notes.failed && type == NT_GNU_BUILD_ID && name_size == 4 &&
            memcmp(name, "GNU", 4) == 0)
            gms_object_set_build_id(object, content, size);
        gms_cursor_take(&notes, -size % 4);
    }
}

/* Returns whether the file says that it is a position-independent executable. */
static gboolean read_dynamic(GmsObject *object, const GmsSection *section)
{
    GmsCursor entries = gms_object_cursor(object, section);
    GmsCursor strings = gms_object_cursor(object, gms_object_section(object, section->link));
    gboolean is_pie = FALSE;

    for (guint64 tag; (tag = gms_cursor_uint(&entries, object->info.pointer_size)) != DT_NULL;) {
        guint64 value = gms_cursor_uint(&entries, object->info.pointer_size);
        if (tag == DT_SONAME && !object->info.soname)
            object->info.soname = gms_cursor_string_at(strings, value);
        else if (tag == DT_PLTGOT)
            object->global_offset_table = value;
        else if (tag == DT_FLAGS_1)
            is_pie = (value & DF_1_PIE) != 0;
    }
    return is_pie;
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

gboolean gms_elf_read_headers(GmsObject *object, const char *path, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    GmsProgramInfo *info = &object->info;
    gboolean has_interpreter = FALSE, is_pie = FALSE;
    gsize size;
    char *image = (char *)g_bytes_get_data(object->bytes, &size);
    GElf_Ehdr header;

    pthread_once(&once, start_libelf);
    object->elf = elf_memory(image, size);
    if (!object->elf || !gelf_getehdr(object->elf, &header))
        return gms_object_fail_cut_short(path, error);
    gms_object_set_machine(object, machines, header.e_machine);
    info->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    info->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    info->entry = header.e_entry;
    info->is_relocatable = header.e_type == ET_DYN;
    object->is_linked = header.e_type != ET_REL && header.e_type != ET_CORE;
    object->code_is_big_endian = has_big_endian_code(&header);
    object->has_short_mips_code =
        header.e_machine == EM_MIPS && (header.e_flags & MIPS16_OR_MICROMIPS);
    if (!read_sections(object, &header) || !read_segments(object, &has_interpreter))
        return gms_object_fail_cut_short(path, error);

    for (guint i = 0; i < object->sections->len; i++) {
        const GmsSection *section = gms_object_section(object, i);
        if (section->type == SHT_NOTE && !info->build_id)
            read_build_id(object, section);
        else if (section->type == SHT_DYNAMIC)
            is_pie = read_dynamic(object, section);
        else if (section->type == SHT_SYMTAB)
            info->has_symbols = section->size > 0;
    }
    if (info->arch == GMS_ARCH_PPC64)
        object->descriptors = gms_object_find_section(object, ".opd");
    info->is_library = info->is_relocatable && !is_pie && (info->soname || !has_interpreter);
    return TRUE;
}
