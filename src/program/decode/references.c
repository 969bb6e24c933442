#include "program/decode/references.h"

#include "program/decode/branch.h"

/* On 64-bit PowerPC, r2 points this far into the table of contents. */
#define TOC_BIAS 0x8000

typedef struct {
    const GmsObject *object;
    const GmsPiece *piece;
    GArray *references;
    guint64 end;       /* of the instruction being decoded */
    guint64 upper[32]; /* by register: the upper part of an address that was put there */
    guint32 has_upper; /* a bit for each register */
} Scan;

static void add(const Scan *scan, GmsReferenceKind kind, guint64 target)
{
    GmsReference reference = {scan->end, target, kind};

    if (scan->object->info.pointer_size == 4)
        reference.target = (guint32)target;
    if (kind != GMS_REFERENCE_JUMP || target < scan->piece->start || target >= scan->piece->end)
        g_array_append_val(scan->references, reference);
}

static void add_call(const Scan *scan, GmsBranchInstruction call)
{
    if (call.kind != GMS_BRANCH_NONE)
        add(scan, call.kind == GMS_BRANCH_DIRECT ? GMS_REFERENCE_CALL : GMS_REFERENCE_POINTER_CALL,
            call.target);
}

/* Adds what the four bytes at code[length - 4] name, counted from *base, or from the end of the
 * instruction if that is NULL. Returns whether the target is code. */
static gboolean add_x86_operand(Scan *scan, const guint8 *code, guint length, GmsReferenceKind kind,
                                const guint64 *base)
{
    scan->end += length;
    if (scan->end > scan->piece->end)
        return FALSE;
    guint64 target =
        (base ? *base : scan->end) + gms_sign_extend(gms_read_u32(code + length - 4, FALSE), 32);
    gboolean is_code = gms_program_info_has_code(&scan->object->info, target);

    if (is_code || (kind != GMS_REFERENCE_CALL && kind != GMS_REFERENCE_JUMP &&
                    target > scan->object->info.image_start))
        add(scan, kind, target);
    return is_code;
}

/* At least two bytes are at code. Returns whether they start an instruction that names code. */
static gboolean decode_x86(Scan *scan, const guint8 *code, guint64 left)
{
    static const guint64 absolute = 0;
    const GmsObject *object = scan->object;
    gboolean is_64_bit = object->info.arch == GMS_ARCH_X86_64;
    guint length;

    switch (code[0]) {
    case 0xe8: /* call */
        return add_x86_operand(scan, code, 5, GMS_REFERENCE_CALL, NULL);
    case 0xe9: /* jmp */
        return add_x86_operand(scan, code, 5, GMS_REFERENCE_JUMP, NULL);
    case 0x0f: /* jcc */
        return code[1] >> 4 == 8 && add_x86_operand(scan, code, 6, GMS_REFERENCE_JUMP, NULL);
    case 0xeb: /* short jmp */
        scan->end += 2;
        add(scan, GMS_REFERENCE_JUMP, scan->end + gms_sign_extend(code[1], 8));
        return FALSE;
    case 0x8b: /* mov */
    case 0x8d: /* lea */
        if (is_64_bit)
            return (code[1] & 0xc7) == 0x05 &&
                   add_x86_operand(scan, code, 6, GMS_REFERENCE_ADDRESS, NULL);
        if ((code[1] & 0xc7) == 0x05) {
            length = 6;
            break;
        }
        return code[1] >> 6 == 2 && object->global_offset_table != 0 &&
               add_x86_operand(scan, code, 6, GMS_REFERENCE_ADDRESS, &object->global_offset_table);
    case 0xff:
        if ((code[1] & 0x38) != 0x10) /* all but call */
            return FALSE;
        length = gms_branch_measure_x86_operand(code[1], left > 2 ? code[2] : 0);
        scan->end += length;
        if (length <= left)
            add_call(scan, gms_branch_call_before(object, code + length, length, scan->end, FALSE));
        return FALSE;
    case 0xc7: /* mov of a constant */
        length = gms_branch_measure_x86_operand(code[1], left > 2 ? code[2] : 0) + 4;
        break;
    default: /* push, or mov to a register */
        length = 5;
    }
    return (!object->info.is_relocatable || object->info.is_pe) &&
           add_x86_operand(scan, code, length, GMS_REFERENCE_ADDRESS, &absolute);
}

