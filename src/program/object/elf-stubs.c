/* Names the entries of procedure linkage tables, which have no symbols. Each entry jumps through a
 * slot, and the slot's relocation names the function. */

#include <gelf.h>

#include "program/object/symbols.h"

/* As many as the longest entry that is decoded. */
#define ENTRY_BYTES 16

typedef struct {
    GmsSymbols *symbols;
    const GmsObject *object;
    GHashTable *resolvers; /* their names, by address */
} Stubs;

static void remember(GHashTable *table, guint64 address, const char *name)
{
    g_hash_table_insert(table, g_memdup2(&address, sizeof address), (gpointer)name);
}

static guint64 find_x86_slot(const GmsObject *object, const guint8 *code, guint64 address)
{
    guint at = memcmp(code, "\xf3\x0f\x1e", 3) == 0 ? 4 : 0; /* endbr */

    at += code[at] == 0xf2; /* bnd */
    guint64 operand = gms_sign_extend(gms_read_u32(code + at + 2, FALSE), 32);
    if (code[at] == 0xff && code[at + 1] == 0xa3)
        return object->global_offset_table + operand;
    if (code[at] != 0xff || code[at + 1] != 0x25)
        return 0;
    return object->info.arch == GMS_ARCH_X86 ? (guint32)operand : address + at + 6 + operand;
}

/* Up to three of "add ip, ..., #n", then "ldr pc, [ip, #n]!". */
static guint64 find_arm_slot(const guint32 *words, guint64 address)
{
    guint32 slot = address + 8;

    if (words[0] >> 12 != 0xe28fc)
        return 0;
    for (guint i = 0; i < ENTRY_BYTES / 4; i++) {
        guint64 value = words[i] & 0xff;
        if (words[i] >> 12 == 0xe5bcf)
            return slot + (words[i] & 0xfff);
        slot += (value << 32 | value) >> (words[i] >> 8 & 0xf) * 2;
    }
    return 0;
}

/* "adrp x16, page", then "ldr x17, [x16, #n]", perhaps after "bti c". */
static guint64 find_aarch64_slot(const guint32 *words, guint64 address)
{
    if (words[0] == 0xd503245f) {
        words++;
        address += 4;
    }
    if ((words[0] & 0x9f00001f) != 0x90000010 || (words[1] & 0xffc003ff) != 0xf9400211)
        return 0;
    guint64 pages = gms_sign_extend((words[0] >> 5 & 0x7ffff) << 2 | (words[0] >> 29 & 3), 21);
    return ((address >> 12) + pages) * 4096 + (words[1] >> 10 & 0xfff) * 8;
}

/* The slot of the entry that starts at address, or 0. */
static guint64 find_slot(const GmsObject *object, const guint8 *code, guint64 address)
{
    guint32 words[ENTRY_BYTES / 4];

    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = gms_read_u32(code + 4 * i, object->code_is_big_endian);
    switch (object->info.arch) {
    case GMS_ARCH_X86:
    case GMS_ARCH_X86_64:
        return find_x86_slot(object, code, address);
    case GMS_ARCH_ARM:
        return find_arm_slot(words, address);
    case GMS_ARCH_AARCH64:
        return find_aarch64_slot(words, address);
    case GMS_ARCH_RISCV: /* auipc t3, then a load */
        if ((words[0] & 0xfff) != 0xe17)
            return 0;
        return address + gms_sign_extend(words[0] & 0xfffff000, 32) +
               gms_sign_extend(words[1] >> 20, 12);
    case GMS_ARCH_S390: /* larl %r1 */
        if (words[0] >> 16 != 0xc010)
            return 0;
        return address + 2 * gms_sign_extend(gms_read_u32(code + 2, TRUE), 32);
    case GMS_ARCH_MIPS: /* lui t7, then a load */
        if (words[0] >> 16 != 0x3c0f)
            return 0;
        return (guint32)((words[0] << 16) + gms_sign_extend(words[1], 16));
    default:
        return 0;
    }
}

static Elf_Data *get_data(const GmsObject *object, guint index)
{
    return elf_getdata(elf_getscn(object->elf, index), NULL);
}

static GmsCursor get_names(const GmsObject *object, const GmsSection *table)
{
    return gms_object_cursor(object, table ? gms_object_section(object, table->link) : NULL);
}

static gboolean get_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
    GElf_Rel plain;

    if (data->d_type == ELF_T_RELA)
        return gelf_getrela(data, index, relocation) != NULL;
    if (!gelf_getrel(data, index, &plain))
        return FALSE;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return TRUE;
}

