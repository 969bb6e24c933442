#include "program/unwind/frame-index.h"

/* Version 1, and the encodings that every linker writes: the address of .eh_frame relative to the
 * field, an unsigned count, and rows of two offsets from the table's section, all of four bytes. */
static const guint8 usual_header[] = {0x01, 0x1b, 0x03, 0x3b};

enum { WORD = 4, ROW_SIZE = 2 * WORD, EXCERPT_SIZE = 32 << 10 };
/* An FDE's code lies at a 32-bit distance from it, which must not reach below 0. */
#define EXCERPT_ADDRESS G_GUINT64_CONSTANT(0x80000000)

struct _GmsFrameIndex {
    const GmsObject *object;
    const GmsSection *frames;
    guint64 address; /* that the rows are relative to */
    const guint8 *rows;
    guint32 n_rows;
    GmsDwarfFile *file;
    guint8 excerpt[EXCERPT_SIZE];
};

GmsFrameIndex *gms_frame_index_new(const GmsObject *object)
{
    const GmsSection *section = gms_object_find_section(object, ".eh_frame_hdr");
    const GmsSection *frames = gms_object_find_section(object, ".eh_frame");
    GmsCursor table = gms_object_cursor(object, section);
    const guint8 *header = gms_cursor_take(&table, sizeof usual_header + WORD);
    guint64 n_rows = gms_cursor_uint(&table, WORD);
    const guint8 *rows = gms_cursor_take(&table, n_rows * ROW_SIZE);

    if (!section || !frames || table.failed || n_rows == 0 ||
        memcmp(header, usual_header, sizeof usual_header) != 0)
        return NULL;

    GmsFrameIndex *index = g_new0(GmsFrameIndex, 1);
    index->object = object;
    index->frames = frames;
    index->address = section->address;
    index->rows = rows;
    index->n_rows = n_rows;
    index->file = gms_dwarf_file_new_frames(object, index->excerpt, EXCERPT_SIZE, EXCERPT_ADDRESS);
    return index;
}

void gms_frame_index_free(GmsFrameIndex *index)
{
    gms_dwarf_file_free(index->file);
    g_free(index);
}

GmsDwarfFile *gms_frame_index_get_excerpt(const GmsFrameIndex *index)
{
    return index->file;
}

/* Column 0 is the address of the code, and column 1 that of its FDE. */
static guint64 read_row(const GmsFrameIndex *index, gsize row, guint column)
{
    const guint8 *field = index->rows + row * ROW_SIZE + column * WORD;

    return index->address +
           gms_sign_extend(gms_read_u32(field, index->object->info.big_endian), 32);
}

/* The CIE or FDE at an offset in .eh_frame, with its length. Over nothing if it is cut short. */
static GmsCursor find_entry(const GmsFrameIndex *index, guint64 offset)
{
    GmsCursor entry = gms_cursor_from(gms_object_cursor(index->object, index->frames), offset);
    GmsCursor length = entry;

    return gms_cursor_split(&entry, WORD + gms_cursor_uint(&length, WORD));
}

static gboolean copy_entries(GmsFrameIndex *index, guint64 fde_offset)
{
    GmsCursor fde = find_entry(index, fde_offset);
    /* An FDE's second word is the distance from there back to its CIE. */
    GmsCursor link = gms_cursor_from(fde, WORD);
    GmsCursor cie = find_entry(index, fde_offset + WORD - gms_cursor_uint(&link, WORD));
    gsize fde_size = gms_cursor_left(&fde), cie_size = gms_cursor_left(&cie);

    if (link.failed || cie_size == 0 || cie_size + fde_size + WORD > EXCERPT_SIZE)
        return FALSE;

    guint32 distance = cie_size + WORD;
    distance = fde.big_endian ? GUINT32_TO_BE(distance) : GUINT32_TO_LE(distance);
    memcpy(index->excerpt, cie.at, cie_size);
    memcpy(index->excerpt + cie_size, fde.at, fde_size);
    memcpy(index->excerpt + cie_size + WORD, &distance, WORD);
    /* A length of 0 ends the section. */
    memset(index->excerpt + cie_size + fde_size, 0, WORD);
    return TRUE;
}

GmsFrameIndexResult gms_frame_index_copy(GmsFrameIndex *index, guint64 address, guint64 *start)
{
    guint32 low = 0, high = index->n_rows;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;

        if (read_row(index, middle, 0) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return GMS_FRAME_INDEX_HAS_NONE;
    *start = read_row(index, low - 1, 0);
    return copy_entries(index, read_row(index, low - 1, 1) - index->frames->address)
               ? GMS_FRAME_INDEX_COPIED
               : GMS_FRAME_INDEX_CANNOT_COPY;
}
