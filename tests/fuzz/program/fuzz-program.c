/* ELF, PE, DWARF and STABS. An input is an executable, perhaps followed by SEPARATOR and a debug,
 * .dwo or .dwp file. */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "program/instructions.h"

#define SEPARATOR "--debug file--"
#define MAX_PIECES 48
#define ADDRESSES_PER_PIECE 4

static char *share(int descriptor, const uint8_t *data, size_t size)
{
    g_assert_cmpint(write(descriptor, data, size), ==, size);
    return g_strdup_printf("/proc/self/fd/%d", descriptor);
}

static void ask_about(GmsProgram *program, const GmsPiece *piece)
{
    guint64 return_address;

    g_assert_cmpuint(gms_program_function_at(program, piece->start), ==, piece->function);
    g_assert_true(g_utf8_validate(gms_program_function_name(program, piece->function), -1, NULL));
    gms_program_function_short_name(program, piece->function);
    gms_program_function_place(program, piece->function);
    gms_program_function_is_optimised(program, piece->function);
    gms_program_find_return(program, piece->end - 24, piece->end + 8, piece->function,
                            &return_address);
}

static void explore(GmsProgram *program)
{
    guint32 count, n_addresses = 0;
    const GmsPiece *pieces = gms_program_get_pieces(program, &count);
    guint64 addresses[MAX_PIECES * ADDRESSES_PER_PIECE];

    for (guint32 i = 0; i < count; i++) {
        g_assert_cmpuint(pieces[i].start, <, pieces[i].end);
        g_assert_true(i == 0 || pieces[i - 1].end <= pieces[i].start);
    }
    for (guint32 i = 0; i < MIN(count, MAX_PIECES); i++) {
        guint64 step = (pieces[i].end - pieces[i].start) / ADDRESSES_PER_PIECE;
        ask_about(program, &pieces[i]);
        for (guint k = 0; k < ADDRESSES_PER_PIECE; k++)
            addresses[n_addresses++] = pieces[i].start + k * step;
    }

    g_autoptr(GmsFrames) frames = gms_program_locate(program, addresses, n_addresses, NULL);
    for (guint32 i = 0; i < n_addresses; i++) {
        g_assert_cmpuint(frames->first[i], <, frames->first[i + 1]);
        g_assert_null(frames->frames[frames->first[i + 1] - 1].inlined);
    }
    if (count > 0) {
        G_GNUC_UNUSED g_autoptr(GArray) code =
            gms_program_disassemble(program, pieces[count / 2].function);
        gms_program_function_is_instrumented(program, pieces[count / 2].function);
    }
    g_strfreev(gms_program_list_debug_files(program));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *separator = size > 0 ? memmem(data, size, SEPARATOR, strlen(SEPARATOR)) : NULL;
    size_t first_size = separator ? (size_t)(separator - data) : size;
    size_t second_size = separator ? size - first_size - strlen(SEPARATOR) : 0;
    int first = memfd_create("program", MFD_CLOEXEC), second = memfd_create("debug", MFD_CLOEXEC);
    g_autofree char *path = share(first, data, first_size);
    g_autofree char *debug_path = share(second, data + size - second_size, second_size);
    /* Copied, so that reading past the end shows. */
    GmsProgramOptions options = {.debug_files = (const char *const[]){debug_path, NULL},
                                 .copy = TRUE};
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsProgram) program = gms_program_open(path, &options, &error);

    g_assert_true(!program != !error);
    if (program)
        explore(program);
    close(first);
    close(second);
    return 0;
}
