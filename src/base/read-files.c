#include "base/read-files.h"

#include <pthread.h>

typedef struct {
    dev_t device;
    ino_t inode;
} Identity;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *paths; /* Identity to the absolute path that it was read by */

static guint hash_identity(gconstpointer identity)
{
    return (guint)((const Identity *)identity)->inode;
}

static gboolean same_identity(gconstpointer a, gconstpointer b)
{
    const Identity *first = a, *second = b;

    return first->device == second->device && first->inode == second->inode;
}

static gboolean identify(const char *path, Identity *identity)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return FALSE;
    *identity = (Identity){status.st_dev, status.st_ino};
    return TRUE;
}

void gms_read_files_add(const char *path, const struct stat *status)
{
    Identity identity;

    if (status)
        identity = (Identity){status->st_dev, status->st_ino};
    else if (!identify(path, &identity))
        return;

    g_autofree char *folder = g_path_is_absolute(path) ? g_strdup("/") : g_get_current_dir();
    pthread_mutex_lock(&lock);
    if (!paths)
        paths = g_hash_table_new_full(hash_identity, same_identity, g_free, g_free);
    g_hash_table_insert(paths, g_memdup2(&identity, sizeof identity),
                        g_build_filename(folder, path, NULL));
    pthread_mutex_unlock(&lock);
}

gboolean gms_read_files_contain(const char *path)
{
    Identity wanted, found;

    if (!identify(path, &wanted))
        return FALSE;
    pthread_mutex_lock(&lock);
    g_autofree char *read_by = paths ? g_strdup(g_hash_table_lookup(paths, &wanted)) : NULL;
    pthread_mutex_unlock(&lock);
    /* A deleted file's inode goes to the next file that is made. */
    return read_by && identify(read_by, &found) && same_identity(&wanted, &found);
}
