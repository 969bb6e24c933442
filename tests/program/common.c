#include "program/common.h"

#include "base/text.h"

char *build(const char *command)
{
    char *folder = gms_test_make_folder();
    g_autofree char *programs = gms_test_path("programs");
    g_autofree char *quoted = g_shell_quote(programs);

    g_free(gms_test_run(folder, "P=%s; %s", quoted, command));
    return folder;
}

GmsProgram *open_in(const char *folder, const char *name, const GmsProgramOptions *options)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    GmsProgram *program = gms_program_open(path, options, &error);

    g_assert_no_error(error);
    return program;
}

GmsProgram *open_fixture(const char *relative)
{
    g_autofree char *folder = gms_test_path(".");

    return open_in(folder, relative, NULL);
}

const GmsPiece *find_piece(GmsProgram *program, const char *symbol)
{
    guint32 count;
    const GmsPiece *pieces = gms_program_get_pieces(program, &count);

    for (guint32 i = 0; i < count; i++)
        if (g_pattern_match_simple(symbol, pieces[i].symbol))
            return &pieces[i];
    g_error("%s has no %s", gms_program_get_info(program)->path, symbol);
}

guint32 find_function(GmsProgram *program, const char *symbol)
{
    return find_piece(program, symbol)->function;
}

char *list_symbols(GmsProgram *program, guint32 function)
{
    GString *symbols = g_string_new(NULL);
    guint32 count;
    const guint32 *members = gms_program_function_pieces(program, function, &count);

    for (guint32 i = 0; i < count; i++)
        g_string_append_printf(symbols, i > 0 ? " %s" : "%s",
                               gms_program_get_pieces(program, NULL)[members[i]].symbol);
    return g_string_free(symbols, FALSE);
}

char *describe_frames(GmsProgram *program, const char *symbol)
{
    const GmsPiece *piece = find_piece(program, symbol);
    guint32 count = piece->end - piece->start;
    g_autofree guint64 *addresses = g_new(guint64, count);
    GString *text = g_string_new(NULL);

    /* Backwards, since any order must do. */
    for (guint32 i = 0; i < count; i++)
        addresses[i] = piece->end - 1 - i;
    g_autoptr(GmsFrames) frames = gms_program_locate(program, addresses, count, NULL);
    for (guint32 i = count; i-- > 0;) {
        g_string_append_printf(text, "%u", count - 1 - i);
        for (guint32 k = frames->first[i]; k < frames->first[i + 1]; k++) {
            const GmsFrame *frame = &frames->frames[k];
            g_string_append_printf(text, " %s:%u",
                                   frame->place.file ? gms_path_tail(frame->place.file) : "",
                                   frame->place.line);
            if (frame->inlined)
                g_string_append_printf(text, " in %s,", frame->inlined);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_loop_tests();
    add_name_tests();
    add_function_tests();
    add_line_tests();
    add_debug_file_tests();
    add_code_tests();
    add_start_tests();
    add_damage_tests();
    return g_test_run();
}
