#pragma once

#include <archive.h>
#include <glib.h>

/* What libarchive takes the start of a file for. */
typedef enum {
    GMS_PACKING_NONE,
    GMS_PACKING_ZIP,
    GMS_PACKING_TAR,
    GMS_PACKING_COMPRESSED, /* taken for a tar file until it is opened */
} GmsPacking;

GmsPacking gms_packing_of(const void *head, gsize head_size);

/* Lets archive read tar files, with every compression but gzip. */
void gms_packing_support_tar(struct archive *archive);
