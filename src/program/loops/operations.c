#include "program/loops/operations.h"

#include <pthread.h>
#include <string.h>

/* Capstone's groups miss branches on several architectures and say nothing of arithmetic, so the
 * text decides. Each pattern matches the start of "mnemonic operands", and the first match wins. */

#define ARM_CONDITION "(eq|ne|hs|cs|lo|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"
#define X86_ARITHMETIC "v?(h?add|h?sub|addsub|mul|min|max|fn?m(add|sub)\\w*)"

typedef const char *Patterns[GMS_N_OPERATIONS];

static const Patterns x86 = {
    [GMS_OPERATION_PADDING] = "nop|int3|xchg ax, ax$|lea e[sd]i, \\[e[sd]i\\]$",
    [GMS_OPERATION_STOP] = "(\\w+ )?ret|ud2|hlt",
    [GMS_OPERATION_CALL] = "(\\w+ )?call ",
    [GMS_OPERATION_JUMP] = "(\\w+ )?jmp ",
    [GMS_OPERATION_BRANCH] = "(bnd )?j|loop",
    [GMS_OPERATION_VECTOR_DIVISION] = "v?(div|sqrt)p",
    [GMS_OPERATION_SCALAR_DIVISION] = "v?(div|sqrt)s|fi?div|fsqrt",
    [GMS_OPERATION_INTEGER_DIVISION] = "i?div ",
    [GMS_OPERATION_VECTOR_ARITHMETIC] = X86_ARITHMETIC "p[sd] ",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = X86_ARITHMETIC "s[sd] |fi?(add|sub|mul)",
};

static const Patterns aarch64 = {
    [GMS_OPERATION_PADDING] = "nop",
    [GMS_OPERATION_STOP] = "ret|brk|udf",
    [GMS_OPERATION_CALL] = "bl |blr",
    [GMS_OPERATION_JUMP] = "b |br |bra",
    [GMS_OPERATION_BRANCH] = "b\\.|[ct]bn?z ",
    [GMS_OPERATION_VECTOR_DIVISION] = "f(divr?|sqrt) [vz]",
    [GMS_OPERATION_SCALAR_DIVISION] = "f(div|sqrt) ",
    [GMS_OPERATION_INTEGER_DIVISION] = "[su]div ",
    [GMS_OPERATION_VECTOR_ARITHMETIC] = "fn?(add|sub|mul|ml[as]|min|max|mad|msb)\\w* [vz]",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = "fn?(m?add|m?sub|mul|min|max)",
};

static const Patterns arm = {
    [GMS_OPERATION_PADDING] = "nop",
    [GMS_OPERATION_STOP] = "bx lr|(pop|ldm)(\\.w)? .*pc\\}|ldr(\\.w)? pc, \\[sp|udf",
    [GMS_OPERATION_CALL] = "blx?" ARM_CONDITION "? ",
    [GMS_OPERATION_JUMP] = "b(\\.w)? |bx |tb[bh] |(ldr|add|mov)(\\.w)? pc,",
    [GMS_OPERATION_BRANCH] = "b" ARM_CONDITION "(\\.w)? |cbn?z |(ldr|add)ls pc,",
    [GMS_OPERATION_SCALAR_DIVISION] = "v(div|sqrt)",
    [GMS_OPERATION_INTEGER_DIVISION] = "[su]div",
    [GMS_OPERATION_VECTOR_ARITHMETIC] = "v(add|sub|mul|ml[as]|fm[as])\\.f32 [dq]",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = "v(add|sub|n?mul|n?ml[as]|fn?m[as])\\w*\\.f",
};

static const Patterns powerpc = {
    [GMS_OPERATION_PADDING] = "nop|ori r2, r2, 0$",
    [GMS_OPERATION_STOP] = "blr |trap",
    [GMS_OPERATION_CALL] = "bla? |bctrl|blrl|bcl ",
    [GMS_OPERATION_JUMP] = "ba? |bctr ",
    [GMS_OPERATION_BRANCH] = "b(c|eq|ne|lt|le|gt|ge|so|ns|un|nu|t|f|dn?z[tf]?)[+-]? ",
    [GMS_OPERATION_VECTOR_DIVISION] = "xv(div|sqrt)",
    [GMS_OPERATION_SCALAR_DIVISION] = "(f|xs)(div|sqrt)",
    [GMS_OPERATION_INTEGER_DIVISION] = "div[wd]|mod[su][wd]",
    [GMS_OPERATION_VECTOR_ARITHMETIC] = "xvn?(m?add|m?sub|mul|min|max)|vn?m?(add|sub)fp",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = "(f|xs)n?(m?add|m?sub|mul|min|max)",
};

