#include "formats/perf/reader.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <linux/perf_event.h>
#include <unistd.h>
#include <zstd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"

#define MAGIC_SIZE 8
#define MAGIC_LITTLE_ENDIAN "PERFILE2"
#define MAGIC_BIG_ENDIAN "2ELIFREP"

enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, RECORD_HEADER_SIZE = 8, SECTION_SIZE = 16 };
enum { FEATURE_HOSTNAME = 3, FEATURE_DIR_FORMAT = 24 };
enum { MAX_SECTION_BYTES = 64 << 20 };

/* A few of the largest records, and small enough to stay in the processor's cache. */
enum { BUFFER_SIZE = 256 << 10 };

/* The records that perf itself writes. */
enum {
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};
enum { EVENT_UPDATE_NAME = 2 };

typedef struct {
    guint64 offset, size;
} Section;

/* Bytes that are yet to be cut into records. */
typedef struct {
    guint8 *bytes; /* BUFFER_SIZE of them */
    gsize start, end;
    guint64 to_skip; /* what is left of a payload that trails a record */
} Buffer;

typedef struct {
    GmsPerfReading *reading;
    GmsPerfHeader *header;
    int descriptor;
    guint64 file_size;
    GmsPerfQueue *queue;
    Buffer plain, unpacked;
    ZSTD_DStream *zstd;
    gboolean damaged; /* nothing after a damaged record can be trusted */
} Reader;

gboolean gms_perf_data_is_one(const guint8 *head, gsize size)
{
    return size >= MAGIC_SIZE && (memcmp(head, MAGIC_LITTLE_ENDIAN, MAGIC_SIZE) == 0 ||
                                  memcmp(head, MAGIC_BIG_ENDIAN, MAGIC_SIZE) == 0);
}

static Section read_section(GmsCursor *cursor)
{
    guint64 offset = gms_cursor_uint(cursor, 8);

    return (Section){offset, gms_cursor_uint(cursor, 8)};
}

/* Returns the bytes that *cursor then reads, or NULL if the file does not hold them all. */
static guint8 *load_section(const Reader *reader, Section section, GmsCursor *cursor)
{
    *cursor = gms_cursor_new(NULL, 0, reader->header->big_endian);
    if (section.size > MIN(reader->file_size, MAX_SECTION_BYTES) ||
        section.offset > reader->file_size - section.size)
        return NULL;

    g_autofree guint8 *bytes = g_malloc(section.size + 1);
    if (gms_file_read_at(reader->descriptor, bytes, section.size, section.offset) !=
        (gssize)section.size)
        return NULL;
    *cursor = gms_cursor_new(bytes, section.size, reader->header->big_endian);
    return g_steal_pointer(&bytes);
}

static gboolean fail_header(const Reader *reader, GError **error)
{
    return gms_fail(error, GMS_ERROR_INVALID, reader->reading->name,
                    _("the header of this perf.data file is cut short or damaged"));
}

/* Each entry is an event's attributes, and then where its ids are. */
static gboolean read_events(Reader *reader, Section section, guint64 entry_size, GError **error)
{
    GmsCursor entries;
    g_autofree guint8 *bytes = load_section(reader, section, &entries);
    guint64 room_for_ids = MIN(reader->file_size, MAX_SECTION_BYTES);

    if (!bytes || entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || entry_size > section.size)
        return fail_header(reader, error);
    while (gms_cursor_left(&entries) >= entry_size) {
        GmsCursor attributes = gms_cursor_split(&entries, entry_size - SECTION_SIZE), ids;
        g_autofree guint8 *id_bytes = load_section(reader, read_section(&entries), &ids);
        if (!id_bytes || gms_cursor_left(&ids) > room_for_ids)
            return fail_header(reader, error);
        room_for_ids -= gms_cursor_left(&ids);
        gms_perf_header_add_event(reader->header, attributes, ids);
    }
    return TRUE;
}

/* The records are followed by a table with a section for each feature in the mask. */
static void read_features(Reader *reader, guint64 mask, guint64 offset)
{
    for (guint feature = 0; feature < 64; feature++) {
        if (!(mask >> feature & 1))
            continue;
        if (gms_perf_header_uses_feature(feature)) {
            GmsCursor entry, body;
            g_autofree guint8 *entry_bytes =
                load_section(reader, (Section){offset, SECTION_SIZE}, &entry);
            g_autofree guint8 *bytes = load_section(reader, read_section(&entry), &body);
            if (entry_bytes && bytes)
                gms_perf_header_add_feature(reader->header, feature, body);
            else
                reader->reading->cut_short = TRUE;
        }
        offset += SECTION_SIZE;
    }
}

