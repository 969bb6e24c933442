/* Finds the function that each compiler-made piece came from. Its name tells, unless several
 * functions have that name: then the file in the symbol table does, and failing that the debug
 * information. */

#include "base/sort.h"
#include "program/functions/functions.h"
#include "program/names/suffix.h"

/* Bounds the search among namesakes, which would otherwise be quadratic. */
#define MAX_CANDIDATES 64

/* A symbol whose base is that of some clone. */
typedef struct {
    const GmsSymbol *symbol;
    guint32 piece;
    GmsSuffix suffix;
} Relative;

static guint64 hash_name(const char *name, gsize length)
{
    guint64 hash = length, tail = 0;
    gsize at = 0;

    for (; at + 8 <= length; at += 8) {
        hash = (hash ^ gms_read_u64((const guint8 *)name + at, FALSE)) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    memcpy(&tail, name + at, length - at);
    hash = (hash ^ tail) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static Relative describe(const GmsPieceFolding *folding, guint32 index)
{
    const GmsSymbol *symbol = gms_piece_folding_symbol(folding, index);

    return (Relative){symbol, folding->piece_of_symbol[index], gms_symbol_get_suffix(symbol)};
}

/* Whether a C++ name is private to its file. Any other means one function throughout a program. */
static gboolean has_internal_linkage(const char *name)
{
    for (const char *at = strchr(name, 'L'); at; at = strchr(at + 1, 'L'))
        if (g_ascii_isdigit(at[1]))
            return TRUE;
    return strstr(name, "_GLOBAL__N_") || strstr(name, "$_");
}

/* Link-time optimisation puts the functions of many files into one. */
static gboolean is_from_one_source(const GmsPieceFolding *folding, const GmsSymbol *symbol)
{
    const char *file = folding->symbols->files->pdata[symbol->file];

    return *file && !g_str_equal(file, "<artificial>") && !g_str_has_prefix(file, "ld-temp") &&
           !strstr(file, ".ltrans");
}

static gboolean starts_alike(const Relative *a, guint32 a_length, const Relative *b,
                             guint32 b_length)
{
    return a_length == b_length && memcmp(a->symbol->name, b->symbol->name, a_length) == 0;
}

typedef enum { UNRELATED, POSSIBLE, LIKELY, CERTAIN } Kinship;

static Kinship judge(const GmsPieceFolding *folding, const Relative *clone, const Relative *other)
{
    const GmsSymbol *a = clone->symbol, *b = other->symbol;
    gboolean a_is_placed = is_from_one_source(folding, a);
    gboolean b_is_placed = is_from_one_source(folding, b);

    if (!starts_alike(clone, clone->suffix.base, other, other->suffix.base))
        return UNRELATED;
    if (g_str_has_prefix(a->name, "_Z") && !has_internal_linkage(a->name))
        return CERTAIN;
    if (a_is_placed && b_is_placed && a->file != b->file)
        return UNRELATED;

    gboolean same_stem = starts_alike(clone, clone->suffix.stem, other, other->suffix.stem);
    if (clone->suffix.stem > clone->suffix.base)
        return same_stem ? CERTAIN : UNRELATED;
    if (a_is_placed && b_is_placed)
        return same_stem ? CERTAIN : LIKELY;
    /* Cold code is split off last of all, so the symbol that it is named after exists. */
    if (clone->suffix.role == GMS_SUFFIX_COLD)
        return !starts_alike(clone, clone->suffix.parent, other, b->length) ? POSSIBLE
               : a->file == b->file                                         ? CERTAIN
                                                                            : LIKELY;
    switch (gms_debug_same_origin(folding->debug, a->address, b->address)) {
    case GMS_YES:
        return LIKELY;
    case GMS_NO:
        return UNRELATED;
    default:
        return POSSIBLE;
    }
}

typedef struct {
    const Relative *relative;
    Kinship kinship;
} Choice;

/* A clone joins only what is nearer to being whole, or comes first, so that it never ties two
 * functions together. */
static void consider(const GmsPieceFolding *folding, const Relative *clone, const Relative *other,
                     Choice *choice)
{
    if (choice->kinship == CERTAIN || other->suffix.role > clone->suffix.role ||
        (other->suffix.role == clone->suffix.role && other >= clone))
        return;
    Kinship kinship = judge(folding, clone, other);
    if (kinship > choice->kinship || (kinship != UNRELATED && kinship == choice->kinship &&
                                      other->suffix.role < choice->relative->suffix.role))
        *choice = (Choice){other, kinship};
}

/* family is in the order of the symbol table: each file's statics together, and globals last. */
static void join_family(GmsPieceFolding *folding, const Relative *family, guint count)
{
    for (guint i = 0; i < count; i++) {
        guint from = i - MIN(i, MAX_CANDIDATES / 2), to = MIN(count, from + MAX_CANDIDATES);
        Choice choice = {NULL, UNRELATED};
        /* A clone that several functions share would tie them together. */
        if (family[i].suffix.role == GMS_SUFFIX_WHOLE ||
            g_hash_table_contains(folding->functions->twins, GUINT_TO_POINTER(family[i].piece)))
            continue;
        if (to < count)
            consider(folding, &family[i], &family[count - 1], &choice);
        for (guint j = from; j < to; j++)
            consider(folding, &family[i], &family[j], &choice);
        if (choice.relative)
            gms_piece_folding_join(folding, family[i].piece, choice.relative->piece);
    }
}

static gboolean may_fold(const GmsPieceFolding *folding, guint32 index)
{
    return folding->piece_of_symbol[index] != GMS_NONE &&
           !(gms_piece_folding_symbol(folding, index)->flags & GMS_SYMBOL_STUB);
}

/* The symbols that share a base with some clone, keyed and sorted by the hash of that base. */
static GArray *find_relatives(const GmsPieceFolding *folding)
{
    guint count = folding->symbols->list->len;
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    GArray *relatives = g_array_new(FALSE, FALSE, sizeof(GmsKeyed));

    for (guint32 i = 0; i < count; i++) {
        if (!(gms_piece_folding_symbol(folding, i)->flags & GMS_SYMBOL_DOTTED) ||
            !may_fold(folding, i))
            continue;
        Relative clone = describe(folding, i);
        if (clone.suffix.role != GMS_SUFFIX_WHOLE && clone.suffix.base > 0)
            g_hash_table_add(bases,
                             GUINT_TO_POINTER(hash_name(clone.symbol->name, clone.suffix.base)));
    }
    for (guint32 i = 0; g_hash_table_size(bases) > 0 && i < count; i++) {
        Relative relative = describe(folding, i);
        GmsKeyed keyed = {hash_name(relative.symbol->name, relative.suffix.base), i};
        if (may_fold(folding, i) && relative.suffix.base > 0 &&
            g_hash_table_contains(bases, GUINT_TO_POINTER(keyed.key)))
            g_array_append_val(relatives, keyed);
    }
    gms_sort_keyed((GmsKeyed *)relatives->data, relatives->len);
    return relatives;
}

void gms_piece_folding_join_clones(GmsPieceFolding *folding)
{
    g_autoptr(GArray) found = find_relatives(folding);
    const GmsKeyed *keys = (const GmsKeyed *)found->data;
    g_autofree Relative *relatives = g_new(Relative, found->len);

    for (guint first = 0, end = 0; first < found->len; first = end) {
        for (; end < found->len && keys[end].key == keys[first].key; end++)
            relatives[end] = describe(folding, keys[end].id);
        join_family(folding, relatives + first, end - first);
    }
}
