#include "formats/archive/writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

#include "base/error.h"
#include "base/output.h"
#include "formats/archive/reader.h"

/* How much is compressed between two looks at the cancellable. */
#define STEP_BYTES (1 << 20)

struct _GmsArchiveWriter {
    const char *path;
    const GmsProgress *progress;
    GmsOutput *output;
    struct archive *archive;
    gboolean discarding;
    int write_error; /* errno of the first write that failed */
};

static la_ssize_t write_block(struct archive *archive, void *data, const void *block, size_t size)
{
    GmsArchiveWriter *writer = data;

    /* libarchive is not told of a failure, since it would then leak its compressor. */
    if (!writer->discarding && !writer->write_error &&
        fwrite(block, 1, size, gms_output_get_stream(writer->output)) != size)
        writer->write_error = errno ? errno : EIO;
    return size;
}

static gboolean fail_to_write(GmsArchiveWriter *writer, GError **error)
{
    int number = writer->write_error ? writer->write_error : archive_errno(writer->archive);

    return gms_fail_errno(error, writer->path, number > 0 ? number : EIO);
}

GmsArchiveWriter *gms_archive_writer_open(const char *path, const GmsProgress *progress,
                                          GError **error)
{
    GmsOutput *output = gms_output_renew(path, gms_archive_is_ours, error);

    if (!output)
        return NULL;

    g_autoptr(GmsArchiveWriter) writer = g_new0(GmsArchiveWriter, 1);
    writer->path = path;
    writer->progress = progress;
    writer->output = output;
    writer->archive = archive_write_new();
    archive_write_set_format_zip(writer->archive);
    /* Twice as fast as the default on profiles, which are mostly zeros. */
    archive_write_set_format_option(writer->archive, "zip", "compression-level", "3");
    archive_write_set_bytes_per_block(writer->archive, 0);
    if (archive_write_open(writer->archive, writer, NULL, write_block, NULL) != ARCHIVE_OK) {
        fail_to_write(writer, error);
        return NULL;
    }
    return g_steal_pointer(&writer);
}

gboolean gms_archive_writer_add(GmsArchiveWriter *writer, const char *member, GBytes *contents,
                                gint64 modified, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(contents, &size);
    struct archive_entry *entry = archive_entry_new();

    archive_entry_set_pathname(entry, member);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, modified, 0);
    int result = archive_write_header(writer->archive, entry);
    archive_entry_free(entry);
    if (result != ARCHIVE_OK)
        return fail_to_write(writer, error);

    for (gsize done = 0; done < size; done += STEP_BYTES) {
        if (gms_progress_cancelled(writer->progress, error))
            return FALSE;
        if (archive_write_data(writer->archive, data + done, MIN(STEP_BYTES, size - done)) < 0 ||
            writer->write_error)
            return fail_to_write(writer, error);
    }
    return TRUE;
}

gboolean gms_archive_writer_commit(GmsArchiveWriter *writer, GError **error)
{
    if (archive_write_close(writer->archive) != ARCHIVE_OK || writer->write_error)
        return fail_to_write(writer, error);
    return gms_output_commit(writer->output, error);
}

void gms_archive_writer_free(GmsArchiveWriter *writer)
{
    /* Freeing writes the zip directory, which would make a failure on a pipe look complete. */
    writer->discarding = TRUE;
    archive_write_close(writer->archive);
    archive_write_free(writer->archive);
    gms_output_free(writer->output);
    g_free(writer);
}
