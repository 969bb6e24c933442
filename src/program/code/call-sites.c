#include "program/call-sites.h"

#include "program/decode/branch.h"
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

/* mcount is called within this many bytes of a function's entry. */
#define MAX_PROLOGUE_BYTES 512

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

static GmsFunctionKind kind_of(const GmsProgram *program, const GmsPiece *piece)
{
    return piece ? gms_program_function_kind(program, piece->function) : GMS_FUNCTION_NO_SYMBOL;
}

static gboolean calls_mcount(const GmsProgram *program, GmsBranchInstruction call)
{
    if (call.kind != GMS_BRANCH_DIRECT)
        return call.target != 0 && call.target == program->symbols->mcount_slot;
    return kind_of(program, gms_functions_piece_at(&program->functions, call.target)) ==
           GMS_FUNCTION_OVERHEAD;
}

static Fit judge(const GmsProgram *program, GmsBranchInstruction call, guint32 callee)
{
    if (call.kind == GMS_BRANCH_NONE)
        return CANNOT;
    if (callee == GMS_NONE)
        return TO_CALLEE;
    if (call.kind == GMS_BRANCH_INDIRECT)
        return calls_mcount(program, call) ? CANNOT : THROUGH_POINTER;

    const GmsPiece *piece = gms_functions_piece_at(&program->functions, call.target);
    if (callee == (piece ? piece->function : gms_program_no_symbol_function(program)))
        return TO_CALLEE;
    if (!piece || kind_of(program, piece) == GMS_FUNCTION_OVERHEAD)
        return CANNOT;
    if (gms_arch_is_x86(program->info.arch) && jumps_on_x86(program, piece, callee))
        return THROUGH_JUMP;
    return TO_ANOTHER;
}

/* piece holds the byte before address, or is NULL if none does. */
static GmsBranchInstruction decode_before(const GmsProgram *program, const GmsPiece *piece,
                                          guint64 address)
{
    const GmsSection *section = gms_object_code_section(program->object, address - 1);

    if (!section || !section->data)
        return (GmsBranchInstruction){GMS_BRANCH_NONE, 0};
    return gms_branch_call_before(program->object, section->data + (address - section->address),
                                  address - (piece ? piece->start : section->address), address,
                                  piece && (piece->flags & GMS_PIECE_THUMB));
}

gboolean gms_program_find_return(GmsProgram *program, guint64 low, guint64 high, guint32 callee,
                                 guint64 *return_address)
{
    guint step = gms_branch_alignment(program->info.arch);
    const GmsPiece *piece = NULL;
    Fit best = CANNOT;

    if (low >= high || high > G_MAXUINT64 - step)
        return FALSE;
    if (gms_arch_is_x86(program->info.arch) && callee != GMS_NONE &&
        find_x86_direct(program, low, high, callee, return_address))
        return TRUE;

    for (guint64 address = low + -low % step; address < high && best != TO_CALLEE;
         address += step) {
        if (!piece || address > piece->end)
            piece = gms_functions_piece_at(&program->functions, address - 1);
        Fit fit = judge(program, decode_before(program, piece, address), callee);
        if (fit > best) {
            best = fit;
            *return_address = address;
        }
    }
    return best != CANNOT;
}

const GmsPiece *gms_program_find_only_caller(GmsProgram *program, guint64 low, guint64 high,
                                             guint32 callee)
{
    guint step = gms_branch_alignment(program->info.arch);
    const GmsPiece *caller = NULL;
    Fit best = CANNOT;

    for (guint64 address = low + -low % step; address >= low && address < high; address += step) {
        const GmsPiece *piece = gms_functions_piece_at(&program->functions, address - 1);
        Fit fit = judge(program, decode_before(program, piece, address), callee);

        if (fit > best)
            caller = piece;
        else if (fit == best && caller && (!piece || piece->function != caller->function))
            caller = NULL;
        best = MAX(best, fit);
    }
    return caller;
}

GmsAnswer gms_program_function_is_instrumented(GmsProgram *program, guint32 function)
{
    guint step = gms_branch_alignment(program->info.arch);
    const GmsPiece *entry = gms_program_function_entry(program, function);
    gboolean may_hide_call = program->info.arch == GMS_ARCH_OTHER;

    if (!entry)
        return GMS_UNKNOWN;
    if (!program->info.uses_mcount)
        return program->info.has_symbols ? GMS_NO : GMS_UNKNOWN;

    for (guint64 at = step; at <= MIN(entry->end - entry->start, MAX_PROLOGUE_BYTES); at += step) {
        GmsBranchInstruction call = decode_before(program, entry, entry->start + at);
        if (calls_mcount(program, call))
            return GMS_YES;
        /* Position-independent MIPS code makes every call through a register. */
        may_hide_call |= call.kind == GMS_BRANCH_INDIRECT && program->info.arch == GMS_ARCH_MIPS;
    }
    /* A call to mcount cannot be told from others if nothing here is known to lead to it. */
    gboolean knows_mcount =
        program->symbols->mcount_slot != 0 && gms_arch_is_x86(program->info.arch);
    knows_mcount |= memchr(program->functions.kinds, GMS_FUNCTION_OVERHEAD,
                           program->functions.n_functions) != NULL;
    return knows_mcount && !may_hide_call ? GMS_NO : GMS_UNKNOWN;
}