/* The mask is an array of longs, whose size only shows in the host name's bit being set. */
static guint64 read_feature_mask(GmsCursor *cursor)
{
    guint64 mask = gms_cursor_uint(cursor, 8);

    return cursor->big_endian && !(mask >> FEATURE_HOSTNAME & 1) ? mask << 32 | mask >> 32 : mask;
}

/* Finds where the records are. */
static gboolean read_header(Reader *reader, Section *records, GError **error)
{
    guint8 bytes[FILE_HEADER_SIZE];
    gssize size = gms_file_read_at(reader->descriptor, bytes, sizeof bytes, 0);

    if (size < 0)
        return gms_fail_errno(error, reader->reading->name, errno);
    if (size < PIPE_HEADER_SIZE || !gms_perf_data_is_one(bytes, size))
        return fail_header(reader, error);
    reader->header->big_endian = bytes[0] == MAGIC_BIG_ENDIAN[0];

    GmsCursor cursor =
        gms_cursor_new(bytes + MAGIC_SIZE, size - MAGIC_SIZE, reader->header->big_endian);
    if (gms_cursor_uint(&cursor, 8) == PIPE_HEADER_SIZE) {
        *records = (Section){PIPE_HEADER_SIZE, reader->file_size - PIPE_HEADER_SIZE};
        return TRUE;
    }
    guint64 entry_size = gms_cursor_uint(&cursor, 8);
    Section events = read_section(&cursor);
    *records = read_section(&cursor);
    read_section(&cursor); /* no longer used */
    guint64 features = read_feature_mask(&cursor);

    if (cursor.failed || records->offset > reader->file_size)
        return fail_header(reader, error);
    if (features >> FEATURE_DIR_FORMAT & 1)
        return gms_fail(error, GMS_ERROR_UNSUPPORTED, reader->reading->name,
                        _("this is part of a folder that “perf record --threads” wrote, which is "
                          "not read; record without that option"));
    if (!read_events(reader, events, entry_size, error))
        return FALSE;

    /* perf fills the size in last, so it is 0 if perf was killed. */
    if (records->size == 0 || records->size > reader->file_size - records->offset) {
        records->size = reader->file_size - records->offset;
        reader->reading->cut_short = TRUE;
    } else {
        read_features(reader, features, records->offset + records->size);
    }
    return TRUE;
}

static void take_perf_record(Reader *reader, Buffer *buffer, guint32 type, guint misc,
                             GmsCursor body)
{
    GmsPerfHeader *header = reader->header;

    if (type == RECORD_ATTR) {
        GmsCursor size = gms_cursor_from(body, offsetof(struct perf_event_attr, size));
        GmsCursor attributes = gms_cursor_split(&body, gms_cursor_uint(&size, 4));
        gms_perf_header_add_event(header, attributes, body);
    } else if (type == RECORD_TRACING_DATA) {
        buffer->to_skip = (gms_cursor_uint(&body, 4) + 7) / 8 * 8;
    } else if (type == RECORD_AUXTRACE) {
        buffer->to_skip = gms_cursor_uint(&body, 8);
    } else if (type == RECORD_BUILD_ID) {
        gms_perf_header_add_build_id(header, misc, body);
    } else if (type == RECORD_FEATURE) {
        guint64 feature = gms_cursor_uint(&body, 8);
        gms_perf_header_add_feature(header, feature, body);
    } else if (type == RECORD_EVENT_UPDATE && gms_cursor_uint(&body, 8) == EVENT_UPDATE_NAME) {
        guint32 event = gms_perf_header_find_event(header, gms_cursor_uint(&body, 8));
        gms_perf_header_name_event(header, event, gms_cursor_string(&body));
    }
}

/* Returns the next whole record in buffer, from its type on, or an empty cursor. */
static GmsCursor next_record(Reader *reader, Buffer *buffer)
{
    gboolean big_endian = reader->header->big_endian;
    gsize skipped = MIN(buffer->to_skip, buffer->end - buffer->start);

    buffer->start += skipped;
    buffer->to_skip -= skipped;

    const guint8 *bytes = buffer->bytes + buffer->start;
    gsize left = buffer->end - buffer->start;
    if (left >= RECORD_HEADER_SIZE && !reader->damaged) {
        gsize size = gms_read_u16(bytes + offsetof(struct perf_event_header, size), big_endian);
        reader->damaged = size < RECORD_HEADER_SIZE;
        if (size <= left && !reader->damaged) {
            buffer->start += size;
            return gms_cursor_new(bytes, size, big_endian);
        }
    }
    memmove(buffer->bytes, bytes, left);
    buffer->start = 0;
    buffer->end = left;
    return gms_cursor_new(NULL, 0, big_endian);
}

