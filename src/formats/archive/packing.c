#include "formats/archive/packing.h"

/* Some of libarchive's other filters would start programs, or guess without a magic number. */
void gms_packing_support_tar(struct archive *archive)
{
    archive_read_support_format_tar(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_compress(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_filter_lzip(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
}

static GmsPacking read_start(struct archive *archive, const void *head, gsize head_size)
{
    struct archive_entry *entry;

    /* The raw format accepts all else, so only a compressed block that is cut short fails here. */
    if (archive_read_open_memory(archive, head, head_size) != ARCHIVE_OK ||
        archive_filter_count(archive) > 1)
        return GMS_PACKING_COMPRESSED;

    int result = archive_read_next_header(archive, &entry);
    int format = archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK;
    if (format == ARCHIVE_FORMAT_ZIP)
        return GMS_PACKING_ZIP;
    /* Any file that starts with zeros is also an empty tar file. */
    return format != ARCHIVE_FORMAT_RAW && result != ARCHIVE_EOF ? GMS_PACKING_TAR
                                                                 : GMS_PACKING_NONE;
}

GmsPacking gms_packing_of(const void *head, gsize head_size)
{
    if (head_size == 0)
        return GMS_PACKING_NONE;

    struct archive *archive = archive_read_new();
    gms_packing_support_tar(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_raw(archive);
    GmsPacking packing = read_start(archive, head, head_size);
    archive_read_free(archive);
    return packing;
}
