#include "program/branch.h"
#include "program/program-private.h"

/* How well a call explains an arc. */
typedef enum {
    CANNOT,
    TO_ANOTHER, /* which may have ended in a jump to the callee, though none was found */
    THROUGH_POINTER,
    THROUGH_JUMP,
    TO_CALLEE,
} Fit;

/* A function that passes a call on is usually small, and the search must stay cheap. */
#define MAX_JUMP_SEARCH_BYTES 4096

static gboolean is_inside(const GmsProgram *program, guint32 function, guint64 address)
{
    guint32 count;
    const guint32 *members = gms_program_function_pieces(program, function, &count);

    for (guint32 i = 0; i < count; i++) {
        const GmsPiece *piece = &program->functions.pieces[members[i]];
        if (address >= piece->start && address < piece->end)
            return TRUE;
    }
    return FALSE;
}

/* Most arcs are direct calls on x86, where this saves decoding at every byte. */
static gboolean find_x86_direct(const GmsProgram *program, guint64 low, guint64 high,
                                guint32 callee, guint64 *return_address)
{
    const guint8 *code = gms_object_code_at(program->object, low - 5, high - low + 4);

    for (guint64 i = 0; code && i < high - low; i++) {
        if (code[i] == 0xe8 &&
            is_inside(program, callee,
                      low + i + gms_sign_extend(gms_read_u32(code + i + 1, FALSE), 32))) {
            *return_address = low + i;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean jumps_on_x86(const GmsProgram *program, const GmsPiece *piece, guint32 callee)
{
    guint64 size = MIN(piece->end - piece->start, MAX_JUMP_SEARCH_BYTES);
    const guint8 *code = gms_object_code_at(program->object, piece->start, size);

    for (guint64 i = 0; code && i + 2 <= size; i++) {
        guint length = code[i] == 0xeb ? 2 : code[i] == 0xe9 && i + 5 <= size ? 5 : 0;
        if (length == 0)
            continue;
        guint64 offset = length == 2 ? gms_sign_extend(code[i + 1], 8)
                                     : gms_sign_extend(gms_read_u32(code + i + 1, FALSE), 32);
        if (is_inside(program, callee, piece->start + i + length + offset))
            return TRUE;
    }
    return FALSE;
}

static Fit judge(const GmsProgram *program, GmsBranch call, guint32 callee)
{
    if (call.kind == GMS_BRANCH_NONE)
        return CANNOT;
    if (call.kind == GMS_BRANCH_INDIRECT)
        return call.target && call.target == program->symbols->mcount_slot ? CANNOT
                                                                           : THROUGH_POINTER;

    const GmsPiece *piece = gms_functions_piece_at(&program->functions, call.target);
    if (!piece)
        return callee == gms_program_no_symbol_function(program) ? TO_CALLEE : CANNOT;
    if (piece->function == callee)
        return TO_CALLEE;
    if (gms_program_function_kind(program, piece->function) == GMS_FUNCTION_OVERHEAD)
        return CANNOT;
    if (gms_branch_alignment(program->info.arch) == 1 && jumps_on_x86(program, piece, callee))
        return THROUGH_JUMP;
    return TO_ANOTHER;
}

gboolean gms_program_find_return(GmsProgram *program, guint64 low, guint64 high, guint32 callee,
                                 guint64 *return_address)
{
    guint step = gms_branch_alignment(program->info.arch);
    Fit best = CANNOT;

    if (low >= high || high > G_MAXUINT64 - step)
        return FALSE;
    if (step == 1 && find_x86_direct(program, low, high, callee, return_address))
        return TRUE;

    for (guint64 address = low + -low % step; address < high && best != TO_CALLEE;
         address += step) {
        const GmsPiece *piece = gms_functions_piece_at(&program->functions, address - 1);
        guint64 available = piece ? address - piece->start : 0;
        const guint8 *code =
            piece ? gms_object_code_at(program->object, piece->start, available) : NULL;
        if (!code)
            continue;
        Fit fit = judge(program,
                        gms_branch_call_before(program->object, code + available, available,
                                               address, (piece->flags & GMS_PIECE_THUMB) != 0),
                        callee);
        if (fit > best) {
            best = fit;
            *return_address = address;
        }
    }
    return best != CANNOT;
}