static void scan_x86(Scan *scan, const guint8 *code, guint64 size)
{
    static const guint8 may_refer[256] = {
        [0x0f] = 1, [0x68] = 1, [0x8b] = 1, [0x8d] = 1, [0xa1] = 1, [0xb8] = 1,
        [0xb9] = 1, [0xba] = 1, [0xbb] = 1, [0xbc] = 1, [0xbd] = 1, [0xbe] = 1,
        [0xbf] = 1, [0xc7] = 1, [0xe8] = 1, [0xe9] = 1, [0xeb] = 1, [0xff] = 1,
    };

    for (guint64 at = 0, operand_end = 0; at + 2 <= size; at++) {
        /* A negative offset ends in the byte that starts a call through a pointer. */
        if (!may_refer[code[at]] || (code[at] == 0xff && at < operand_end))
            continue;
        scan->end = scan->piece->start + at;
        if (decode_x86(scan, code + at, size - at))
            operand_end = scan->end - scan->piece->start;
    }
}

/* The other architectures make an address in two steps: the upper part, and then the rest. */

static void set_upper(Scan *scan, guint number, guint64 value)
{
    scan->upper[number] = value;
    scan->has_upper |= 1U << number;
}

static void add_lower(const Scan *scan, GmsReferenceKind kind, guint number, guint64 value)
{
    if (scan->has_upper >> number & 1)
        add(scan, kind, scan->upper[number] + value);
}

static void decode_aarch64(Scan *scan, guint32 word, guint64 address)
{
    guint64 offset = gms_sign_extend(gms_bits(word, 5, 19) << 2 | gms_bits(word, 29, 2), 21);

    if (word >> 26 == 0x05) /* b */
        add(scan, GMS_REFERENCE_JUMP, address + 4 * gms_sign_extend(word, 26));
    else if ((word & 0x9f000000) == 0x10000000) /* adr */
        add(scan, GMS_REFERENCE_ADDRESS, address + offset);
    else if ((word & 0x9f000000) == 0x90000000) /* adrp */
        set_upper(scan, gms_bits(word, 0, 5), ((address >> 12) + offset) << 12);
    else if (word >> 22 == 0x244 || word >> 22 == 0x3e5) /* add, ldr */
        add_lower(scan, GMS_REFERENCE_ADDRESS, gms_bits(word, 5, 5),
                  (guint64)gms_bits(word, 10, 12) << (word >> 22 == 0x3e5 ? 3 : 0));
}

static void decode_powerpc(Scan *scan, guint32 word, guint64 address)
{
    guint operation = word >> 26, to = gms_bits(word, 21, 5), from = gms_bits(word, 16, 5);
    guint64 constant = gms_sign_extend(word, 16);

    if ((word & 0xfc000003) == 0x48000000) /* b */
        add(scan, GMS_REFERENCE_JUMP, address + gms_sign_extend(word, 26));
    else if (operation == 15 && to != 2 && (from == 0 || from == 2)) /* lis, addis */
        set_upper(scan, to, (from == 2 ? scan->upper[2] : 0) + (constant << 16));
    else if (to != 2 && (operation == 14 || (operation == 58 && word % 4 == 0))) /* addi, ld */
        add_lower(scan, GMS_REFERENCE_ADDRESS, from, constant);
}

static void decode_riscv(Scan *scan, guint32 word, guint64 address)
{
    guint operation = word & 0x7f, from = gms_bits(word, 15, 5);
    guint64 constant = gms_sign_extend(word >> 20, 12);

    if (operation == 0x17 || operation == 0x37) /* auipc, lui */
        set_upper(scan, gms_bits(word, 7, 5),
                  (operation == 0x17 ? address : 0) + gms_sign_extend(word & 0xfffff000, 32));
    else if ((word & 0xfff) == 0x06f) /* j */
        add(scan, GMS_REFERENCE_JUMP, address + gms_branch_riscv_offset(word));
    else if ((word & 0x7fff) == 0x067) /* jr */
        add_lower(scan, GMS_REFERENCE_JUMP, from, constant);
    else if ((word & 0x707f) == 0x13 || operation == 0x03) /* addi, loads */
        add_lower(scan, GMS_REFERENCE_ADDRESS, from, constant);
}

static void decode_s390(const Scan *scan, guint32 first, guint32 word, guint64 address)
{
    guint64 target = address + 2 * gms_sign_extend(word, 32);

    if (first == 0xc0f4) /* jg */
        add(scan, GMS_REFERENCE_JUMP, target);
    else if ((first & 0xff0f) == 0xc000 || (first & 0xff0f) == 0xc408) /* larl, lgrl */
        add(scan, GMS_REFERENCE_ADDRESS, target);
}

