#include "program/decode/branch.h"

static const GmsBranchInstruction none = {GMS_BRANCH_NONE, 0};
static const GmsBranchInstruction indirect = {GMS_BRANCH_INDIRECT, 0};

static GmsBranchInstruction direct(guint64 target)
{
    return (GmsBranchInstruction){GMS_BRANCH_DIRECT, target};
}

guint gms_branch_measure_x86_operand(guint8 modrm, guint8 sib)
{
    guint mode = modrm >> 6, base = modrm & 7;
    gboolean has_sib = mode != 3 && base == 4;

    if (mode == 0 && (has_sib ? sib & 7 : base) == 5)
        return 6 + has_sib;
    return 2 + has_sib + (mode == 1 ? 1 : mode == 2 ? 4 : 0);
}

static GmsBranchInstruction decode_x86(const GmsObject *object, const guint8 *end,
                                       guint64 available, guint64 address)
{
    guint64 operand = available >= 5 ? gms_sign_extend(gms_read_u32(end - 4, FALSE), 32) : 0;
    gboolean is_64_bit = object->info.arch == GMS_ARCH_X86_64;

    if (available >= 5 && end[-5] == 0xe8 &&
        gms_program_info_has_code(&object->info, address + operand))
        return direct(address + operand);
    for (guint length = 2; length <= MIN(available, 7); length++) {
        const guint8 *code = end - length;
        if (code[0] != 0xff || gms_bits(code[1], 3, 3) != 2 ||
            gms_branch_measure_x86_operand(code[1], length > 2 ? code[2] : 0) != length)
            continue;
        if (code[1] == 0x15)
            return (GmsBranchInstruction){GMS_BRANCH_INDIRECT,
                                          is_64_bit ? address + operand : (guint32)operand};
        if (length == 6 && !is_64_bit)
            return (GmsBranchInstruction){GMS_BRANCH_INDIRECT,
                                          object->global_offset_table + operand};
        return indirect;
    }
    return none;
}

static GmsBranchInstruction decode_powerpc(guint32 word, guint64 address)
{
    if ((word & 0xfc000003) == 0x48000001) /* bl */
        return direct(address - 4 + gms_sign_extend(word & ~3U, 26));
    return (word & 0xfc0003ff) == 0x4c000021 ? indirect : none; /* bctrl, blrl */
}

static GmsBranchInstruction decode_aarch64(guint32 word, guint64 address)
{
    if (word >> 26 == 0x25) /* bl */
        return direct(address - 4 + 4 * gms_sign_extend(word, 26));
    return (word & 0xfefff000) == 0xd63f0000 ? indirect : none; /* blr, blraa */
}

static GmsBranchInstruction decode_arm(guint32 word, guint64 address)
{
    guint64 target = address + 4 + 4 * gms_sign_extend(word, 24);

    if (word >> 25 == 0x7d) /* blx */
        return direct(target + 2 * gms_bits(word, 24, 1));
    if (gms_bits(word, 24, 4) == 0xb) /* bl */
        return direct(target);
    return (word & 0x0ffffff0) == 0x012fff30 ? indirect : none; /* blx with a register */
}

guint64 gms_branch_thumb_offset(guint32 first, guint32 second)
{
    guint32 sign = gms_bits(first, 10, 1);

    return gms_sign_extend(sign << 24 | (gms_bits(second, 13, 1) == sign) << 23 |
                               (gms_bits(second, 11, 1) == sign) << 22 |
                               gms_bits(first, 0, 10) << 12 | gms_bits(second, 0, 11) << 1,
                           25);
}

static GmsBranchInstruction decode_thumb(guint32 first, guint32 second, guint64 address)
{
    if (first >> 11 == 0x1e && second >> 14 == 3) { /* bl, blx */
        guint64 base = gms_bits(second, 12, 1) ? address : address & ~G_GUINT64_CONSTANT(3);
        return direct(base + gms_branch_thumb_offset(first, second));
    }
    return (second & 0xff87) == 0x4780 ? indirect : none; /* blx with a register */
}

guint64 gms_branch_riscv_offset(guint32 word)
{
    return gms_sign_extend(gms_bits(word, 31, 1) << 20 | gms_bits(word, 12, 8) << 12 |
                               gms_bits(word, 20, 1) << 11 | gms_bits(word, 21, 10) << 1,
                           21);
}

