#include "formats/archive/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <unistd.h>

#include "base/ending.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

struct _GmsScratch {
    char *path;
    GHashTable *folders; /* a member's folder to the path of the subfolder that stands for it */
    guint n_folders;
};

/* All scratch folders lie in one root, so that a signal handler has only one thing to remove. */
static pthread_mutex_t root_lock = PTHREAD_MUTEX_INITIALIZER;
static char root[PATH_MAX];
static GmsEnding *root_removal;
static guint root_users, n_made;

static gboolean make_root(GError **error)
{
    g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);

    g_snprintf(root, sizeof root, "%s/gmonscope-XXXXXX", parent);
    if (!g_mkdtemp(root))
        return gms_fail_errno(error, parent, errno);
    root_removal = gms_ending_remove(root);
    return TRUE;
}

GmsScratch *gms_scratch_new(GError **error)
{
    GmsScratch *scratch = NULL;

    pthread_mutex_lock(&root_lock);
    if (root_users > 0 || make_root(error)) {
        root_users++;
        scratch = g_new0(GmsScratch, 1);
        scratch->path = g_strdup_printf("%s/%u", root, n_made++);
        scratch->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    pthread_mutex_unlock(&root_lock);
    return scratch;
}

/* Takes the end of a long name, which holds its suffix. */
static const char *safe_file_name(const char *tail)
{
    gsize length = strlen(tail);

    if (length > NAME_MAX)
        tail += length - NAME_MAX;
    return tail[strspn(tail, ".")] == '\0' ? "file" : tail;
}

static int create_in(const char *folder, const char *name, char **path)
{
    g_autofree char *wanted = g_build_filename(folder, name, NULL);
    int descriptor = open(wanted, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (descriptor >= 0)
        *path = g_steal_pointer(&wanted);
    return descriptor;
}

int gms_scratch_create(GmsScratch *scratch, const char *member, char **path, GError **error)
{
    const char *tail = gms_path_tail(member);
    g_autofree char *key = g_strndup(member, tail - member);
    const char *known = g_hash_table_lookup(scratch->folders, key);
    int descriptor = known ? create_in(known, safe_file_name(tail), path) : -1;

    /* A name that comes twice starts another subfolder. */
    if (descriptor < 0) {
        char *folder = g_strdup_printf("%s/%u", scratch->path, scratch->n_folders++);
        g_hash_table_insert(scratch->folders, g_steal_pointer(&key), folder);
        if (g_mkdir_with_parents(folder, 0700) == 0)
            descriptor = create_in(folder, safe_file_name(tail), path);
    }
    if (descriptor < 0)
        gms_fail_errno(error, g_get_tmp_dir(), errno);
    return descriptor;
}

void gms_scratch_free(GmsScratch *scratch)
{
    gms_file_remove_tree(scratch->path);
    pthread_mutex_lock(&root_lock);
    if (--root_users == 0) {
        rmdir(root);
        gms_ending_cancel(root_removal);
    }
    pthread_mutex_unlock(&root_lock);
    g_hash_table_unref(scratch->folders);
    g_free(scratch->path);
    g_free(scratch);
}
