#pragma once

#include "base/sort.h"
#include "program/debug/debug.h"
#include "program/object/symbols.h"

/* A program's code, cut into pieces and gathered into functions. */
typedef struct {
    guint32 n_pieces;
    GmsPiece *pieces;
    guint32 n_functions;   /* the last is the one for code without a symbol */
    guint32 *first_member; /* function f has members[first_member[f]] up to [f + 1] */
    guint32 *members;
    guint8 *kinds;
    guint32 main_function;
    GHashTable *twins; /* from a piece's index to a NULL-terminated GPtrArray of symbols */
    /* The pieces' addresses in equal stretches, to narrow the search that every arc needs. */
    guint stretch_bits;
    guint32 n_stretches;
    guint32 *first_of_stretch; /* the first piece that ends after its start */
} GmsFunctions;

/* debug is asked only where the symbols leave doubt. */
void gms_functions_build(GmsFunctions *functions, const GmsSymbols *symbols, GmsDebug *debug);
void gms_functions_clear(GmsFunctions *functions);
guint32 gms_functions_piece_from(const GmsFunctions *functions, guint64 address);
/* NULL outside every piece. */
const GmsPiece *gms_functions_piece_at(const GmsFunctions *functions, guint64 address);

/* The state while they are built. Pieces that belong together are joined into one set. */
typedef struct {
    const GmsSymbols *symbols;
    GmsDebug *debug;
    GmsFunctions *functions;
    guint32 *piece_of_symbol; /* GMS_NONE for a symbol that has no code */
    guint32 *symbol_of_piece;
    guint32 *leaders;
} GmsPieceFolding;

void gms_piece_folding_join(GmsPieceFolding *folding, guint32 piece, guint32 other);
/* Notes the other functions among the symbols at a piece's address, whose ids aliases holds. */
void gms_piece_folding_find_twins(GmsPieceFolding *folding, guint32 piece, const GmsKeyed *aliases,
                                  guint count);
/* Joins each piece that a compiler made with the function that it was made from. */
void gms_piece_folding_join_clones(GmsPieceFolding *folding);
/* The same for Clang's OpenMP bodies that are not named after their function. */
void gms_piece_folding_join_nameless(GmsPieceFolding *folding);

static inline const GmsSymbol *gms_piece_folding_symbol(const GmsPieceFolding *folding,
                                                        guint32 index)
{
    return &g_array_index(folding->symbols->list, GmsSymbol, index);
}