static GmsBranchInstruction decode_riscv(guint32 previous, guint32 word, guint64 address,
                                         gboolean is_32_bit)
{
    guint32 half = word >> 16;

    if ((word & 0xfff) == 0x0ef) /* jal ra */
        return direct(address - 4 + gms_branch_riscv_offset(word));
    if ((word & 0x7fff) == 0x0e7) { /* jalr ra, perhaps after auipc */
        if ((previous & 0x7f) != 0x17 || gms_bits(previous, 7, 5) != gms_bits(word, 15, 5))
            return indirect;
        return direct(address - 8 + gms_sign_extend(previous & 0xfffff000, 32) +
                      gms_sign_extend(word >> 20, 12));
    }
    if (is_32_bit && (half & 0xe003) == 0x2001) /* c.jal */
        return direct(address - 2 +
                      gms_sign_extend(gms_bits(half, 12, 1) << 11 | gms_bits(half, 8, 1) << 10 |
                                          gms_bits(half, 9, 2) << 8 | gms_bits(half, 6, 1) << 7 |
                                          gms_bits(half, 7, 1) << 6 | gms_bits(half, 2, 1) << 5 |
                                          gms_bits(half, 11, 1) << 4 | gms_bits(half, 3, 3) << 1,
                                      12));
    return (half & 0xf07f) == 0x9002 && gms_bits(half, 7, 5) != 0 ? indirect : none; /* c.jalr */
}

static GmsBranchInstruction decode_s390(guint32 previous, guint32 word, guint64 address)
{
    if ((previous & 0xffff) == 0xc0e5) /* brasl %r14 */
        return direct(address - 6 + 2 * gms_sign_extend(word, 32));
    if (word >> 16 == 0xa7e5) /* bras %r14 */
        return direct(address - 4 + 2 * gms_sign_extend(word, 16));
    return (word & 0xfff0) == 0x0de0 ? indirect : none; /* basr %r14 */
}

/* word is the one before the delay slot. */
static GmsBranchInstruction decode_mips(guint32 word, guint64 address)
{
    if (word >> 26 == 3) /* jal */
        return direct((address - 4) >> 28 << 28 | gms_bits(word, 0, 26) << 2);
    if (word >> 16 == 0x0411) /* bal */
        return direct(address - 4 + 4 * gms_sign_extend(word, 16));
    return (word & 0xfc1ff83f) == 0xf809 ? indirect : none; /* jalr */
}

GmsBranchInstruction gms_branch_call_before(const GmsObject *object, const guint8 *end,
                                            guint64 available, guint64 address, gboolean is_thumb)
{
    GmsArch arch = object->info.arch;
    gboolean big_endian = object->code_is_big_endian;
    guint8 last[8] = {0};
    gsize known = MIN(available, sizeof last);

    if (gms_arch_is_x86(arch))
        return decode_x86(object, end, available, address);
    memcpy(last + sizeof last - known, end - known, known);
    guint32 previous = gms_read_u32(last, big_endian), word = gms_read_u32(last + 4, big_endian);

    switch (arch) {
    case GMS_ARCH_PPC32:
    case GMS_ARCH_PPC64:
        return decode_powerpc(word, address);
    case GMS_ARCH_AARCH64:
        return decode_aarch64(word, address);
    case GMS_ARCH_ARM:
        if (is_thumb)
            return decode_thumb(gms_read_u16(last + 4, big_endian),
                                gms_read_u16(last + 6, big_endian), address);
        return address % 4 == 0 ? decode_arm(word, address) : none;
    case GMS_ARCH_RISCV:
        return decode_riscv(previous, word, address, object->info.pointer_size == 4);
    case GMS_ARCH_S390:
        return decode_s390(previous, word, address);
    case GMS_ARCH_MIPS:
        return decode_mips(previous, address);
    default:
        return none;
    }
}

guint gms_branch_alignment(GmsArch arch)
{
    if (gms_arch_is_x86(arch))
        return 1;
    return arch == GMS_ARCH_ARM || arch == GMS_ARCH_RISCV || arch == GMS_ARCH_S390 ? 2 : 4;
}
