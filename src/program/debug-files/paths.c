#include "program/debug-files/paths.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* Four times what Linux can open. */
#define MAX_PATH_BYTES 16384

static char *simplify(const char *path)
{
    if (path[0] != '/') {
        while (g_str_has_prefix(path, "./"))
            path += 2;
        return g_strdup(path);
    }
    char *simple = g_canonicalize_filename(path, NULL);
    /* After a symbolic link, ".." leads elsewhere than its spelling suggests. */
    char *real = strstr(path, "/../") && !g_file_test(simple, G_FILE_TEST_EXISTS)
                     ? realpath(path, NULL)
                     : NULL;
    if (real) {
        g_free(simple);
        simple = g_strdup(real);
        free(real);
    }
    return simple;
}

const char *gms_path_intern(const char *folder, const char *name)
{
    g_autofree char *path = gms_path_resolve(folder, name);

    if (!*name || strlen(path) > MAX_PATH_BYTES)
        return NULL;
    g_autofree char *simple = simplify(path);
    return gms_text_intern(simple);
}
