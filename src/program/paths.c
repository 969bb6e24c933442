#include "program/paths.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Four times what Linux can open. */
#define MAX_PATH_BYTES 16384

const char *gms_intern(const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&lock);
    const char *interned = g_intern_string(text);
    pthread_mutex_unlock(&lock);
    return interned;
}

static gboolean is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (g_ascii_isalpha(path[0]) && path[1] == ':');
}

char *gms_path_resolve(const char *folder, const char *name)
{
    if (!folder || !*folder || is_absolute(name))
        return g_strdup(name);
    return g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", name, NULL);
}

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
    return gms_intern(simple);
}
