#include "program/functions/functions.h"

#include "base/sort.h"
#include "program/names/suffix.h"

/* Whether only old programs can link to it, as to glibc's cfree@GLIBC_2.2.5. */
static gboolean has_old_version(const GmsSymbol *symbol)
{
    const char *version = strchr(symbol->name, '@');

    return version && version[1] != '@';
}

/* Which of two symbols at one address people know better. */
static gboolean is_better_alias(const GmsSymbol *a, const GmsSymbol *b)
{
    static const guint32 drawbacks[] = {GMS_SYMBOL_LABEL, GMS_SYMBOL_DOTTED, GMS_SYMBOL_LOCAL};

    for (guint i = 0; i < G_N_ELEMENTS(drawbacks); i++)
        if ((a->flags ^ b->flags) & drawbacks[i])
            return !(a->flags & drawbacks[i]);
    int order = GMS_COMPARE(strspn(a->name, "_"), strspn(b->name, "_"));
    if (order == 0)
        order = GMS_COMPARE(has_old_version(a), has_old_version(b));
    if (order == 0)
        order = GMS_COMPARE(a->flags & GMS_SYMBOL_WEAK, b->flags & GMS_SYMBOL_WEAK);
    return (order != 0 ? order : strcmp(a->name, b->name)) < 0;
}

static guint32 add_piece(GmsPieceFolding *folding, guint64 start, guint64 end, guint32 symbol)
{
    GmsFunctions *functions = folding->functions;
    const GmsSymbol *named = gms_piece_folding_symbol(folding, symbol);
    GmsSuffix suffix = gms_symbol_get_suffix(named);
    guint32 index = functions->n_pieces++;

    if (index > 0)
        functions->pieces[index - 1].end = MIN(functions->pieces[index - 1].end, start);
    functions->pieces[index] = (GmsPiece){
        start,
        end,
        named->name,
        .flags = (named->flags & GMS_SYMBOL_LOCAL ? GMS_PIECE_LOCAL : 0) |
                 (named->flags & GMS_SYMBOL_THUMB ? GMS_PIECE_THUMB : 0) |
                 (suffix.role != GMS_SUFFIX_WHOLE ? GMS_PIECE_CLONE : 0) |
                 (suffix.is_openmp ? GMS_PIECE_OPENMP : 0),
    };
    folding->symbol_of_piece[index] = symbol;
    folding->leaders[index] = index;
    return index;
}

/* The piece whose declared size reaches furthest. Symbols may lie inside it. */
typedef struct {
    guint32 piece;
    guint64 end;
} Outer;

/* Gives outer the code between the last piece inside it and address. */
static void resume_outer(GmsPieceFolding *folding, const Outer *outer, guint64 address)
{
    const GmsFunctions *functions = folding->functions;

    if (functions->n_pieces == 0)
        return;
    guint64 start = functions->pieces[functions->n_pieces - 1].end;
    if (start < MIN(outer->end, address))
        gms_piece_folding_join(
            folding, outer->piece,
            add_piece(folding, start, outer->end, folding->symbol_of_piece[outer->piece]));
}

/* Makes one piece of the symbols at one address. Without a size it lasts until the next. */
static guint32 cut_piece(GmsPieceFolding *folding, const GmsKeyed *aliases, guint count,
                         Outer *outer)
{
    guint64 start = aliases[0].key, size = 0;
    const GmsSection *section = gms_object_code_section(folding->symbols->object, start);
    guint32 best = aliases[0].id;

    for (guint i = 0; i < count; i++) {
        const GmsSymbol *symbol = gms_piece_folding_symbol(folding, aliases[i].id);
        size = MAX(size, symbol->size);
        if (i > 0 && is_better_alias(symbol, gms_piece_folding_symbol(folding, best)))
            best = aliases[i].id;
    }
    if (!section || (size == 0 && start < outer->end))
        return GMS_NONE;

    guint64 room = section->address + section->size - start;
    guint64 end = start + (size > 0 ? MIN(size, room) : room);
    resume_outer(folding, outer, start);
    guint32 piece = add_piece(folding, start, end, best);
    gms_piece_folding_find_twins(folding, piece, aliases, count);
    if (size > 0 && end > outer->end)
        *outer = (Outer){piece, end};
    return piece;
}

