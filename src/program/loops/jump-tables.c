/* Compilers for x86 write a switch in one of two ways, after a "cmp …, LAST" and a "ja":
 *
 *     jmp qword ptr [rax*8 + TABLE]              lea rdx, [rip + TABLE]
 *                                                movsxd rax, dword ptr [rdx + rax*4]
 *                                                add rax, rdx
 *                                                jmp rax
 */

#include "program/loops/jump-tables.h"

#include <string.h>

#include "program/program-private.h"

/* The check of the bounds lies within this many instructions of the jump. */
#define CHECK_DISTANCE 16
/* The lea may have been moved out of a loop. */
#define ADDRESS_DISTANCE 4096
#define MOST_CASES 4096

static guint64 read_last_number(const char *operands)
{
    const char *space = strrchr(operands, ' ');

    return space ? g_ascii_strtoull(space + 1, NULL, 0) : 0;
}

static guint64 count_cases(const GmsInstruction *jump, guint n_before)
{
    gboolean is_checked = FALSE;

    for (const GmsInstruction *at = jump; at > jump - MIN(n_before, CHECK_DISTANCE);) {
        is_checked |= g_str_equal((--at)->mnemonic, "ja");
        if (is_checked && (g_str_equal(at->mnemonic, "cmp") || g_str_equal(at->mnemonic, "sub")))
            return MIN(read_last_number(at->operands) + 1, MOST_CASES);
    }
    return 0;
}

static guint64 find_relative_table(const GmsInstruction *jump, guint n_before)
{
    const char *base = NULL;

    for (const GmsInstruction *at = jump; at > jump - MIN(n_before, ADDRESS_DISTANCE);) {
        const char *comma = strchr((--at)->operands, ',');

        if (!base && jump - at > 2)
            return 0;
        if (!base && comma && g_str_equal(at->mnemonic, "add"))
            base = comma + 2;
        if (base && g_str_equal(at->mnemonic, "lea") && g_str_has_prefix(at->operands, base) &&
            strstr(at->operands, ", [rip + "))
            return at->address + at->size + read_last_number(at->operands);
    }
    return 0;
}

static const guint8 *find_data(const GmsObject *object, guint64 address, guint64 size)
{
    for (guint i = 0; i < object->sections->len; i++) {
        const GmsSection *section = gms_object_section(object, i);

        if (section->is_loaded && section->data && size <= section->size &&
            address - section->address <= section->size - size)
            return section->data + (address - section->address);
    }
    return NULL;
}

GArray *gms_jump_table_read(const GmsProgram *program, const GArray *instructions, guint jump)
{
    const GmsInstruction *at = &g_array_index(instructions, GmsInstruction, jump);
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint64 count = gms_arch_is_x86(program->info.arch) ? count_cases(at, jump) : 0;

    if (count == 0)
        return addresses;

    gboolean is_absolute = strchr(at->operands, '*') != NULL;
    guint64 table = is_absolute ? read_last_number(at->operands) : find_relative_table(at, jump);
    guint size = is_absolute ? program->info.pointer_size : 4;
    const guint8 *data = table ? find_data(program->object, table, count * size) : NULL;

    for (guint64 i = 0; data && i < count; i++, data += size) {
        guint64 address = size == 8 ? gms_read_u64(data, FALSE) : gms_read_u32(data, FALSE);

        if (!is_absolute)
            address = table + gms_sign_extend(address, 32);
        g_array_append_val(addresses, address);
    }
    return addresses;
}
