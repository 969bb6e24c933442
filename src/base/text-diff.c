#include "base/text-diff.h"

#include <errno.h>
#include <gio/gio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/ids.h"

#define MOST_LINES_BESIDE_EDIT 20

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

/* The part of two lines that they share at their starts and ends, from 0 to 1. */
static double measure_likeness(const char *a, const char *b)
{
    gsize a_length = strlen(a), b_length = strlen(b), most = MIN(a_length, b_length);
    gsize start = 0, end = 0;

    while (start < most && a[start] == b[start])
        start++;
    while (start + end < most && a[a_length - 1 - end] == b[b_length - 1 - end])
        end++;
    return most > 0 ? (double)(start + end) / (double)MAX(a_length, b_length) : 0;
}

/* An edit often comes with a new line beside it, such as a comment. So where the fewer lines of a
 * hunk are much like some of the others, those make a hunk of their own. */
static void add_hunk(GArray *hunks, GmsHunk hunk, const GStrv lines[GMS_N_SIDES])
{
    guint few = hunk.count[GMS_AFTER] < hunk.count[GMS_BEFORE], many = !few;
    guint32 count = hunk.count[few], spare = hunk.count[many] - count, best = GMS_NONE;
    double best_likeness = count / 2.0;

    for (guint32 offset = 0; spare <= MOST_LINES_BESIDE_EDIT && offset <= spare; offset++) {
        double likeness = 0;

        for (guint32 i = 0; i < count; i++)
            likeness +=
                measure_likeness(g_strstrip(lines[few][hunk.first[few] - 1 + i]),
                                 g_strstrip(lines[many][hunk.first[many] - 1 + offset + i]));
        if (likeness > best_likeness) {
            best_likeness = likeness;
            best = offset;
        }
    }
    if (best == GMS_NONE) {
        g_array_append_val(hunks, hunk);
        return;
    }

    const guint32 parts[] = {best, count, spare - best};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        hunk.count[many] = parts[i];
        hunk.count[few] = i == 1 ? count : 0;
        if (parts[i] > 0)
            g_array_append_val(hunks, hunk);
        for (guint side = 0; side < GMS_N_SIDES; side++)
            hunk.first[side] += hunk.count[side];
    }
}

static GArray *parse_hunks(const char *output, const GStrv lines[GMS_N_SIDES])
{
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(GmsHunk));

    for (char *at = (char *)output; *at;) {
        GmsHunk hunk;

        for (guint side = 0; side < GMS_N_SIDES; side++) {
            hunk.first[side] = g_ascii_strtoull(at, &at, 10);
            hunk.count[side] = g_ascii_strtoull(at, &at, 10);
        }
        add_hunk(hunks, hunk, lines);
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

    g_auto(GStrv) old = g_strsplit(before, "\n", -1);
    g_auto(GStrv) new = g_strsplit(after, "\n", -1);
    return parse_hunks(output, (GStrv[]){old, new});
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
