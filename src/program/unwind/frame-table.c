#include "program/unwind/frame-table.h"

#include "program/debug-files/debug-file.h"
#include "program/dwarf/file.h"
#include "program/unwind/frame-index.h"
#include "program/unwind/thread-state.h"

/* The code at a dynamic linker's entry point, which has no rules, is at most this long. */
#define ENTRY_CODE_BYTES 128

/* The FDEs (frame description entries) of one section, read when first needed. */
typedef struct {
    GmsDwarfFile *file;
    GmsDwarfSection section;
    gboolean is_read;
    Dwarf_Debug instance;
    Dwarf_Cie *cies;
    Dwarf_Fde *fdes;
    Dwarf_Signed n_cies, n_fdes;
} Entries;

/* An FDE, and the address that was asked for as the FDE counts addresses. */
typedef struct {
    const Entries *entries;
    Dwarf_Fde fde;
    guint64 address, distance_from_start;
} Found;

struct _GmsFrameTable {
    GmsObject *object, *debug_object;
    GmsDwarfFile *file, *debug_file;
    Entries entries[3];   /* in the order in which they are tried */
    GmsFrameIndex *index; /* or NULL */
    Entries excerpt;      /* the index's */
    GPtrArray *rules;     /* and their expressions */
};

typedef struct {
    GmsFrameRule rule;
    GmsRegisterRule changed[];
} StoredRule;

GmsFrameTable *gms_frame_table_new(GmsObject *object)
{
    GmsFrameTable *table = g_new0(GmsFrameTable, 1);

    table->object = object;
    table->file = gms_dwarf_file_new(object, FALSE);
    table->entries[0] = (Entries){.file = table->file, .section = GMS_DWARF_EH_FRAME};
    table->entries[1] = (Entries){.file = table->file, .section = GMS_DWARF_FRAME};
    table->entries[2] = (Entries){.section = GMS_DWARF_FRAME};
    table->index = gms_frame_index_new(object);
    if (table->index)
        table->excerpt = (Entries){.file = gms_frame_index_get_excerpt(table->index),
                                   .section = GMS_DWARF_EH_FRAME};
    table->rules = g_ptr_array_new_with_free_func(g_free);
    return table;
}

