#include "program/twins.h"

#include "program/names.h"
#include "program/program-private.h"

/* In C, names that are weak, reserved or versioned are how libraries give one function several. */
static gboolean may_be_twin(const GmsSymbol *symbol)
{
    if (symbol->size == 0 || (symbol->flags & (GMS_SYMBOL_LABEL | GMS_SYMBOL_STUB)) ||
        strchr(symbol->name, '@'))
        return FALSE;
    return gms_name_is_mangled(symbol->name) ||
           (symbol->name[0] != '_' && !(symbol->flags & GMS_SYMBOL_WEAK));
}

/* The forms of a constructor or destructor differ in one digit, as in "C1", "CI2" and "D2". */
static gboolean name_one_function(const GmsSymbol *a, const GmsSymbol *b)
{
    guint32 length = gms_symbol_get_suffix(a).base, at = 0;

    if (length != gms_symbol_get_suffix(b).base)
        return FALSE;
    while (at < length && a->name[at] == b->name[at])
        at++;
    return at == length ||
           (g_str_has_prefix(a->name, "_Z") && at > 2 && g_ascii_isdigit(a->name[at]) &&
            (a->name[at - 1] == 'C' || a->name[at - 1] == 'D' || a->name[at - 2] == 'C') &&
            memcmp(a->name + at + 1, b->name + at + 1, length - at - 1) == 0);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void gms_piece_folding_find_twins(GmsPieceFolding *folding, guint32 piece, const GmsKeyed *aliases,
                                  guint count)
{
    const GmsSymbol *named = gms_piece_folding_symbol(folding, folding->symbol_of_piece[piece]);
    GPtrArray *twins = NULL;

    for (guint i = 0; i < count; i++) {
        const GmsSymbol *other = gms_piece_folding_symbol(folding, aliases[i].id);
        if (other == named || name_one_function(named, other) || !may_be_twin(named) ||
            !may_be_twin(other))
            continue;
        if (!twins)
            twins = g_ptr_array_new();
        g_ptr_array_add(twins, (gpointer)other->name);
    }
    if (!twins)
        return;
    g_ptr_array_sort(twins, compare_names);
    g_ptr_array_add(twins, NULL);
    g_hash_table_insert(folding->functions->twins, GUINT_TO_POINTER(piece), twins);
}

const char *const *gms_program_piece_twins(const GmsProgram *program, const GmsPiece *piece)
{
    static const char *const none[] = {NULL};
    const GPtrArray *twins = g_hash_table_lookup(
        program->functions.twins, GUINT_TO_POINTER(piece - program->functions.pieces));

    return twins ? (const char *const *)twins->pdata : none;
}
