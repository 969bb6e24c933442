#include <gelf.h>

#include "base/sort.h"
#include "program/object/symbols.h"

typedef struct {
    GmsSymbols *symbols;
    const GmsObject *table;
    guint32 file;
} Reader;

/* Mapping symbols such as $t, an assembler's local labels, and the bounds that a linker marks. */
static gboolean is_marker(const char *name)
{
    static const char *const bounds[] = {
        "etext",      "stext",    "ftext",          "eprol", "executable_start",
        "text_start", "text_end", "gcc2_compiled.", NULL};

    return name[0] == '$' || g_str_has_prefix(name, ".L") || g_str_has_prefix(name, "__start_") ||
           g_str_has_prefix(name, "__stop_") || g_strv_contains(bounds, name + strspn(name, "_"));
}

/* ARM and RISC-V mark where data starts among the code with $d, and code with $a, $t or $x. */
static void note_mapping(GmsSymbols *symbols, const char *name, guint64 address)
{
    GmsArch arch = symbols->object->info.arch;

    if ((arch == GMS_ARCH_ARM || arch == GMS_ARCH_AARCH64 || arch == GMS_ARCH_RISCV) &&
        name[0] == '$')
        g_array_append_vals(symbols->data_marks, &(GmsKeyed){address, name[1] == 'd'}, 1);
}

static void add_symbol(Reader *reader, const GElf_Sym *raw, const char *name)
{
    const GmsObject *object = reader->symbols->object;
    const GmsSection *section = gms_object_section(reader->table, raw->st_shndx);
    guint type = GELF_ST_TYPE(raw->st_info), binding = GELF_ST_BIND(raw->st_info);
    GmsSymbol symbol = {gms_object_resolve(object, raw->st_value), name,
                        .size = MIN(raw->st_size, G_MAXUINT32)};

    if (type == STT_NOTYPE) {
        gms_symbols_note(reader->symbols, name, raw->st_value);
        if (!section || !section->is_code)
            return;
        note_mapping(reader->symbols, name, raw->st_value);
        if (is_marker(name))
            return;
        symbol.flags |= GMS_SYMBOL_LABEL;
    } else if (object->descriptors && symbol.address != raw->st_value) {
        /* Old compilers give the descriptor's size, and the code's to a twin named with a dot. */
        if (symbol.size == 24)
            symbol.size = 0;
    } else if (object->descriptors && name[0] == '.' && !g_str_has_prefix(name, ".omp_")) {
        symbol.name++;
    }
    if (object->info.arch == GMS_ARCH_ARM && raw->st_value % 2 == 1)
        symbol.flags |= GMS_SYMBOL_THUMB;
    if (type == STT_GNU_IFUNC)
        symbol.flags |= GMS_SYMBOL_RESOLVER;
    if (binding == STB_WEAK)
        symbol.flags |= GMS_SYMBOL_WEAK;
    /* A hidden symbol is local only since linking, so the file listed before it is not its own. */
    if (binding == STB_LOCAL && GELF_ST_VISIBILITY(raw->st_other) == STV_DEFAULT)
        symbol.file = reader->file;
    if (binding == STB_LOCAL)
        symbol.flags |= GMS_SYMBOL_LOCAL;
    gms_symbols_add(reader->symbols, symbol);
}

static void read_table(Reader *reader, guint type)
{
    const GmsObject *table = reader->table;
    guint index = 0;
    GElf_Sym raw;

    while (index < table->sections->len && gms_object_section(table, index)->type != type)
        index++;
    if (index == table->sections->len)
        return;
    const GmsSection *names = gms_object_section(table, gms_object_section(table, index)->link);
    GmsCursor strings = gms_object_cursor(table, names);
    Elf_Data *data = elf_getdata(elf_getscn(table->elf, index), NULL);

    for (int i = 1; data && gelf_getsym(data, i, &raw); i++) {
        guint kind = GELF_ST_TYPE(raw.st_info);
        if (kind != STT_FILE && kind != STT_FUNC && kind != STT_GNU_IFUNC && kind != STT_NOTYPE)
            continue;
        const char *name = gms_symbols_name_at(reader->symbols, strings, raw.st_name);
        if (kind == STT_FILE)
            reader->file = gms_symbols_add_file(reader->symbols, name);
        else if (raw.st_shndx != SHN_UNDEF)
            add_symbol(reader, &raw, name);
        else if (GELF_ST_BIND(raw.st_info) != STB_WEAK)
            gms_symbols_note(reader->symbols, name, 0);
    }
}

void gms_elf_read_symbols(GmsSymbols *symbols, const GmsObject *table)
{
    Reader reader = {symbols, table, 0};

    read_table(&reader, table->info.has_symbols ? SHT_SYMTAB : SHT_DYNSYM);
    if (table->lacks_exports)
        read_table(&(Reader){symbols, symbols->object, 0}, SHT_DYNSYM);
}
