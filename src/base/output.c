#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

struct _GmsOutput {
    char *path;
    char *target;    /* path with links followed, so that a link stays a link */
    char *temporary; /* NULL when writing in place, and after the rename */
    FILE *stream;
};

static FILE *open_beside_target(GmsOutput *output, const struct stat *existing)
{
    if (existing && access(output->path, W_OK) != 0)
        return NULL;

    char *resolved = realpath(output->path, NULL);
    output->target = g_strdup(resolved ? resolved : output->path);
    free(resolved);

    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".gmonscope-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return NULL;
    output->temporary = g_steal_pointer(&temporary);
    if (existing)
        fchmod(descriptor, existing->st_mode & 0777);
    return fdopen(descriptor, "w");
}

GmsOutput *gms_output_open(const char *path, GError **error)
{
    g_autoptr(GmsOutput) output = g_new0(GmsOutput, 1);
    struct stat status;
    gboolean exists = stat(path, &status) == 0;

    output->path = g_strdup(path);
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
    return g_steal_pointer(&output);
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
    if (fsync(fileno(output->stream)) != 0 || fclose(g_steal_pointer(&output->stream)) != 0 ||
        rename(output->temporary, output->target) != 0)
        return gms_fail_errno(error, output->path, errno);
    g_clear_pointer(&output->temporary, g_free);
    return TRUE;
}

void gms_output_free(GmsOutput *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    g_free(output->temporary);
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