static void read_relocations(Stubs *stubs, guint index)
{
    const GmsObject *object = stubs->object;
    const GmsSection *section = gms_object_section(object, index);
    GmsCursor names = get_names(object, gms_object_section(object, section->link));
    Elf_Data *data = get_data(object, index), *table = get_data(object, section->link);
    gboolean is_for_stubs = g_str_has_suffix(section->name, "plt");
    GElf_Rela relocation;
    GElf_Sym symbol;

    for (int i = 0; data && get_relocation(data, i, &relocation); i++) {
        guint32 number = GELF_R_SYM(relocation.r_info);
        const char *name = NULL;
        if (number == 0)
            name = g_hash_table_lookup(stubs->resolvers, &relocation.r_addend);
        else if (table && number <= G_MAXINT && gelf_getsym(table, number, &symbol) &&
                 (is_for_stubs || symbol.st_shndx == SHN_UNDEF))
            name = gms_symbols_name_at(stubs->symbols, names, symbol.st_name);
        if (!name || !*name)
            continue;
        remember(stubs->symbols->imports, relocation.r_offset, name);
        if (gms_symbols_note(stubs->symbols, name, 0))
            stubs->symbols->mcount_slot = relocation.r_offset;
    }
}

static void add_stub(GmsSymbols *symbols, guint64 address, const char *target)
{
    g_autofree char *name = g_strconcat(target, "@plt", NULL);
    gsize length = strlen(name);

    symbols->past_limit |= length > symbols->name_budget;
    symbols->name_budget -= length;
    gms_symbols_add(symbols, (GmsSymbol){address, g_string_chunk_insert(symbols->strings, name),
                                         .flags = GMS_SYMBOL_LOCAL | GMS_SYMBOL_STUB});
}

/* On ARM, callers in Thumb code may enter through a "bx pc" just before the entry proper. */
static guint measure_thumb_entry(const GmsObject *object, const GmsSection *section, guint64 at)
{
    return object->info.arch == GMS_ARCH_ARM && at >= 4 &&
                   gms_read_u16(section->data + at - 4, object->code_is_big_endian) == 0x4778
               ? 4
               : 0;
}

static void read_entries(Stubs *stubs, const GmsSection *section)
{
    GmsArch arch = stubs->object->info.arch;
    guint step = gms_arch_is_x86(arch) ? 8 : 4;
    guint64 previous = 0;

    /* For the part that calls the loader, and for entries that cannot be named. */
    gms_symbols_add(stubs->symbols,
                    (GmsSymbol){section->address, section->name,
                                .flags = GMS_SYMBOL_LOCAL | GMS_SYMBOL_STUB | GMS_SYMBOL_LABEL});
    for (guint64 at = 0; at < section->size && !stubs->symbols->past_limit; at += step) {
        guint8 code[ENTRY_BYTES] = {0};
        memcpy(code, section->data + at, MIN(sizeof code, section->size - at));
        guint64 slot = find_slot(stubs->object, code, section->address + at);
        const char *name = g_hash_table_lookup(stubs->symbols->imports, &slot);
        if (slot && slot != previous && name)
            add_stub(stubs->symbols,
                     section->address + at - measure_thumb_entry(stubs->object, section, at), name);
        previous = slot;
    }
}

/* On MIPS an imported function's value is the address of its stub. */
static void read_mips_stubs(Stubs *stubs, guint index)
{
    GmsCursor names = get_names(stubs->object, gms_object_section(stubs->object, index));
    Elf_Data *table = get_data(stubs->object, index);
    GElf_Sym symbol;

    for (int i = 1; table && gelf_getsym(table, i, &symbol); i++)
        if (symbol.st_shndx == SHN_UNDEF && symbol.st_value != 0)
            add_stub(stubs->symbols, symbol.st_value,
                     gms_symbols_name_at(stubs->symbols, names, symbol.st_name));
}

void gms_elf_read_stubs(GmsSymbols *symbols)
{
    static const char *const tables[] = {".plt", ".plt.sec", ".plt.got", ".plt.bnd", ".iplt"};
    static const char *const relocations[] = {".rela.dyn", ".rel.dyn",   ".rela.plt",
                                              ".rel.plt",  ".rela.iplt", ".dynsym"};
    const GmsObject *object = symbols->object;
    g_autoptr(GHashTable) resolvers =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Stubs stubs = {symbols, object, resolvers};

    for (guint i = 0; i < symbols->list->len; i++) {
        const GmsSymbol *symbol = &g_array_index(symbols->list, GmsSymbol, i);
        if (symbol->flags & GMS_SYMBOL_RESOLVER)
            remember(resolvers, symbol->address, symbol->name);
    }
    for (guint i = 0; i < G_N_ELEMENTS(relocations); i++) {
        const GmsSection *section = gms_object_find_section(object, relocations[i]);
        guint index = section ? section - gms_object_section(object, 0) : 0;
        if (section && (section->type == SHT_RELA || section->type == SHT_REL))
            read_relocations(&stubs, index);
        else if (section && object->info.arch == GMS_ARCH_MIPS)
            read_mips_stubs(&stubs, index);
    }
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        const GmsSection *section = gms_object_find_section(object, tables[i]);
        if (section && section->is_code && section->data)
            read_entries(&stubs, section);
    }
}