static const Patterns s390 = {
    [GMS_OPERATION_PADDING] = "nop|bcr 0,",
    [GMS_OPERATION_STOP] = "br %r14",
    [GMS_OPERATION_CALL] = "bras|basr",
    [GMS_OPERATION_JUMP] = "jg? |br? ",
    [GMS_OPERATION_BRANCH] = "j|brc|brx|cl?g?[ri]j",
    [GMS_OPERATION_VECTOR_DIVISION] = "vf(d|sq)",
    [GMS_OPERATION_SCALAR_DIVISION] = "wf(d|sq)|(d|sq)[de]br? ",
    [GMS_OPERATION_INTEGER_DIVISION] = "d(l?r|l|lgr?|sgf?r?) ",
    [GMS_OPERATION_VECTOR_ARITHMETIC] = "vf(a|s|m[as]?)[ds]b ",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = "wf(a|s|m[as]?)[ds]b |(a|s|m[ase]?)[de]br? ",
};

static const Patterns mips = {
    [GMS_OPERATION_PADDING] = "nop",
    [GMS_OPERATION_STOP] = "jr \\$ra",
    [GMS_OPERATION_CALL] = "jal|b\\w*al",
    [GMS_OPERATION_JUMP] = "[bj] |jr ",
    [GMS_OPERATION_BRANCH] = "b(eq|ne|[lg][te]|c1)",
    [GMS_OPERATION_SCALAR_DIVISION] = "(div|sqrt)\\.",
    [GMS_OPERATION_INTEGER_DIVISION] = "d?divu? ",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = "n?(m?add|m?sub|mul)\\.[sd] ",
};

static const Patterns riscv = {
    [GMS_OPERATION_PADDING] = "(c\\.)?nop",
    [GMS_OPERATION_STOP] = "ret|(c\\.)?(jr ra|ebreak)",
    [GMS_OPERATION_CALL] = "(c\\.)?jal",
    [GMS_OPERATION_JUMP] = "(c\\.)?jr? ",
    [GMS_OPERATION_BRANCH] = "(c\\.)?b(eq|ne|[lg][te])",
    [GMS_OPERATION_VECTOR_DIVISION] = "vf(r?div|sqrt)",
    [GMS_OPERATION_SCALAR_DIVISION] = "f(div|sqrt)",
    [GMS_OPERATION_INTEGER_DIVISION] = "div|rem",
    [GMS_OPERATION_VECTOR_ARITHMETIC] = "vfn?(m?add|m?sub|mul|macc|msac|min|max)",
    [GMS_OPERATION_SCALAR_ARITHMETIC] = "fn?(m?add|m?sub|mul|min|max)",
};

static const char *const *const patterns_by_arch[] = {
    [GMS_ARCH_X86] = x86,       [GMS_ARCH_X86_64] = x86, [GMS_ARCH_PPC32] = powerpc,
    [GMS_ARCH_PPC64] = powerpc, [GMS_ARCH_ARM] = arm,    [GMS_ARCH_AARCH64] = aarch64,
    [GMS_ARCH_RISCV] = riscv,   [GMS_ARCH_S390] = s390,  [GMS_ARCH_MIPS] = mips,
};

/* The group that matches has the number of its operation, since only named groups capture. */
static GRegex *compile(const char *const *patterns)
{
    g_autoptr(GString) all = g_string_new("(?!)");

    for (GmsOperation operation = 1; operation < GMS_N_OPERATIONS; operation++)
        g_string_append_printf(all, "|(?<o%d>%s)", operation,
                               patterns && patterns[operation] ? patterns[operation] : "(?!)");
    return g_regex_new(all->str, G_REGEX_ANCHORED | G_REGEX_NO_AUTO_CAPTURE | G_REGEX_RAW, 0, NULL);
}

static const GRegex *get_regex(GmsArch arch)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GRegex *compiled[G_N_ELEMENTS(patterns_by_arch)];

    pthread_mutex_lock(&lock);
    if (!compiled[arch])
        compiled[arch] = compile(patterns_by_arch[arch]);
    pthread_mutex_unlock(&lock);
    return compiled[arch];
}

GmsOperation gms_instruction_classify(GmsArch arch, const GmsInstruction *instruction)
{
    g_autofree char *text = g_strconcat(instruction->mnemonic, " ", instruction->operands, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(get_regex(arch), text, 0, &match))
        return GMS_OPERATION_OTHER;
    return g_match_info_get_match_count(match) - 1;
}

/* Capstone writes the target as the last operand, and for RISC-V as a distance. */
guint64 gms_instruction_jump_target(GmsArch arch, const GmsInstruction *instruction)
{
    const char *space = strrchr(instruction->operands, ' ');
    const char *operand = space ? space + 1 : instruction->operands;
    char *end;

    operand += *operand == '#';
    guint64 target = g_ascii_strtoull(operand, &end, 0);
    if (*end || end == operand || g_str_has_prefix(instruction->operands, "pc,"))
        return 0;
    return arch == GMS_ARCH_RISCV ? instruction->address + target : target;
}
