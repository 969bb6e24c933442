#include "formats/archive/reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "base/file.h"

#define BLOCK_BYTES 65536

struct _GmsArchiveReader {
    const char *name;
    const GmsProgress *progress;
    int descriptor;
    guint64 file_size;
    struct archive *archive;
    gzFile tar; /* NULL for a zip file */
    GmsMember member;
    guint64 member_read;
    guint8 block[BLOCK_BYTES];
};

static gboolean fail_damaged(GmsArchiveReader *reader, GError **error)
{
    if (gms_progress_cancelled(reader->progress, error))
        return FALSE;

    const char *detail = archive_error_string(reader->archive);
    if (!detail)
        return gms_fail(error, GMS_ERROR_INVALID, reader->name,
                        _("the archive is damaged or cut short"));
    g_autofree char *trimmed = g_strstrip(g_strdup(detail));
    return gms_fail(error, GMS_ERROR_INVALID, reader->name,
                    _("the archive is damaged or cut short (%s)"), trimmed);
}

/* libarchive ignores gzip's checksum, so zlib inflates. It passes other files through. */
static la_ssize_t read_tar_block(struct archive *archive, void *data, const void **block)
{
    GmsArchiveReader *reader = data;
    int count = gzread(reader->tar, reader->block, BLOCK_BYTES);
    int status = Z_OK;

    *block = reader->block;
    gzerror(reader->tar, &status);
    if (status != Z_OK)
        archive_set_error(archive, EILSEQ, "%s",
                          zError(status == Z_BUF_ERROR ? Z_DATA_ERROR : status));
    return status != Z_OK || gms_progress_cancelled(reader->progress, NULL) ? -1 : count;
}

static gboolean open_tar(GmsArchiveReader *reader, GError **error)
{
    reader->tar = gzdopen(reader->descriptor, "rb");
    if (!reader->tar)
        return gms_fail_errno(error, reader->name, ENOMEM);
    gzbuffer(reader->tar, BLOCK_BYTES);
    archive_read_support_format_tar(reader->archive);
    archive_read_support_filter_bzip2(reader->archive);
    archive_read_support_filter_xz(reader->archive);
    archive_read_support_filter_zstd(reader->archive);
    if (archive_read_open(reader->archive, reader, NULL, read_tar_block, NULL) == ARCHIVE_OK)
        return TRUE;
    if (gms_progress_cancelled(reader->progress, error))
        return FALSE;
    return gms_fail(error, GMS_ERROR_INVALID, reader->name,
                    _("this is a damaged archive, or a compressed file that is not a tar archive"));
}

/* Only by the directory at its end, so that a zip file that is cut short never passes for whole. */
static gboolean open_zip(GmsArchiveReader *reader, GError **error)
{
    archive_read_support_format_zip_seekable(reader->archive);
    if (archive_read_open_fd(reader->archive, reader->descriptor, BLOCK_BYTES) == ARCHIVE_OK)
        return TRUE;
    archive_clear_error(reader->archive);
    return fail_damaged(reader, error);
}

GmsArchiveReader *gms_archive_reader_open(const char *path, const char *name,
                                          const GmsProgress *progress, GError **error)
{
    struct stat status;
    int descriptor = gms_file_open(path, G_MAXUINT64, &status, error);
    char magic[3] = {0};

    if (descriptor < 0)
        return NULL;

    g_autoptr(GmsArchiveReader) reader = g_new0(GmsArchiveReader, 1);
    reader->name = name;
    reader->progress = progress;
    reader->descriptor = descriptor;
    reader->file_size = status.st_size;
    reader->archive = archive_read_new();
    gms_file_read_at(descriptor, magic, sizeof magic, 0);

    gboolean zip = magic[0] == 'P' && magic[1] == 'K' && g_ascii_iscntrl(magic[2]);
    return (zip ? open_zip : open_tar)(reader, error) ? g_steal_pointer(&reader) : NULL;
}

gboolean gms_archive_reader_is_zip(const GmsArchiveReader *reader)
{
    return !reader->tar;
}

/* The checksum follows the padding at the end of a tar file. */
static gboolean check_trailer(GmsArchiveReader *reader, GError **error)
{
    const void *block;
    la_ssize_t count = reader->tar && !gzdirect(reader->tar);

    while (count > 0)
        count = read_tar_block(reader->archive, reader, &block);
    return count == 0 || fail_damaged(reader, error);
}

gboolean gms_archive_reader_next(GmsArchiveReader *reader, const GmsMember **member, GError **error)
{
    struct archive_entry *entry;
    int result = archive_read_next_header(reader->archive, &entry);

    *member = NULL;
    if (result == ARCHIVE_EOF)
        return check_trailer(reader, error);
    /* A warning says that the name does not fit the locale, which does no harm here. */
    if ((result != ARCHIVE_OK && result != ARCHIVE_WARN) || archive_entry_size(entry) < 0)
        return fail_damaged(reader, error);
    if (gms_progress_cancelled(reader->progress, error))
        return FALSE;
    archive_clear_error(reader->archive);

    const char *name = archive_entry_pathname(entry);
    reader->member = (GmsMember){
        .name = name ? name : "?",
        .size = archive_entry_size(entry),
        .modified = archive_entry_mtime(entry),
        .regular = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry),
    };
    reader->member_read = 0;
    *member = &reader->member;
    gms_progress_report(reader->progress, _("Unpacking"),
                        (double)lseek(reader->descriptor, 0, SEEK_CUR) / reader->file_size);
    return TRUE;
}

gssize gms_archive_reader_read(GmsArchiveReader *reader, void *buffer, gsize size, GError **error)
{
    gsize done = 0;
    la_ssize_t count = 1;

    if (gms_progress_cancelled(reader->progress, error))
        return -1;
    while (done < size &&
           (count = archive_read_data(reader->archive, (char *)buffer + done, size - done)) > 0)
        done += count;
    reader->member_read += done;
    /* Limits were checked against the declared size, so it must be the true one. */
    if (count < 0 || reader->member_read > reader->member.size ||
        (count == 0 && reader->member_read < reader->member.size)) {
        fail_damaged(reader, error);
        return -1;
    }
    return done;
}

void gms_archive_reader_free(GmsArchiveReader *reader)
{
    archive_read_free(reader->archive);
    if (reader->tar)
        gzclose(reader->tar);
    else
        close(reader->descriptor);
    g_free(reader);
}