static void clear_entries(Entries *entries)
{
    if (entries->fdes)
#ifdef DW_LIBDWARF_VERSION_MAJOR
        dwarf_dealloc_fde_cie_list(
#else
        dwarf_fde_cie_list_dealloc(
#endif
            entries->instance, entries->cies, entries->n_cies, entries->fdes, entries->n_fdes);
    if (entries->instance)
        gms_dwarf_file_return(entries->file, entries->instance);
    *entries = (Entries){.file = entries->file, .section = entries->section};
}

void gms_frame_table_free(GmsFrameTable *table)
{
    if (!table)
        return;
    for (guint i = 0; i < G_N_ELEMENTS(table->entries); i++)
        clear_entries(&table->entries[i]);
    clear_entries(&table->excerpt);
    g_clear_pointer(&table->index, gms_frame_index_free);
    gms_dwarf_file_free(table->debug_file);
    gms_dwarf_file_free(table->file);
    gms_object_free(table->debug_object);
    gms_object_free(table->object);
    g_ptr_array_unref(table->rules);
    g_free(table);
}

static GmsDwarfFile *open_debug_file(GmsFrameTable *table)
{
    table->debug_object = gms_debug_file_find(table->object, &(GmsProgramOptions){0});
    if (table->debug_object)
        table->debug_file = gms_dwarf_file_new(table->debug_object, FALSE);
    return table->debug_file;
}

/* libdwarf reads the section itself, so a static executable needs no .eh_frame_hdr. */
static void read_entries(GmsFrameTable *table, Entries *entries)
{
    entries->is_read = TRUE;
    if (!entries->file)
        entries->file = open_debug_file(table);
    if (!entries->file || !gms_dwarf_file_has(entries->file, entries->section))
        return;
    entries->instance = gms_dwarf_file_borrow(entries->file);
    if (entries->instance &&
        (entries->section == GMS_DWARF_EH_FRAME ? dwarf_get_fde_list_eh : dwarf_get_fde_list)(
            entries->instance, &entries->cies, &entries->n_cies, &entries->fdes, &entries->n_fdes,
            GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        entries->fdes = NULL;
}

static gboolean find_in_excerpt(GmsFrameTable *table, guint64 distance_from_start, Found *found)
{
    Entries *excerpt = &table->excerpt;
    Dwarf_Addr start;
    Dwarf_Unsigned length;

    read_entries(table, excerpt);
    if (!excerpt->fdes || excerpt->n_fdes != 1 ||
        dwarf_get_fde_range(excerpt->fdes[0], &start, &length, NULL, NULL, NULL, NULL, NULL,
                            GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return FALSE;
    *found = (Found){excerpt, excerpt->fdes[0], start + distance_from_start, distance_from_start};
    return distance_from_start < length;
}

static gboolean find_in_section(GmsFrameTable *table, Entries *entries, guint64 address,
                                Found *found)
{
    Dwarf_Fde fde;
    Dwarf_Addr start, last;

    if (!entries->is_read)
        read_entries(table, entries);
    if (!entries->fdes || entries->n_fdes == 0 ||
        dwarf_get_fde_at_pc(entries->fdes, address, &fde, &start, &last, GMS_DWARF_IGNORE_ERROR) !=
            DW_DLV_OK)
        return FALSE;
    *found = (Found){entries, fde, address, address - start};
    return TRUE;
}

/* What it finds lasts until the next call. */
static gboolean find_fde(GmsFrameTable *table, guint64 address, Found *found)
{
    GmsFrameIndexResult result = GMS_FRAME_INDEX_CANNOT_COPY;
    guint64 start = 0;

    clear_entries(&table->excerpt);
    if (table->index)
        result = gms_frame_index_copy(table->index, address, &start);
    if (result == GMS_FRAME_INDEX_COPIED && find_in_excerpt(table, address - start, found))
        return TRUE;
    /* An index that has answered stands for all of .eh_frame, which is the first section. */
    for (guint i = result != GMS_FRAME_INDEX_CANNOT_COPY; i < G_N_ELEMENTS(table->entries); i++)
        if (find_in_section(table, &table->entries[i], address, found))
            return TRUE;
    return FALSE;
}

/* section holds the expressions, whose lengths libdwarf does not always check. */
static GmsRegisterRule convert(GmsFrameTable *table, const Dwarf_Regtable_Entry3 *entry,
                               GmsCursor section, gboolean is_cfa)
{
#ifdef DW_LIBDWARF_VERSION_MAJOR
    guint64 offset = entry->dw_offset, size = entry->dw_block.bl_len;
    const guint8 *expression = entry->dw_block.bl_data;
#else
    guint64 offset = entry->dw_offset_or_block_len, size = offset;
    const guint8 *expression = entry->dw_block_ptr;
#endif

    if (entry->dw_value_type == DW_EXPR_EXPRESSION ||
        entry->dw_value_type == DW_EXPR_VAL_EXPRESSION) {
        gboolean is_value = is_cfa || entry->dw_value_type == DW_EXPR_VAL_EXPRESSION;
        gms_cursor_take(&section, (guintptr)expression - (guintptr)section.at);
        if (size > MIN(gms_cursor_left(&section), G_MAXUINT32))
            return (GmsRegisterRule){.kind = GMS_RULE_UNDEFINED};

        /* The next lookup overwrites the excerpt. */
        guint8 *copy = g_memdup2(expression, size);
        g_ptr_array_add(table->rules, copy);
        return (GmsRegisterRule){.kind = is_value ? GMS_RULE_EXPRESSION : GMS_RULE_AT_EXPRESSION,
                                 .expression_size = size,
                                 .expression = copy};
    }
    if (entry->dw_value_type == DW_EXPR_VAL_OFFSET)
        return (GmsRegisterRule){.kind = GMS_RULE_CFA, .offset = offset};
    if (entry->dw_regnum == DW_FRAME_UNDEFINED_VAL)
        return (GmsRegisterRule){.kind = GMS_RULE_UNDEFINED};
    if (entry->dw_offset_relevant && !is_cfa)
        return (GmsRegisterRule){.kind = GMS_RULE_AT_CFA, .offset = offset};
    return (GmsRegisterRule){
        .kind = GMS_RULE_REGISTER, .base = entry->dw_regnum, .offset = is_cfa ? offset : 0};
}

static gboolean read_cie(Dwarf_Fde fde, GmsFrameRule *rule)
{
    Dwarf_Cie cie;
    Dwarf_Unsigned size, code_alignment, instructions_size;
    Dwarf_Signed data_alignment;
    Dwarf_Small version;
    Dwarf_Half return_register, offset_size;
    char *augmentation;
    void *instructions;

    if (dwarf_get_cie_of_fde(fde, &cie, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK ||
        dwarf_get_cie_info_b(cie, &size, &version, &augmentation, &code_alignment, &data_alignment,
                             &return_register, (void *)&instructions, &instructions_size,
                             &offset_size, GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK ||
        return_register >= GMS_UNWIND_REGISTERS)
        return FALSE;
    rule->return_register = return_register;
    rule->is_signal_frame = augmentation && strchr(augmentation, 'S');
    return TRUE;
}

static const GmsFrameRule *read_rule(GmsFrameTable *table, const Found *found)
{
    Dwarf_Regtable_Entry3 columns[GMS_UNWIND_REGISTERS];
    Dwarf_Regtable3 row = {.rt3_reg_table_size = GMS_UNWIND_REGISTERS, .rt3_rules = columns};
    GmsCursor section = gms_dwarf_file_read(found->entries->file, found->entries->section);
    GmsRegisterRule changed[GMS_UNWIND_REGISTERS];
    GmsFrameRule rule = {0};
    Dwarf_Addr row_start;

    if (!read_cie(found->fde, &rule) ||
        dwarf_get_fde_info_for_all_regs3(found->fde, found->address, &row, &row_start,
                                         GMS_DWARF_IGNORE_ERROR) != DW_DLV_OK)
        return NULL;
    rule.cfa = convert(table, &row.rt3_cfa_rule, section, TRUE);
    for (guint number = 0; number < GMS_UNWIND_REGISTERS; number++) {
        if (columns[number].dw_value_type == DW_EXPR_OFFSET &&
            columns[number].dw_regnum == DW_FRAME_SAME_VAL)
            continue;
        GmsRegisterRule *next = &changed[rule.n_changed++];
        *next = convert(table, &columns[number], section, FALSE);
        next->number = number;
        rule.is_outermost |= number == rule.return_register && next->kind == GMS_RULE_UNDEFINED;
    }

    StoredRule *stored = g_malloc(sizeof *stored + rule.n_changed * sizeof *changed);
    stored->rule = rule;
    stored->rule.changed = memcpy(stored->changed, changed, rule.n_changed * sizeof *changed);
    g_ptr_array_add(table->rules, stored);
    return &stored->rule;
}

/* Return addresses are looked up one byte early, so this rounds up to an instruction. */
static gboolean is_aarch64_signal_return(const GmsObject *object, guint64 address)
{
    static const guint8 rt_sigreturn[] = {0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4};
    const guint8 *code = gms_object_code_at(object, (address + 1) & ~G_GUINT64_CONSTANT(3), 8);

    return code && memcmp(code, rt_sigreturn, sizeof rt_sigreturn) == 0;
}

const GmsFrameRule *gms_frame_table_find(GmsFrameTable *table, const GmsUnwindMachine *machine,
                                         guint64 offset)
{
    static const GmsFrameRule outermost = {.is_outermost = TRUE};
    guint64 address;
    Found found;

    if (!gms_object_address_of_offset(table->object, offset, &address))
        return NULL;
    if (machine->number == EM_AARCH64 && is_aarch64_signal_return(table->object, address))
        return gms_unwind_aarch64_signal_rule();

    if (find_fde(table, address, &found))
        return read_rule(table, &found);

    /* Most linkers write no rules for the stubs of the PLT, which only jump on. */
    const GmsSection *section = gms_object_code_section(table->object, address);
    if (section && (g_str_has_prefix(section->name, ".plt") || g_str_equal(section->name, ".iplt")))
        return &machine->on_entry;
    const GmsProgramInfo *info = &table->object->info;
    gboolean is_entry = info->is_library && info->entry && address - info->entry < ENTRY_CODE_BYTES;
    return is_entry ? &outermost : NULL;
}

gboolean gms_frame_table_is_call_to(GmsFrameTable *table, guint64 return_offset,
                                    guint64 callee_offset)
{
    enum { CALL = 0xe8, CALL_SIZE = 5 };
    const guint8 *call = gms_object_bytes_at(table->object, return_offset - CALL_SIZE, CALL_SIZE);
    guint64 return_address, callee;
    Found found;

    return call && call[0] == CALL &&
           gms_object_address_of_offset(table->object, return_offset, &return_address) &&
           gms_object_address_of_offset(table->object, callee_offset, &callee) &&
           find_fde(table, callee, &found) &&
           return_address + gms_sign_extend(gms_read_u32(call + 1, FALSE), 32) ==
               callee - found.distance_from_start;
}
