#include "program/object/symbols.h"

#include "base/limits.h"
#include "base/sort.h"
#include "program/names/fortran.h"
#include "program/roles.h"

/* Names may share their bytes, so only this keeps the work linear in the size of the file. */
#define NAME_BYTES_PER_FILE_BYTE 32

/* These lack their leading underscores, which vary between systems. */
static const char *const overhead_names[] = {
    "mcount",          "mcount_internal", "mcount_private", "gnu_mcount_nc",
    "internal_mcount", "fentry__",        "profil_counter", NULL,
};
static const char *const mpi_names[] = {
    "MPI_Init",      "MPI_Init_thread",      "mpi_init_", "mpi_init_thread_",
    "mpi_init_f08_", "mpi_init_thread_f08_", NULL};
static const char *const fortran_names[] = {"gfortran_set_args", "for_set_reentrancy", "MAIN__",
                                            "QQmain", NULL};

/* Ignores a version, as in "mcount@GLIBC_2.2.5". */
static gboolean is_among(const char *name, const char *const *names)
{
    for (; *names; names++) {
        const char *a = name, *b = *names;
        while (*b && *a == *b)
            a++, b++;
        if (!*b && (!*a || *a == '@'))
            return TRUE;
    }
    return FALSE;
}

gboolean gms_symbols_note(GmsSymbols *symbols, const char *name, guint64 value)
{
    if (name[0] == '_' && name[1] == 'Z') {
        if (g_str_has_prefix(name, "_ZNSt6thread"))
            symbols->roles |= gms_roles_of_symbol(name);
        return FALSE;
    }
    const char *bare = name;
    while (*bare == '_' || *bare == '.')
        bare++;
    if (*bare == 'e' && g_str_equal(bare, "etext") && value && (bare == name || !symbols->etext))
        symbols->etext = value;
    symbols->roles |= gms_roles_of_symbol(name);
    symbols->uses_mpi |= is_among(bare, mpi_names);
    symbols->uses_fortran |= is_among(bare, fortran_names);
    symbols->uses_ada |= *bare == 'a' && g_str_equal(bare, "adainit");
    if (!is_among(bare, overhead_names))
        return FALSE;
    symbols->uses_mcount = TRUE;
    return TRUE;
}

char *gms_symbol_stub_target(const char *name)
{
    static const char *const after[] = {".plt_call.",   ".plt_call32.",  ".plt_pic32.",
                                        ".plt_branch.", ".long_branch.", "Thunk_"};
    static const char *const prefixes[] = {"__plt_", "__long_branch_", "__toc_save_"};
    static const char *const endings[] = {"_veneer", "_from_arm", "_from_thumb"};
    gboolean is_numbered = g_ascii_isdigit(name[0]);

    if (g_str_has_suffix(name, "@plt"))
        return g_strndup(name, strcspn(name, "@"));
    if (!is_numbered && !g_str_has_prefix(name, "__"))
        return NULL;
    for (guint i = 0; i < G_N_ELEMENTS(after); i++) {
        const char *target = strstr(name, after[i]);
        if (target) {
            target += strlen(after[i]);
            return g_strndup(target, strcspn(target, "@+"));
        }
    }
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return g_strdup(name + strlen(prefixes[i]));
    for (guint i = 0; i < G_N_ELEMENTS(endings) && !is_numbered; i++)
        if (g_str_has_suffix(name + 2, endings[i]))
            return g_strndup(name + 2, strlen(name + 2) - strlen(endings[i]));
    return NULL;
}

const char *gms_symbols_name_at(GmsSymbols *symbols, GmsCursor table, guint64 offset)
{
    if (symbols->past_limit || offset >= gms_cursor_left(&table))
        return "";
    const char *name = (const char *)table.at + offset;
    gsize room = gms_cursor_left(&table) - offset;
    gsize length = strnlen(name, MIN(room, GMS_MAX_SYMBOL_BYTES + 1));

    symbols->past_limit = length > GMS_MAX_SYMBOL_BYTES || length > symbols->name_budget;
    symbols->name_budget -= length;
    return symbols->past_limit || length == room ? "" : name;
}

guint32 gms_symbols_add_file(GmsSymbols *symbols, const char *name)
{
    symbols->uses_fortran |= gms_fortran_is_source(name);
    g_ptr_array_add(symbols->files, (gpointer)name);
    return symbols->files->len - 1;
}

void gms_symbols_add(GmsSymbols *symbols, GmsSymbol symbol)
{
    const char *name = symbol.name;
    gboolean is_mangled = name[0] == '_' && name[1] == 'Z';

    if (!*name)
        return;
    symbol.length = strlen(name);
    /* The dots of a current version, as in pow@@GLIBC_2.29, must not make a name lose to its
     * aliases. Those of an outdated one, as in cfree@GLIBC_2.2.5, should. */
    if (memchr(name, '.', symbol.length) && !g_str_has_prefix(name + strcspn(name, ".@"), "@@"))
        symbol.flags |= GMS_SYMBOL_DOTTED;
    if (gms_symbols_note(symbols, name, symbol.address))
        symbol.flags |= GMS_SYMBOL_OVERHEAD;
    if (!is_mangled && (symbol.flags & GMS_SYMBOL_LOCAL)) {
        g_autofree char *target = gms_symbol_stub_target(name);
        if (target || g_str_has_prefix(name, "__glink"))
            symbol.flags |= GMS_SYMBOL_STUB;
        if (target && gms_symbols_note(symbols, target, 0))
            symbol.flags |= GMS_SYMBOL_OVERHEAD;
    }
    g_array_append_val(symbols->list, symbol);
}

GmsSymbols *gms_symbols_read(const GmsObject *object, const GmsObject *table)
{
    GmsSymbols *symbols = g_new0(GmsSymbols, 1);
    guint64 file_bytes = (guint64)g_bytes_get_size(object->bytes) + g_bytes_get_size(table->bytes);

    symbols->object = object;
    symbols->list = g_array_new(FALSE, FALSE, sizeof(GmsSymbol));
    symbols->files = g_ptr_array_new();
    symbols->data_marks = g_array_new(FALSE, FALSE, sizeof(GmsKeyed));
    symbols->strings = g_string_chunk_new(4096);
    symbols->imports = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    symbols->name_budget = file_bytes * NAME_BYTES_PER_FILE_BYTE;
    gms_symbols_add_file(symbols, "");
    if (object->elf) {
        gms_elf_read_symbols(symbols, table);
        gms_elf_read_stubs(symbols);
    } else {
        gms_pe_read_symbols(symbols, table);
    }
    gms_sort_keyed((GmsKeyed *)(void *)symbols->data_marks->data, symbols->data_marks->len);
    return symbols;
}

void gms_symbols_free(GmsSymbols *symbols)
{
    if (!symbols)
        return;
    g_clear_pointer(&symbols->list, g_array_unref);
    g_ptr_array_unref(symbols->files);
    g_array_unref(symbols->data_marks);
    g_string_chunk_free(symbols->strings);
    g_hash_table_unref(symbols->imports);
    g_free(symbols);
}
