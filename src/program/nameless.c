/* Before version 17 Clang calls every OpenMP body ".omp_outlined.". Its function is the one that
 * takes its address. */

#include "program/functions.h"

static gboolean is_nameless(const GmsPiece *piece)
{
    return (piece->flags & GMS_PIECE_OPENMP) && piece->symbol[0] == '.';
}

/* What the instruction whose last four bytes are at code[at] refers to, or 0. */
static guint64 find_x86_reference(const guint8 *code, guint64 at, guint64 start)
{
    guint32 operand = gms_read_u32(code + at, FALSE);
    guint8 before = code[at - 1];

    if (before == 0xe8 || before == 0xe9 || (code[at - 2] == 0x8d && (before & 0xc7) == 0x05))
        return start + at + 4 + gms_sign_extend(operand, 32);       /* call, jmp, lea */
    return (before & 0xf8) == 0xb8 || before == 0x68 ? operand : 0; /* mov, push */
}

static void find_x86_users(const GmsFolding *folding, guint32 *users)
{
    const GmsFunctions *functions = folding->functions;

    for (guint32 i = 0; i < functions->n_pieces; i++) {
        guint64 start = functions->pieces[i].start, size = functions->pieces[i].end - start;
        const guint8 *code = gms_object_code_at(folding->symbols->object, start, size);
        for (guint64 at = 2; code && at + 4 <= size; at++) {
            guint64 target = find_x86_reference(code, at, start);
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

void gms_folding_join_nameless(GmsFolding *folding)
{
    const GmsFunctions *functions = folding->functions;
    GmsArch arch = folding->symbols->object->info.arch;
    guint32 first = 0;

    while (first < functions->n_pieces && !is_nameless(&functions->pieces[first]))
        first++;
    if (first == functions->n_pieces)
        return;

    g_autofree guint32 *users = gms_ids_new(functions->n_pieces);
    if (gms_arch_is_x86(arch))
        find_x86_users(folding, users);
    /* Failing that, Clang puts a body right after its function. */
    for (guint32 i = first; i < functions->n_pieces; i++)
        if (is_nameless(&functions->pieces[i]) && (i > 0 || users[i] != GMS_NONE))
            gms_folding_join(folding, i, users[i] != GMS_NONE ? users[i] : i - 1);
}