static gboolean take_record(Reader *reader, Buffer *buffer, GmsCursor whole, GError **error)
{
    GmsCursor head = whole;
    guint32 type = gms_cursor_uint(&head, 4);
    GmsPerfRecord record;

    if (type == RECORD_FINISHED_ROUND)
        return gms_perf_queue_end_round(reader->queue, error);
    if (type >= RECORD_ATTR) {
        take_perf_record(reader, buffer, type, gms_cursor_uint(&head, 2),
                         gms_cursor_from(whole, RECORD_HEADER_SIZE));
        return TRUE;
    }
    reader->damaged =
        reader->header->events->len == 0 ||
        !gms_perf_record_parse(reader->header, whole.at, gms_cursor_left(&whole), &record);
    return reader->damaged || record.kind == GMS_PERF_OTHER ||
           gms_perf_queue_add(reader->queue, &record, whole.at, error);
}

/* All compressed records together are one stream, and a record in it may span several of them. */
static gboolean unpack(Reader *reader, GmsCursor packed, GError **error)
{
    Buffer *buffer = &reader->unpacked;
    ZSTD_inBuffer input = {packed.at, gms_cursor_left(&packed), 0};
    ZSTD_outBuffer output;

    if (!reader->zstd)
        reader->zstd = ZSTD_createDStream();
    do {
        output = (ZSTD_outBuffer){buffer->bytes, BUFFER_SIZE, buffer->end};
        gboolean failed = ZSTD_isError(ZSTD_decompressStream(reader->zstd, &output, &input));
        buffer->end = output.pos;
        for (GmsCursor record; record = next_record(reader, buffer), gms_cursor_left(&record);)
            if (!take_record(reader, buffer, record, error))
                return FALSE;
        reader->damaged |= failed;
        if (gms_progress_cancelled(reader->reading->progress, error))
            return FALSE;
    } while (!reader->damaged && (input.pos < input.size || output.pos == output.size));
    return TRUE;
}

static gboolean take_plain_records(Reader *reader, GError **error)
{
    for (GmsCursor record;
         record = next_record(reader, &reader->plain), gms_cursor_left(&record);) {
        guint32 type = gms_read_u32(record.at, record.big_endian);
        GmsCursor body = gms_cursor_from(record, RECORD_HEADER_SIZE);

        /* The later kind is padded, and so gives its size. */
        if (type == RECORD_COMPRESSED2)
            body = gms_cursor_split(&body, gms_cursor_uint(&body, 8));
        if (type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2
                ? !unpack(reader, body, error)
                : !take_record(reader, &reader->plain, record, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_records(Reader *reader, Section records, GError **error)
{
    GmsPerfReading *reading = reader->reading;
    Buffer *buffer = &reader->plain;

    for (guint64 done = 0; done < records.size && !reader->damaged;) {
        gssize count = gms_file_read_at(reader->descriptor, buffer->bytes + buffer->end,
                                        MIN(BUFFER_SIZE - buffer->end, records.size - done),
                                        records.offset + done);
        if (count < 0)
            return gms_fail_errno(error, reading->name, errno);
        reader->damaged = count == 0;
        buffer->end += count;
        done += count;
        gms_progress_report(reading->progress, _("Reading the samples"),
                            (double)done / (double)records.size);
        if (!take_plain_records(reader, error) || gms_progress_cancelled(reading->progress, error))
            return FALSE;
    }
    reading->cut_short |=
        reader->damaged || buffer->end > 0 || buffer->to_skip > 0 || reader->unpacked.end > 0;
    return gms_perf_queue_finish(reader->queue, error);
}

gboolean gms_perf_read_records(GmsPerfReading *reading, GError **error)
{
    struct stat status;
    int descriptor = gms_file_open(reading->path, GMS_MAX_PERF_DATA_BYTES, &status, error);

    if (descriptor < 0)
        return FALSE;

    g_autoptr(GmsPerfQueue) queue = gms_perf_queue_new(reading->func, reading->data);
    g_autofree guint8 *plain = g_malloc(BUFFER_SIZE);
    g_autofree guint8 *unpacked = g_malloc(BUFFER_SIZE);
    Reader reader = {
        .reading = reading,
        .header = reading->header,
        .descriptor = descriptor,
        .file_size = status.st_size,
        .queue = queue,
        .plain = {.bytes = plain},
        .unpacked = {.bytes = unpacked},
    };
    Section records = {0};

    reading->header->modified = status.st_mtime;
    gboolean done = read_header(&reader, &records, error) && read_records(&reader, records, error);
    ZSTD_freeDStream(reader.zstd);
    close(descriptor);
    return done;
}
