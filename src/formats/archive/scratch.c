#include "formats/archive/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

struct _GmsScratch {
    char *path;
    GHashTable *folders; /* a member's folder to the path of the subfolder that stands for it */
    guint n_folders;
};

/* All scratch folders lie in one root, so that a signal handler has only one thing to remove. */
static GMutex root_lock;
static char root[PATH_MAX];
static gint root_users;
static guint n_made;

static void on_exit_remove_root(void)
{
    if (g_atomic_int_get(&root_users) > 0)
        gms_file_remove_tree(root);
}

/* Walking a folder allocates, which a signal handler must not do; starting rm does not. */
static void on_signal_remove_root(int number)
{
    char *arguments[] = {"rm", "-rf", "--", root, NULL};
    pid_t child;

    if (g_atomic_int_get(&root_users) > 0 &&
        posix_spawnp(&child, "rm", NULL, NULL, arguments, environ) == 0)
        waitpid(child, NULL, 0);
    signal(number, SIG_DFL);
    raise(number);
}

static void watch_for_the_end(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = on_signal_remove_root}, current;

    sigfillset(&action.sa_mask);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        if (sigaction(signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
    atexit(on_exit_remove_root);
}

GmsScratch *gms_scratch_new(GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&root_lock);

    if (g_atomic_int_get(&root_users) == 0) {
        g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
        g_snprintf(root, sizeof root, "%s/gmonscope-XXXXXX", parent);
        if (!g_mkdtemp(root)) {
            gms_fail_errno(error, parent, errno);
            return NULL;
        }
    }
    g_atomic_int_inc(&root_users);
    if (n_made == 0)
        watch_for_the_end();

    GmsScratch *scratch = g_new0(GmsScratch, 1);
    scratch->path = g_strdup_printf("%s/%u", root, n_made++);
    scratch->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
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
    g_mutex_lock(&root_lock);
    if (g_atomic_int_dec_and_test(&root_users))
        rmdir(root);
    g_mutex_unlock(&root_lock);
    g_hash_table_unref(scratch->folders);
    g_free(scratch->path);
    g_free(scratch);
}
