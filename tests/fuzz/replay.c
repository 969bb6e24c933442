/* Runs a fuzz target over every file in a folder. */
#include <glib.h>

#include "fuzz/fuzz.h"

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 2);

    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) folder = g_dir_open(argv[1], 0, &error);
    guint replayed = 0;

    g_assert_no_error(error);
    for (const char *name; (name = g_dir_read_name(folder)); replayed++) {
        g_autofree char *path = g_build_filename(argv[1], name, NULL);
        g_autofree char *contents = NULL;
        gsize size = 0;

        g_file_get_contents(path, &contents, &size, &error);
        g_assert_no_error(error);
        /* Without the NUL that follows contents, so that reading past the end shows. */
        g_autofree uint8_t *exact = g_memdup2(contents, size);
        LLVMFuzzerTestOneInput(exact, size);
    }
    g_assert_cmpuint(replayed, >, 0);
    return 0;
}
