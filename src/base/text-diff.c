#include "base/text-diff.h"

#include <errno.h>
#include <gio/gio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/ids.h"

/* Gives the child a file in memory, as /dev/fd/NUMBER. */
static gboolean pass_text(GSubprocessLauncher *launcher, const char *text, int number,
                          GError **error)
{
    int descriptor = memfd_create("text", MFD_CLOEXEC);

    if (descriptor < 0)
        return gms_fail_errno(error, "diff", errno);
    g_subprocess_launcher_take_fd(launcher, descriptor, number);
    return write(descriptor, text, strlen(text)) == (gssize)strlen(text) ||
           gms_fail_errno(error, "diff", errno);
}

static GArray *parse_hunks(const char *output)
{
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(GmsHunk));

    for (char *at = (char *)output; *at;) {
        GmsHunk hunk;

        for (guint side = 0; side < GMS_N_SIDES; side++) {
            hunk.first[side] = g_ascii_strtoull(at, &at, 10);
            hunk.count[side] = g_ascii_strtoull(at, &at, 10);
        }
        g_array_append_val(hunks, hunk);
        at += *at != '\0';
    }
    return hunks;
}

GArray *gms_text_diff(const char *before, const char *after, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_autofree char *output = NULL;

    if (!pass_text(launcher, before, 3, error) || !pass_text(launcher, after, 4, error))
        return NULL;

    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawn(
        launcher, error, "diff", "--text", "--ignore-all-space",
        "--unchanged-group-format=", "--changed-group-format=%df %dn %dF %dN\n", "/dev/fd/3",
        "/dev/fd/4", NULL);
    if (!child || !g_subprocess_communicate_utf8(child, NULL, NULL, &output, NULL, error))
        return NULL;
    /* It exits with 1 if the texts differ. */
    if (!(g_subprocess_get_if_exited(child) && g_subprocess_get_exit_status(child) == 1) &&
        !g_spawn_check_wait_status(g_subprocess_get_status(child), error))
        return NULL;
    return parse_hunks(output);
}

guint32 gms_hunks_follow(const GArray *hunks, guint side, guint32 line)
{
    guint32 followed = line;

    for (guint i = 0; i < hunks->len; i++) {
        const GmsHunk *hunk = &g_array_index(hunks, GmsHunk, i);

        if (line < hunk->first[side])
            break;
        if (line - hunk->first[side] < hunk->count[side] && hunk->count[side] != hunk->count[!side])
            return GMS_NONE;
        followed += hunk->count[!side] - hunk->count[side];
    }
    return followed;
}