static void cut_pieces(GmsPieceFolding *folding)
{
    guint count = folding->symbols->list->len;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count);
    Outer outer = {0};

    for (guint i = 0; i < count; i++)
        order[i] = (GmsKeyed){gms_piece_folding_symbol(folding, i)->address, i};
    gms_sort_keyed(order, count);
    for (guint first = 0, end = 0; first < count; first = end) {
        /* Linkers list symbols in no order, so that each is a cache miss. */
        __builtin_prefetch(gms_piece_folding_symbol(folding, order[MIN(first + 16, count - 1)].id));
        while (end < count && order[end].key == order[first].key)
            end++;
        guint32 piece = cut_piece(folding, order + first, end - first, &outer);
        for (guint i = first; i < end; i++)
            folding->piece_of_symbol[order[i].id] = piece;
    }
    resume_outer(folding, &outer, G_MAXUINT64);
}

static guint32 find_leader(GmsPieceFolding *folding, guint32 piece)
{
    guint32 *leaders = folding->leaders;

    while (leaders[piece] != piece)
        piece = leaders[piece] = leaders[leaders[piece]];
    return piece;
}

void gms_piece_folding_join(GmsPieceFolding *folding, guint32 piece, guint32 other)
{
    guint32 a = find_leader(folding, piece), b = find_leader(folding, other);

    folding->leaders[MAX(a, b)] = MIN(a, b);
}

/* Returns one of its pieces, or GMS_NONE. */
static guint32 join_overhead(GmsPieceFolding *folding)
{
    guint32 overhead = GMS_NONE;

    for (guint i = 0; i < folding->symbols->list->len; i++) {
        guint32 piece = folding->piece_of_symbol[i];
        if (!(gms_piece_folding_symbol(folding, i)->flags & GMS_SYMBOL_OVERHEAD) ||
            piece == GMS_NONE)
            continue;
        if (overhead != GMS_NONE)
            gms_piece_folding_join(folding, overhead, piece);
        overhead = piece;
    }
    return overhead;
}

static void number_functions(GmsPieceFolding *folding)
{
    GmsFunctions *functions = folding->functions;

    functions->kinds = g_new(guint8, functions->n_pieces + 1);
    for (guint32 i = 0; i < functions->n_pieces; i++) {
        guint32 leader = find_leader(folding, i);
        if (leader != i) {
            functions->pieces[i].function = functions->pieces[leader].function;
            continue;
        }
        guint32 flags = gms_piece_folding_symbol(folding, folding->symbol_of_piece[i])->flags;
        functions->kinds[functions->n_functions] =
            flags & GMS_SYMBOL_STUB ? GMS_FUNCTION_STUB : GMS_FUNCTION_CODE;
        functions->pieces[i].function = functions->n_functions++;
    }
    functions->kinds[functions->n_functions++] = GMS_FUNCTION_NO_SYMBOL;
}

/* The lower, the better the piece stands for its function. */
static guint rank_entry(const GmsPiece *piece)
{
    if (!(piece->flags & GMS_PIECE_CLONE))
        return 0;
    GmsSuffix suffix = gms_suffix_parse(piece->symbol);
    return suffix.base > 0 ? suffix.role : GMS_SUFFIX_COLD + 1;
}

static void list_members(GmsFunctions *functions)
{
    /* Shifted by one, so that filling it turns each count into a start. */
    guint32 *first = g_new0(guint32, functions->n_functions + 2);
    guint32 *members = g_new(guint32, functions->n_pieces + 1);

    for (guint32 i = 0; i < functions->n_pieces; i++)
        first[functions->pieces[i].function + 2]++;
    for (guint32 f = 0; f < functions->n_functions; f++)
        first[f + 2] += first[f + 1];
    for (guint32 i = 0; i < functions->n_pieces; i++)
        members[first[functions->pieces[i].function + 1]++] = i;

    for (guint32 f = 0; f < functions->n_functions; f++) {
        guint32 best = first[f];
        for (guint32 i = best + 1; i < first[f + 1]; i++)
            if (rank_entry(&functions->pieces[members[i]]) <
                rank_entry(&functions->pieces[members[best]]))
                best = i;
        if (best == first[f])
            continue;
        guint32 entry = members[best];
        memmove(members + first[f] + 1, members + first[f], (best - first[f]) * sizeof *members);
        members[first[f]] = entry;
    }
    functions->first_member = first;
    functions->members = members;
}