static void decode_mips(Scan *scan, guint32 word, guint64 address)
{
    if (word >> 26 == 2) /* j */
        add(scan, GMS_REFERENCE_JUMP, address >> 28 << 28 | gms_bits(word, 0, 26) << 2);
    else if (word >> 26 == 15) /* lui */
        set_upper(scan, gms_bits(word, 16, 5), word << 16);
    else if (word >> 26 == 9 || word >> 26 == 35) /* addiu, lw */
        add_lower(scan, GMS_REFERENCE_ADDRESS, gms_bits(word, 21, 5), gms_sign_extend(word, 16));
}

/* Here the lower half comes first, unless the whole address is a constant among the code. */
static void decode_arm(Scan *scan, const guint8 *code, guint64 address)
{
    gboolean big_endian = scan->object->code_is_big_endian;
    guint32 word = gms_read_u32(code, big_endian);
    guint32 first = gms_read_u16(code, big_endian), second = gms_read_u16(code + 2, big_endian);
    gboolean is_move = (word & 0x0fb00000) == 0x03000000, is_top = gms_bits(word, 22, 1);
    guint32 half = gms_bits(word, 16, 4) << 12 | gms_bits(word, 0, 12);
    guint number = gms_bits(word, 12, 4);

    if (scan->piece->flags & GMS_PIECE_THUMB) {
        is_move = (first & 0xfb70) == 0xf240;
        is_top = gms_bits(first, 7, 1);
        half = gms_bits(first, 0, 4) << 12 | gms_bits(first, 10, 1) << 11 |
               gms_bits(second, 12, 3) << 8 | gms_bits(second, 0, 8);
        number = gms_bits(second, 8, 4);
        if (first >> 11 == 0x1e && (second & 0xd000) == 0x9000) /* b.w */
            add(scan, GMS_REFERENCE_JUMP, address + 4 + gms_branch_thumb_offset(first, second));
    } else if (address % 4 != 0) {
        return;
    } else if (word >> 24 == 0xea) { /* b */
        add(scan, GMS_REFERENCE_JUMP, address + 8 + 4 * gms_sign_extend(word, 24));
    }
    if (is_move && is_top)
        add_lower(scan, GMS_REFERENCE_ADDRESS, number, half << 16);
    else if (is_move)
        set_upper(scan, number, half);
    else if (address % 4 == 0 && !scan->object->info.is_relocatable)
        add(scan, GMS_REFERENCE_ADDRESS, gms_read_u32(code, scan->object->info.big_endian));
}

/* Decodes the four bytes at code, which end at scan->end. At least before bytes precede them. */
static void decode_word(Scan *scan, const guint8 *code, guint64 before)
{
    gboolean big_endian = scan->object->code_is_big_endian;
    guint32 word = gms_read_u32(code, big_endian);
    guint64 address = scan->end - 4;

    switch (scan->object->info.arch) {
    case GMS_ARCH_AARCH64:
        decode_aarch64(scan, word, address);
        break;
    case GMS_ARCH_PPC32:
    case GMS_ARCH_PPC64:
        decode_powerpc(scan, word, address);
        break;
    case GMS_ARCH_RISCV:
        decode_riscv(scan, word, address);
        break;
    case GMS_ARCH_S390:
        if (before >= 2)
            decode_s390(scan, gms_read_u16(code - 2, big_endian), word, address - 2);
        break;
    case GMS_ARCH_MIPS:
        decode_mips(scan, word, address);
        break;
    case GMS_ARCH_ARM:
        decode_arm(scan, code, address);
        break;
    default:
        break;
    }
}

void gms_references_find(const GmsObject *object, const GmsPiece *piece, GArray *references)
{
    guint64 size = piece->end - piece->start;
    const guint8 *code = gms_object_code_at(object, piece->start, size);
    guint step = gms_branch_alignment(object->info.arch);
    Scan scan = {.object = object, .piece = piece, .references = references};

    if (!code)
        return;
    if (gms_arch_is_x86(object->info.arch)) {
        scan_x86(&scan, code, size);
        return;
    }
    const GmsSection *table =
        object->info.arch == GMS_ARCH_PPC64 ? gms_object_find_section(object, ".got") : NULL;
    if (table)
        set_upper(&scan, 2, table->address + TOC_BIAS);
    for (guint64 at = step; at <= size; at += step) {
        scan.end = piece->start + at;
        add_call(&scan, gms_branch_call_before(object, code + at, at, scan.end,
                                               (piece->flags & GMS_PIECE_THUMB) != 0));
        if (at >= 4)
            decode_word(&scan, code + at - 4, at - 4);
    }
}
