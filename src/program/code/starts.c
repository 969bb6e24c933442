#include "program/starts.h"

#include "program/decode/x86-length.h"
#include "program/program-private.h"

/* No function is longer; a label before a table of data may be. */
#define MAX_PIECE_BYTES (16 << 20)

static guint measure(const GmsObject *object, const GmsPiece *piece, const guint8 *code,
                     guint64 left, GmsX86Kind *kind)
{
    guint8 padded[GMS_X86_READ_AHEAD];

    if (left < sizeof padded)
        code = memcpy(memset(padded, 0, sizeof padded), code, left);
    *kind = GMS_X86_PLAIN;
    switch (object->info.arch) {
    case GMS_ARCH_X86:
    case GMS_ARCH_X86_64:
        return gms_x86_measure(code, object->info.arch == GMS_ARCH_X86_64, kind);
    case GMS_ARCH_ARM:
        return (piece->flags & GMS_PIECE_THUMB) && code[!object->code_is_big_endian] < 0xe8 ? 2 : 4;
    case GMS_ARCH_RISCV:
        return (code[0] & 3) == 3 ? 4 : 2;
    case GMS_ARCH_S390:
        return code[0] < 0x40 ? 2 : code[0] < 0xc0 ? 4 : 6;
    case GMS_ARCH_OTHER:
        return 0;
    default:
        return 4;
    }
}

guint gms_instruction_measure(const GmsProgram *program, const GmsPiece *piece, const guint8 *code,
                              guint64 left)
{
    GmsX86Kind kind;
    guint size = measure(program->object, piece, code, left, &kind);

    return MIN(size, left);
}

gboolean gms_program_has_word_instructions(const GmsProgram *program)
{
    GmsArch arch = program->info.arch;

    return (arch == GMS_ARCH_MIPS && !program->object->has_short_mips_code) ||
           arch == GMS_ARCH_PPC32 || arch == GMS_ARCH_PPC64 || arch == GMS_ARCH_AARCH64;
}

/* Where the data that lies among the code at address ends; address itself if there is none. */
static guint64 skip_data(const GmsProgram *program, guint64 address)
{
    const GArray *marks = program->symbols->data_marks;
    const GmsKeyed *mark = (const GmsKeyed *)(void *)marks->data;
    guint next = 0;

    for (guint high = marks->len; next < high;) {
        guint middle = next + (high - next) / 2;
        if (mark[middle].key <= address)
            next = middle + 1;
        else
            high = middle;
    }
    if (next == 0 || !mark[next - 1].id)
        return address;
    return next < marks->len ? mark[next].key : G_MAXUINT64;
}

/* How far a conditional jump leads back from its own start. 0 for any other instruction. */
static guint64 measure_jump_back(const GmsObject *object, const GmsPiece *piece, const guint8 *code,
                                 guint size)
{
    gint64 distance = 0;

    if (gms_arch_is_x86(object->info.arch)) {
        if (size == 2 && code[0] >> 4 == 7)
            distance = 2 + (gint8)code[1];
        else if (size == 6 && code[0] == 0x0f && code[1] >> 4 == 8)
            distance = 6 + (gint64)(gint32)gms_read_u32(code + 2, FALSE);
    } else if (piece->flags & GMS_PIECE_THUMB && size >= 2) {
        guint first = gms_read_u16(code, object->code_is_big_endian);
        guint second = size == 4 ? gms_read_u16(code + 2, object->code_is_big_endian) : 0;
        if (first >= 0xd000 && first < 0xde00)
            distance = 4 + 2 * (gint8)(first & 0xff);
        else if ((first & 0xfc00) == 0xf400 && first < 0xf780 && (second & 0xf800) == 0xa800)
            distance = 4 + 2 * (gint)((first & 0x3f) << 11 | (second & 0x7ff)) - (1 << 18);
    }
    return MAX(-distance, 0);
}

guint gms_starts_find(const GmsStart *starts, guint count, guint64 offset)
{
    guint low = 0;

    for (guint high = count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (starts[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gboolean gms_starts_list(const GmsProgram *program, const GmsPiece *piece, GArray *starts)
{
    const GmsObject *object = program->object;
    guint64 length = piece->end - piece->start;
    const guint8 *code = gms_object_code_at(object, piece->start, length);
    gboolean has_data = program->symbols->data_marks->len > 0, follows_jump = FALSE;
    gint32 ended = 0;
    guint count = 0;

    if (!code || length > MAX_PIECE_BYTES || object->info.arch == GMS_ARCH_OTHER ||
        object->has_short_mips_code)
        return FALSE;

    /* At first, loops holds how many more there are than at the instruction before. */
    GmsStart *all = (GmsStart *)(void *)g_array_set_size(starts, length)->data;
    for (guint64 at = 0, size; at < length; at += size) {
        GmsX86Kind kind;

        size = has_data ? MIN(skip_data(program, piece->start + at), piece->end) - piece->start - at
                        : 0;
        if (size > 0)
            continue;
        size = measure(object, piece, code + at, length - at, &kind);
        size = MIN(size, length - at);

        /* Without optimisation GCC also jumps to a lone nop, which then aligns nothing. */
        gboolean is_padding = follows_jump && kind == GMS_X86_FILLER &&
                              (code[at] != 0x90 || (piece->start + at + 1) % 8 == 0);
        follows_jump = is_padding || kind == GMS_X86_LEAVES;
        if (is_padding)
            continue;
        all[count++] = (GmsStart){at, -ended};

        guint64 back = measure_jump_back(object, piece, code + at, size);
        ended = back > 0 && back <= at;
        if (ended)
            all[gms_starts_find(all, count, at - back)].loops++;
    }
    for (guint i = 1; i < count; i++)
        all[i].loops += all[i - 1].loops;
    g_array_set_size(starts, count);
    return TRUE;
}
