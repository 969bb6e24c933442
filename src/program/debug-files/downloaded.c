#include "program/debug-files/downloaded.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *debug_files; /* from a build id to the path of its download */

void gms_downloaded_remember(const char *build_id, const char *path)
{
    pthread_mutex_lock(&lock);
    if (!debug_files)
        debug_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(debug_files, g_strdup(build_id), g_strdup(path));
    pthread_mutex_unlock(&lock);
}

char *gms_downloaded_recall(const char *build_id)
{
    pthread_mutex_lock(&lock);
    char *path = debug_files ? g_strdup(g_hash_table_lookup(debug_files, build_id)) : NULL;
    pthread_mutex_unlock(&lock);
    return path;
}
