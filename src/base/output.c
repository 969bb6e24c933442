#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ending.h"
#include "base/error.h"
#include "base/read-files.h"

#define MOST_LINKS 40

struct _GmsOutput {
    char *path;
    char *target;       /* path with links followed, so that a link stays a link */
    char *temporary;    /* NULL when writing in place, and after the rename */
    GmsEnding *removal; /* of temporary */
    gboolean (*is_earlier)(const char *path);
    FILE *stream;
};

/* Unlike realpath(), this also follows a link to a file that is not there yet. */
static char *follow_links(const char *path)
{
    g_autofree char *target = g_strdup(path);

    for (guint i = 0; i < MOST_LINKS; i++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            return g_steal_pointer(&target);

        g_autofree char *folder =
            g_path_is_absolute(next) ? g_strdup("/") : g_path_get_dirname(target);
        g_free(target);
        target = g_build_filename(folder, next, NULL);
    }
    errno = ELOOP;
    return NULL;
}

static gboolean check_not_read(const GmsOutput *output, GError **error)
{
    if (!gms_read_files_contain(output->target) ||
        (output->is_earlier && output->is_earlier(output->target)))
        return TRUE;
    return gms_fail(error, GMS_ERROR_INVALID, output->path,
                    _("this is one of the files that are read, so it is not overwritten"));
}

static void forget_temporary(GmsOutput *output)
{
    g_clear_pointer(&output->removal, gms_ending_cancel);
    g_clear_pointer(&output->temporary, g_free);
}

static FILE *open_beside_target(GmsOutput *output, const struct stat *existing)
{
    output->target = follow_links(output->path);
    if (!output->target || (existing && access(output->path, W_OK) != 0))
        return NULL;

    g_autofree char *folder = g_path_get_dirname(output->target);
    output->temporary = g_build_filename(folder, ".gmonscope-XXXXXX", NULL);
    output->removal = gms_ending_remove(output->temporary);
    int descriptor = g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        forget_temporary(output);
        return NULL;
    }
    if (existing)
        fchmod(descriptor, existing->st_mode & 0777);
    return fdopen(descriptor, "w");
}

GmsOutput *gms_output_open(const char *path, GError **error)
{
    return gms_output_renew(path, NULL, error);
}

GmsOutput *gms_output_renew(const char *path, gboolean (*is_earlier)(const char *path),
                            GError **error)
{
    g_autoptr(GmsOutput) output = g_new0(GmsOutput, 1);
    struct stat status;
    gboolean exists = stat(path, &status) == 0;

    output->path = g_strdup(path);
    output->is_earlier = is_earlier;
    if (g_str_equal(path, "-"))
        output->stream = stdout;
    else if (exists && !S_ISREG(status.st_mode))
        output->stream = fopen(path, "we");
    else
        output->stream = open_beside_target(output, exists ? &status : NULL);
    if (!output->stream) {
        gms_fail_errno(error, path, errno);
        return NULL;
    }
    return !output->target || check_not_read(output, error) ? g_steal_pointer(&output) : NULL;
}

FILE *gms_output_get_stream(GmsOutput *output)
{
    return output->stream;
}

gboolean gms_output_commit(GmsOutput *output, GError **error)
{
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return gms_fail_errno(error, output->path, errno ? errno : EIO);
    if (!output->temporary)
        return TRUE;
    if (!check_not_read(output, error))
        return FALSE;
    if (fsync(fileno(output->stream)) != 0 || fclose(g_steal_pointer(&output->stream)) != 0 ||
        rename(output->temporary, output->target) != 0)
        return gms_fail_errno(error, output->path, errno);
    forget_temporary(output);
    return TRUE;
}

void gms_output_free(GmsOutput *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    forget_temporary(output);
    g_free(output->target);
    g_free(output->path);
    g_free(output);
}

gboolean gms_output_write_all(const char *path, const void *data, gsize size, GError **error)
{
    g_autoptr(GmsOutput) output = gms_output_open(path, error);

    if (!output)
        return FALSE;
    fwrite(data, 1, size, output->stream);
    return gms_output_commit(output, error);
}
