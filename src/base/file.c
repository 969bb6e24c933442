#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "base/ending.h"
#include "base/error.h"
#include "base/read-files.h"

gboolean gms_file_check_size(guint64 size, guint64 limit, const char *name, GError **error)
{
    if (size <= limit)
        return TRUE;
    g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return gms_fail(error, GMS_ERROR_LIMIT, name, _("the file is larger than the limit of %s"),
                    most);
}

static gboolean check_status(const char *path, const struct stat *status, guint64 limit,
                             GError **error)
{
    if (S_ISDIR(status->st_mode))
        return gms_fail(error, GMS_ERROR_INVALID, path, _("this is a folder, not a file"));
    if (!S_ISREG(status->st_mode))
        return gms_fail(error, GMS_ERROR_INVALID, path, _("this is not a regular file"));
    if (status->st_size == 0)
        return gms_fail(error, GMS_ERROR_INVALID, path, _("the file is empty"));
    return gms_file_check_size(status->st_size, MIN(limit, (guint64)G_MAXSSIZE - 1), path, error);
}

static int open_checked(const char *path, guint64 limit, struct stat *status, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

    if (descriptor < 0) {
        gms_fail_errno(error, path, errno);
        return -1;
    }
    if (fstat(descriptor, status) != 0)
        gms_fail_errno(error, path, errno);
    else if (check_status(path, status, limit, error))
        return descriptor;
    close(descriptor);
    return -1;
}

int gms_file_open(const char *path, guint64 limit, struct stat *status, GError **error)
{
    int descriptor = open_checked(path, limit, status, error);

    if (descriptor >= 0)
        gms_read_files_add(path, status);
    return descriptor;
}

int gms_file_peek(const char *path, struct stat *status, GError **error)
{
    return open_checked(path, G_MAXUINT64, status, error);
}

typedef struct {
    GMappedFile *file;
    GmsEnding *blame;
} Mapping;

static void free_mapping(gpointer data)
{
    Mapping *mapping = data;

    gms_ending_cancel(mapping->blame);
    g_mapped_file_unref(mapping->file);
    g_free(mapping);
}

GBytes *gms_file_map(const char *path, guint64 limit, GError **error)
{
    struct stat status;
    int descriptor = gms_file_open(path, limit, &status, error);

    if (descriptor < 0)
        return NULL;
    GMappedFile *mapped = g_mapped_file_new_from_fd(descriptor, FALSE, NULL);
    close(descriptor);
    /* Some network and FUSE file systems cannot map. */
    if (!mapped)
        return gms_file_read(path, limit, error);

    const char *data = g_mapped_file_get_contents(mapped);
    gsize size = g_mapped_file_get_length(mapped);
    Mapping mapping = {mapped, gms_ending_blame(path, data, size)};
    return g_bytes_new_with_free_func(data, size, free_mapping,
                                      g_memdup2(&mapping, sizeof mapping));
}

gssize gms_file_read_at(int descriptor, void *buffer, gsize size, guint64 offset)
{
    gsize done = 0;

    while (done < size) {
        gssize got = pread(descriptor, (char *)buffer + done, size - done, offset + done);
        if (got == 0)
            break;
        if (got > 0)
            done += got;
        else if (errno != EINTR)
            return -1;
    }
    return done;
}

GBytes *gms_file_read(const char *path, guint64 limit, GError **error)
{
    struct stat status;
    int descriptor = gms_file_open(path, limit, &status, error);

    if (descriptor < 0)
        return NULL;
    char *data = g_try_malloc(status.st_size + 1);
    gssize size = data ? gms_file_read_at(descriptor, data, status.st_size, 0) : -1;
    int number = data ? errno : ENOMEM;

    close(descriptor);
    if (size < 0) {
        g_free(data);
        gms_fail_errno(error, path, number);
        return NULL;
    }
    data[size] = '\0';
    return g_bytes_new_take(data, size);
}

gssize gms_file_read_head(const char *path, void *buffer, gsize size, guint64 *file_size)
{
    struct stat status;
    int descriptor = gms_file_peek(path, &status, NULL);

    if (descriptor < 0)
        return -1;

    gssize count = gms_file_read_at(descriptor, buffer, size, 0);
    close(descriptor);
    *file_size = status.st_size;
    return count;
}

gint64 gms_file_get_modified(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    remove(path);
    return 0;
}

void gms_file_remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
