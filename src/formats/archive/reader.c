#include "formats/archive/reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/archive/manifest.h"
#include "formats/archive/packing.h"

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
    /* The stored bytes that come next. Between member_read and their offset lies a hole. */
    const guint8 *stored;
    gsize stored_size;
    guint64 stored_offset;
    gboolean member_ended;
    locale_t
        utf8; /* libarchive gives names in the locale's encoding, and none if they do not fit */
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
    gms_packing_support_tar(reader->archive);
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

    if (descriptor < 0)
        return NULL;

    g_autoptr(GmsArchiveReader) reader = g_new0(GmsArchiveReader, 1);
    reader->name = name;
    reader->progress = progress;
    reader->descriptor = descriptor;
    reader->file_size = status.st_size;
    reader->archive = archive_read_new();
    reader->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);

    gssize size = gms_file_read_at(descriptor, reader->block, BLOCK_BYTES, 0);
    gboolean zip = gms_packing_of(reader->block, MAX(size, 0)) == GMS_PACKING_ZIP;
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
    locale_t usual = uselocale(reader->utf8);
    int result = archive_read_next_header(reader->archive, &entry);
    /* A warning says that the name is not valid UTF-8, which does no harm here. */
    gboolean read = result == ARCHIVE_OK || result == ARCHIVE_WARN;
    const char *name = read ? archive_entry_pathname(entry) : NULL;

    uselocale(usual);
    *member = NULL;
    if (result == ARCHIVE_EOF)
        return check_trailer(reader, error);
    if (!read || archive_entry_size(entry) < 0)
        return fail_damaged(reader, error);
    if (gms_progress_cancelled(reader->progress, error))
        return FALSE;
    archive_clear_error(reader->archive);

    reader->member = (GmsMember){
        .name = name ? name : "?",
        .size = archive_entry_size(entry),
        .modified = archive_entry_mtime(entry),
        .regular = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry),
    };
    reader->member_read = reader->stored_offset = reader->stored_size = 0;
    reader->member_ended = FALSE;
    *member = &reader->member;
    gms_progress_report(reader->progress, _("Unpacking"),
                        (double)lseek(reader->descriptor, 0, SEEK_CUR) / reader->file_size);
    return TRUE;
}

/* Limits were checked against the declared size, so it must be the true one. */
static gboolean fetch_stored(GmsArchiveReader *reader)
{
    const void *block = NULL;
    la_int64_t offset = (la_int64_t)reader->member_read;
    int result = archive_read_data_block(reader->archive, &block, &reader->stored_size, &offset);

    reader->stored = block;
    reader->stored_offset = offset;
    reader->member_ended = result == ARCHIVE_EOF;
    if (reader->member_ended) {
        /* Only a member of a tar file can end in a hole. */
        reader->stored_size = 0;
        reader->stored_offset = reader->member.size;
        return reader->tar || reader->member_read == reader->member.size;
    }
    return result == ARCHIVE_OK && reader->stored_offset >= reader->member_read &&
           reader->stored_offset <= reader->member.size &&
           reader->stored_size <= reader->member.size - reader->stored_offset;
}

gssize gms_archive_reader_read(GmsArchiveReader *reader, void *buffer, gsize size, GError **error)
{
    gsize done = 0;

    if (gms_progress_cancelled(reader->progress, error))
        return -1;
    while (done < size) {
        guint64 hole = reader->stored_offset - reader->member_read;
        gsize count = MIN(size - done, hole > 0 ? hole : reader->stored_size);

        if (hole > 0) {
            memset((char *)buffer + done, 0, count);
        } else if (count > 0) {
            memcpy((char *)buffer + done, reader->stored, count);
            reader->stored += count;
            reader->stored_size -= count;
            reader->stored_offset += count;
        } else if (reader->member_ended) {
            break;
        } else if (!fetch_stored(reader)) {
            fail_damaged(reader, error);
            return -1;
        }
        done += count;
        reader->member_read += count;
    }
    return done;
}

guint64 gms_archive_reader_skip_hole(GmsArchiveReader *reader)
{
    guint64 hole = reader->stored_offset - reader->member_read;

    reader->member_read += hole;
    return hole;
}

void gms_archive_reader_free(GmsArchiveReader *reader)
{
    archive_read_free(reader->archive);
    if (reader->tar)
        gzclose(reader->tar);
    else
        close(reader->descriptor);
    if (reader->utf8)
        freelocale(reader->utf8);
    g_free(reader);
}

gboolean gms_archive_is_ours(const char *path)
{
    g_autoptr(GmsArchiveReader) reader = gms_archive_reader_open(path, path, NULL, NULL);
    const GmsMember *member;

    while (reader && gms_archive_reader_is_zip(reader) &&
           gms_archive_reader_next(reader, &member, NULL) && member)
        if (g_str_equal(member->name, GMS_MANIFEST_MEMBER))
            return TRUE;
    return FALSE;
}
