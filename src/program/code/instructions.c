#include "program/instructions.h"

#include <capstone.h>

#include "base/sort.h"
#include "program/decode/branch.h"
#include "program/program-private.h"
#include "program/starts.h"

typedef struct {
    cs_arch arch;
    cs_mode mode;
} Target;

/* Capstone 4 sets up its tables on first use, without a lock. */
static pthread_mutex_t capstone_lock = PTHREAD_MUTEX_INITIALIZER;

/* CS_ARCH_MAX for what it does not know. */
static Target choose_target(const GmsObject *object, gboolean is_thumb)
{
    cs_mode order = object->code_is_big_endian ? CS_MODE_BIG_ENDIAN : CS_MODE_LITTLE_ENDIAN;
    gboolean is_64_bit = object->info.pointer_size == 8;

    switch (object->info.arch) {
    case GMS_ARCH_X86:
        return (Target){CS_ARCH_X86, CS_MODE_32};
    case GMS_ARCH_X86_64:
        return (Target){CS_ARCH_X86, CS_MODE_64};
    case GMS_ARCH_PPC32:
    case GMS_ARCH_PPC64:
        return (Target){CS_ARCH_PPC, order | (is_64_bit ? CS_MODE_64 : CS_MODE_32)};
    case GMS_ARCH_ARM:
        return (Target){CS_ARCH_ARM, order | (is_thumb ? CS_MODE_THUMB : CS_MODE_ARM)};
    case GMS_ARCH_AARCH64:
        return (Target){CS_ARCH_ARM64, CS_MODE_ARM};
    case GMS_ARCH_S390:
        return (Target){CS_ARCH_SYSZ, CS_MODE_BIG_ENDIAN};
    case GMS_ARCH_MIPS:
        return (Target){CS_ARCH_MIPS, order | (is_64_bit ? CS_MODE_MIPS64 : CS_MODE_MIPS32)};
#if CS_API_MAJOR >= 5
    case GMS_ARCH_RISCV:
        return (Target){CS_ARCH_RISCV,
                        CS_MODE_RISCVC | (is_64_bit ? CS_MODE_RISCV64 : CS_MODE_RISCV32)};
#endif
    default:
        return (Target){CS_ARCH_MAX, CS_MODE_LITTLE_ENDIAN};
    }
}

static gboolean is_in_group(const cs_insn *instruction, guint group)
{
    return memchr(instruction->detail->groups, group, instruction->detail->groups_count) != NULL;
}

/* Where a branch leads, or 0. Capstone writes that as the last operand, for all but RISC-V. */
static guint64 find_target(const GmsObject *object, const cs_insn *instruction)
{
    const char *space = strrchr(instruction->op_str, ' ');
    const char *operand = space ? space + 1 : instruction->op_str;
    gboolean is_branch = is_in_group(instruction, CS_GRP_JUMP) ||
                         is_in_group(instruction, CS_GRP_CALL) || instruction->mnemonic[0] == 'j' ||
                         (instruction->mnemonic[0] == 'b' && !space);
    char *end;

    operand += *operand == '#';
    guint64 target = g_ascii_strtoull(operand, &end, 0);
    if (!is_branch || *end || end == operand)
        return 0;
    return object->info.arch == GMS_ARCH_RISCV ? instruction->address + target : target;
}

static guint32 find_callee(const GmsProgram *program, const GmsPiece *piece, const guint8 *end,
                           const cs_insn *instruction)
{
    const GmsObject *object = program->object;
    guint64 next = instruction->address + instruction->size;
    guint64 target = find_target(object, instruction);
    GmsArch arch = object->info.arch;

    /* Calls that take two instructions, or that Capstone does not class as calls. */
    if (arch == GMS_ARCH_RISCV || arch == GMS_ARCH_S390) {
        GmsBranchInstruction call =
            gms_branch_call_before(object, end, next - piece->start, next, FALSE);
        if (call.kind == GMS_BRANCH_DIRECT)
            target = call.target;
    }
    const GmsPiece *callee = target ? gms_functions_piece_at(&program->functions, target) : NULL;
    return callee && callee->function != piece->function ? callee->function : GMS_NONE;
}

static GmsInstruction describe_bytes(const guint8 *code, guint size, guint64 address)
{
    GString *bytes = g_string_new(NULL);

    for (guint i = 0; i < size; i++)
        g_string_append_printf(bytes, i > 0 ? ", 0x%02x" : "0x%02x", code[i]);
    return (GmsInstruction){address, size, GMS_NONE, g_strdup(".byte"),
                            g_string_free(bytes, FALSE)};
}

static gboolean add_piece(const GmsProgram *program, const GmsPiece *piece, GArray *instructions)
{
    const GmsObject *object = program->object;
    Target target = choose_target(object, (piece->flags & GMS_PIECE_THUMB) != 0);
    const guint8 *code = gms_object_code_at(object, piece->start, piece->end - piece->start);
    size_t left = code ? piece->end - piece->start : 0;
    uint64_t address = piece->start;
    csh handle;

    if (target.arch == CS_ARCH_MAX || cs_open(target.arch, target.mode, &handle) != CS_ERR_OK)
        return FALSE;
    cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *decoded = cs_malloc(handle);

    while (left > 0) {
        GmsInstruction instruction;
        if (cs_disasm_iter(handle, &code, &left, &address, decoded)) {
            instruction = (GmsInstruction){decoded->address, decoded->size,
                                           find_callee(program, piece, code, decoded),
                                           g_strdup(decoded->mnemonic), g_strdup(decoded->op_str)};
        } else {
            instruction =
                describe_bytes(code, gms_instruction_measure(program, piece, code, left), address);
            code += instruction.size;
            address += instruction.size;
            left -= instruction.size;
        }
        g_array_append_val(instructions, instruction);
    }
    cs_free(decoded, 1);
    cs_close(&handle);
    return TRUE;
}

static void clear_instruction(gpointer data)
{
    GmsInstruction *instruction = data;

    g_free(instruction->mnemonic);
    g_free(instruction->operands);
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsInstruction *)a)->address, ((const GmsInstruction *)b)->address);
}

GArray *gms_program_disassemble(GmsProgram *program, guint32 function)
{
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(GmsInstruction));
    guint32 count;
    const guint32 *members = gms_program_function_pieces(program, function, &count);
    gboolean known = choose_target(program->object, FALSE).arch != CS_ARCH_MAX;

    g_array_set_clear_func(instructions, clear_instruction);
    pthread_mutex_lock(&capstone_lock);
    for (guint32 i = 0; known && i < count; i++)
        known = add_piece(program, &program->functions.pieces[members[i]], instructions);
    pthread_mutex_unlock(&capstone_lock);
    g_array_sort(instructions, compare_addresses);
    return known ? g_steal_pointer(&instructions) : NULL;
}
