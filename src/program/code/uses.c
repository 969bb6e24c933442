#include "program/uses.h"

#include <elf.h>

#include "base/sort.h"
#include "program/decode/references.h"
#include "program/program-private.h"

static const GmsPiece *piece_starting_at(const GmsProgram *program, guint64 address)
{
    const GmsPiece *piece = gms_functions_piece_at(&program->functions, address);

    return piece && piece->start == address ? piece : NULL;
}

static const char *import_at(const GmsProgram *program, guint64 slot)
{
    return g_hash_table_lookup(program->symbols->imports, &slot);
}

/* Returns whether the reference is believed. */
static gboolean resolve(const GmsProgram *program, const GmsReference *reference, GmsUse *use)
{
    guint64 target = reference->target;

    *use = (GmsUse){GMS_USE_CALL, reference->end, target, NULL};
    if (reference->kind == GMS_REFERENCE_POINTER_CALL) {
        use->kind = target && import_at(program, target) ? GMS_USE_IMPORT : GMS_USE_POINTER_CALL;
        return target == 0 || target != program->symbols->mcount_slot;
    }
    if (reference->kind == GMS_REFERENCE_ADDRESS) {
        guint64 entry = gms_object_resolve(program->object, target);

        use->piece = piece_starting_at(program, entry);
        use->kind = use->piece ? GMS_USE_ADDRESS : GMS_USE_DATA;
        return use->piece || !gms_program_info_has_code(&program->info, entry);
    }

    use->piece = gms_functions_piece_at(&program->functions, target);
    if (!use->piece)
        return reference->kind == GMS_REFERENCE_CALL &&
               gms_program_info_has_code(&program->info, target);
    /* PowerPC's local entries, and ARM's entries to stubs, follow the symbol closely. */
    return target - use->piece->start <= (gms_arch_is_x86(program->info.arch) ? 0 : 8);
}

void gms_program_list_uses(const GmsProgram *program, guint32 function, GArray *uses)
{
    g_autoptr(GArray) references = g_array_sized_new(FALSE, FALSE, sizeof(GmsReference), 32);
    guint32 count;
    const guint32 *members = gms_program_function_pieces(program, function, &count);

    for (guint32 i = 0; i < count; i++)
        gms_references_find(program->object, &program->functions.pieces[members[i]], references);
    g_array_set_size(uses, 0);
    for (guint i = 0; i < references->len; i++) {
        GmsUse use;

        if (resolve(program, &g_array_index(references, GmsReference, i), &use) &&
            (!use.piece ||
             (use.piece->function != function &&
              program->functions.kinds[use.piece->function] != GMS_FUNCTION_OVERHEAD)))
            g_array_append_val(uses, use);
    }
}

char *gms_program_use_symbol(const GmsProgram *program, const GmsUse *use)
{
    if (use->kind == GMS_USE_IMPORT)
        return g_strdup(import_at(program, use->target));
    if (!use->piece)
        return NULL;
    return program->functions.kinds[use->piece->function] == GMS_FUNCTION_STUB
               ? gms_symbol_stub_target(use->piece->symbol)
               : g_strdup(use->piece->symbol);
}

guint gms_program_get_roles(const GmsProgram *program)
{
    return program->symbols->roles;
}

static gboolean lists_runtime_functions(const GmsObject *object, guint64 slot)
{
    static const char *const names[] = {".init_array", ".fini_array", ".preinit_array", ".ctors",
                                        ".dtors"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        const GmsSection *section = gms_object_find_section(object, names[i]);
        if (section && slot - section->address < section->size)
            return TRUE;
    }
    return FALSE;
}

/* Where a program may be moved, every address in its data needs a relocation, so constants cannot
 * hold one. The loader's own tables name functions without anybody calling through them. */
static gboolean may_store_addresses(const GmsObject *object, const GmsSection *section)
{
    static const char *const tables[] = {".got.plt",          ".plt",      ".opd",
                                         ".rela.plt",         ".eh_frame", ".eh_frame_hdr",
                                         ".gcc_except_table", NULL};

    if (!section->is_loaded || section->is_code || !section->data ||
        g_strv_contains(tables, section->name))
        return FALSE;
    if (!object->elf)
        return TRUE;
    return section->type == SHT_RELA ||
           (section->type == SHT_PROGBITS &&
            !(object->info.is_relocatable && g_str_equal(section->name, ".rodata"))) ||
           (section->type >= SHT_INIT_ARRAY && section->type <= SHT_PREINIT_ARRAY);
}

static void add_stored_addresses(const GmsProgram *program, const GmsSection *section,
                                 GArray *stored)
{
    const GmsObject *object = program->object;
    GmsCursor words = gms_object_cursor(object, section);
    guint size = program->info.pointer_size;
    gboolean has_addends = object->elf && section->type == SHT_RELA;

    while (gms_cursor_left(&words) >= (has_addends ? 3 * size : size)) {
        guint64 slot = section->address + section->size - gms_cursor_left(&words);

        if (has_addends) {
            slot = gms_cursor_uint(&words, size);
            gms_cursor_take(&words, size);
        }
        guint64 entry = gms_object_resolve(object, gms_cursor_uint(&words, size));
        const GmsPiece *piece = entry != 0 && gms_program_info_has_code(&program->info, entry)
                                    ? piece_starting_at(program, entry)
                                    : NULL;
        if (piece)
            g_array_append_val(stored, ((GmsStoredAddress){slot, piece->function,
                                                           lists_runtime_functions(object, slot)}));
    }
}

static int compare_slots(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsStoredAddress *)a)->slot, ((const GmsStoredAddress *)b)->slot);
}

GArray *gms_program_list_stored_addresses(const GmsProgram *program)
{
    GArray *stored = g_array_new(FALSE, FALSE, sizeof(GmsStoredAddress));

    for (guint i = 0; i < program->object->sections->len; i++)
        if (may_store_addresses(program->object, gms_object_section(program->object, i)))
            add_stored_addresses(program, gms_object_section(program->object, i), stored);
    g_array_sort(stored, compare_slots);
    return stored;
}
