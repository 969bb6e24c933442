/* Before version 17 Clang calls every OpenMP body ".omp_outlined.". Its function is the one that
 * takes its address. */

#include "program/decode/references.h"
#include "program/functions/functions.h"

static gboolean is_nameless(const GmsPiece *piece)
{
    return (piece->flags & GMS_PIECE_OPENMP) && piece->symbol[0] == '.';
}

static void find_users(const GmsPieceFolding *folding, guint32 *users)
{
    const GmsFunctions *functions = folding->functions;
    const GmsObject *object = folding->symbols->object;
    g_autoptr(GArray) references = g_array_new(FALSE, FALSE, sizeof(GmsReference));

    for (guint32 i = 0; i < functions->n_pieces; i++) {
        guint64 start = functions->pieces[i].start;

        g_array_set_size(references, 0);
        gms_references_find(object, &functions->pieces[i], references);
        for (guint r = 0; r < references->len; r++) {
            guint64 target =
                gms_object_resolve(object, g_array_index(references, GmsReference, r).target);
            const GmsPiece *body = target ? gms_functions_piece_at(functions, target) : NULL;
            if (!body || body->start != target || !is_nameless(body) || target == start)
                continue;
            /* Where the function was also inlined, the original is the nearest before the body. */
            guint32 *user = &users[body - functions->pieces];
            if (*user == GMS_NONE || start < target)
                *user = i;
        }
    }
}

void gms_piece_folding_join_nameless(GmsPieceFolding *folding)
{
    const GmsFunctions *functions = folding->functions;
    guint32 first = 0;

    while (first < functions->n_pieces && !is_nameless(&functions->pieces[first]))
        first++;
    if (first == functions->n_pieces)
        return;

    g_autofree guint32 *users = gms_ids_new(functions->n_pieces);
    find_users(folding, users);
    /* Failing that, Clang puts a body right after its function. */
    for (guint32 i = first; i < functions->n_pieces; i++)
        if (is_nameless(&functions->pieces[i]) && (i > 0 || users[i] != GMS_NONE))
            gms_piece_folding_join(folding, i, users[i] != GMS_NONE ? users[i] : i - 1);
}