/* Fortran's main program, where there is one, rather than the main that starts it. */
static guint32 find_main(const GmsPieceFolding *folding)
{
    guint32 found = GMS_NONE;

    for (guint i = 0; i < folding->symbols->list->len; i++) {
        const GmsSymbol *symbol = gms_piece_folding_symbol(folding, i);
        guint32 piece = folding->piece_of_symbol[i];
        if (symbol->length > strlen("_QQmain") || piece == GMS_NONE)
            continue;
        if (g_str_equal(symbol->name, "MAIN__") || g_str_equal(symbol->name, "_QQmain"))
            return folding->functions->pieces[piece].function;
        if (g_str_equal(symbol->name, "main"))
            found = folding->functions->pieces[piece].function;
    }
    return found;
}

static void index_stretches(GmsFunctions *functions)
{
    const GmsPiece *pieces = functions->pieces;
    guint32 count = functions->n_pieces, piece = 0;

    if (count == 0)
        return;
    guint64 span = pieces[count - 1].end - pieces[0].start;
    while (span >> functions->stretch_bits > count)
        functions->stretch_bits++;
    functions->n_stretches = (span >> functions->stretch_bits) + 1;
    functions->first_of_stretch = g_new(guint32, functions->n_stretches + 1);
    for (guint64 stretch = 0; stretch < functions->n_stretches; stretch++) {
        while (piece < count &&
               pieces[piece].end - pieces[0].start <= stretch << functions->stretch_bits)
            piece++;
        functions->first_of_stretch[stretch] = piece;
    }
    functions->first_of_stretch[functions->n_stretches] = count;
}

void gms_functions_build(GmsFunctions *functions, const GmsSymbols *symbols, GmsDebug *debug)
{
    /* Each symbol can start a piece, and cut another in two. */
    gsize most = 2 * (gsize)symbols->list->len + 1;
    g_autofree guint32 *piece_of_symbol = g_new(guint32, symbols->list->len);
    g_autofree guint32 *symbol_of_piece = g_new(guint32, most);
    g_autofree guint32 *leaders = g_new(guint32, most);
    GmsPieceFolding folding = {symbols,         debug,           functions,
                               piece_of_symbol, symbol_of_piece, leaders};

    *functions = (GmsFunctions){
        .pieces = g_new(GmsPiece, most),
        .twins = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    cut_pieces(&folding);
    functions->pieces = g_renew(GmsPiece, functions->pieces, functions->n_pieces + 1);
    index_stretches(functions);
    gms_piece_folding_join_clones(&folding);
    gms_piece_folding_join_nameless(&folding);
    guint32 overhead = join_overhead(&folding);
    number_functions(&folding);
    if (overhead != GMS_NONE)
        functions->kinds[functions->pieces[overhead].function] = GMS_FUNCTION_OVERHEAD;
    list_members(functions);
    functions->main_function = find_main(&folding);
}

void gms_functions_clear(GmsFunctions *functions)
{
    g_free(functions->pieces);
    g_free(functions->first_member);
    g_free(functions->members);
    g_free(functions->kinds);
    g_clear_pointer(&functions->twins, g_hash_table_unref);
    g_free(functions->first_of_stretch);
}

guint32 gms_functions_piece_from(const GmsFunctions *functions, guint64 address)
{
    if (functions->n_pieces == 0 || address < functions->pieces[0].start)
        return 0;
    guint64 stretch = (address - functions->pieces[0].start) >> functions->stretch_bits;
    if (stretch >= functions->n_stretches)
        return functions->n_pieces;

    guint32 low = functions->first_of_stretch[stretch],
            high = functions->first_of_stretch[stretch + 1];
    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (functions->pieces[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const GmsPiece *gms_functions_piece_at(const GmsFunctions *functions, guint64 address)
{
    guint32 index = gms_functions_piece_from(functions, address);

    if (index == functions->n_pieces || functions->pieces[index].start > address)
        return NULL;
    return &functions->pieces[index];
}
