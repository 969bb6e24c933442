#include "formats/perf/records.h"

#include <linux/perf_event.h>

#include "base/ids.h"

/* These are newer than some kernel headers that we build with. */
enum {
    FORMAT_LOST = 1 << 4,
    BRANCH_HW_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_LOST_BY_FILTER = 1 << 15,
};

static inline guint64 read_u64(GmsCursor *cursor)
{
    const guint8 *bytes = gms_cursor_take(cursor, 8);

    return bytes ? gms_read_u64(bytes, cursor->big_endian) : 0;
}

static inline gint32 read_id(GmsCursor *cursor)
{
    const guint8 *bytes = gms_cursor_take(cursor, 4);

    return bytes ? (gint32)gms_read_u32(bytes, cursor->big_endian) : -1;
}

/* The size of the 64-bit fields among `fields` that a format has. */
static gsize size_of(guint64 format, guint64 fields)
{
    return 8 * (gsize)__builtin_popcountll(format & fields);
}

static GmsCursor split_array(GmsCursor *cursor, guint64 count, gsize size)
{
    return gms_cursor_split(cursor, MIN(count, G_MAXUINT32) * size);
}

/* All events of a file keep their id in the same place, so the first one tells where. */
static guint32 find_sample_event(const GmsPerfHeader *header, GmsCursor body)
{
    guint64 type = gms_perf_header_get_event(header, 0)->sample_type;

    if (header->events->len == 1 || !(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
        return 0;
    if (!(type & PERF_SAMPLE_IDENTIFIER))
        gms_cursor_take(&body, size_of(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                 PERF_SAMPLE_ADDR));
    guint64 id = read_u64(&body);
    return id ? gms_perf_header_find_event(header, id) : 0;
}

static GmsCursor split_counters(const GmsPerfEvent *event, GmsCursor *body)
{
    guint64 format = event->read_format;
    gsize times = size_of(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
    gsize each = 8 + size_of(format, PERF_FORMAT_ID | FORMAT_LOST);

    if (!(format & PERF_FORMAT_GROUP))
        return gms_cursor_split(body, each + times);

    guint64 count = read_u64(body);
    gms_cursor_take(body, times);
    return split_array(body, count, each);
}

gboolean gms_perf_next_counter(const GmsPerfEvent *event, GmsCursor *counters, guint64 *id,
                               guint64 *value)
{
    guint64 format = event->read_format;

    *value = read_u64(counters);
    if (!(format & PERF_FORMAT_GROUP))
        gms_cursor_take(counters, size_of(format, PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                      PERF_FORMAT_TOTAL_TIME_RUNNING));
    *id = format & PERF_FORMAT_ID ? read_u64(counters) : 0;
    gms_cursor_take(counters, size_of(format, FORMAT_LOST));
    return !counters->failed;
}

static GmsCursor split_branches(const GmsPerfEvent *event, GmsCursor *body)
{
    guint64 count = read_u64(body);

    gms_cursor_take(body, size_of(event->branch_sample_type, BRANCH_HW_INDEX));
    GmsCursor branches = split_array(body, count, 24);
    split_array(body, count, size_of(event->branch_sample_type, BRANCH_COUNTERS));
    return branches;
}

/* Leaves body at the end of the last field that is used. */
static void parse_sample(const GmsPerfEvent *event, GmsCursor *body, GmsPerfRecord *record)
{
    GmsPerfSample *sample = &record->sample;
    guint64 type = event->sample_type;
    GmsCursor none = {body->at, body->at, body->big_endian, FALSE};

    *sample = (GmsPerfSample){
        .counters = none, .callchain = none, .branches = none, .registers = none, .stack = none};
    gms_cursor_take(body, size_of(type, PERF_SAMPLE_IDENTIFIER));
    if (type & PERF_SAMPLE_IP)
        sample->ip = read_u64(body);
    if (type & PERF_SAMPLE_TID) {
        record->pid = read_id(body);
        record->tid = read_id(body);
    }
    if (type & PERF_SAMPLE_TIME)
        record->time = read_u64(body);
    gms_cursor_take(body, size_of(type, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                            PERF_SAMPLE_CPU));
    if (type & PERF_SAMPLE_PERIOD)
        sample->period = read_u64(body);
    if (type & PERF_SAMPLE_READ)
        sample->counters = split_counters(event, body);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->callchain = split_array(body, read_u64(body), 8);
    if (type & PERF_SAMPLE_RAW)
        gms_cursor_take(body, gms_cursor_uint(body, 4));
    if (type & PERF_SAMPLE_BRANCH_STACK)
        sample->branches = split_branches(event, body);

    guint64 abi = type & PERF_SAMPLE_REGS_USER ? read_u64(body) : PERF_SAMPLE_REGS_ABI_NONE;
    sample->is_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
        sample->registers = gms_cursor_split(body, size_of(event->user_registers, G_MAXUINT64));

    guint64 room = type & PERF_SAMPLE_STACK_USER ? read_u64(body) : 0;
    if (room > 0) {
        GmsCursor after = gms_cursor_from(*body, room);
        guint64 filled = read_u64(&after);
        sample->stack = gms_cursor_split(body, MIN(filled, room));
        body->failed |= after.failed;
    }
}

/* Other records end in some of the fields of a sample. */
static void parse_trailer(const GmsPerfHeader *header, GmsCursor body, GmsPerfRecord *record)
{
    const GmsPerfEvent *event = gms_perf_header_get_event(header, 0);
    guint64 type = event->sample_type;
    gsize size = gms_cursor_left(&body);

    if (!event->ids_all_records)
        return;
    if (type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) {
        gsize after_id = type & PERF_SAMPLE_IDENTIFIER
                             ? 0
                             : size_of(type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
        GmsCursor id = gms_cursor_from(body, size - after_id - 8);
        guint32 index = gms_perf_header_find_event(header, read_u64(&id));
        record->event = index == GMS_NONE ? 0 : index;
        type = gms_perf_header_get_event(header, record->event)->sample_type;
    }
    if (type & PERF_SAMPLE_TIME) {
        gms_cursor_take(&body, size - size_of(type, PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                                        PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                                        PERF_SAMPLE_IDENTIFIER));
        record->time = read_u64(&body);
    }
}

static void parse_map(guint32 type, guint misc, GmsCursor *body, GmsPerfMap *map)
{
    *map = (GmsPerfMap){.is_code = !(misc & PERF_RECORD_MISC_MMAP_DATA)};
    map->start = read_u64(body);
    map->size = read_u64(body);
    map->offset = read_u64(body);
    if (type == PERF_RECORD_MMAP2) {
        /* The file is told by its build id, or else by its device and inode. */
        GmsCursor file = gms_cursor_split(body, 24);
        if (!(misc & MISC_MMAP_BUILD_ID)) {
            gms_cursor_take(&file, 8);
            map->inode = read_u64(&file);
        } else if (!body->failed) {
            gms_perf_format_build_id(file.at + 4, file.at[0], map->build_id);
        }
        gms_cursor_take(body, 8); /* the protection and flags */
    }
    map->path = gms_cursor_string(body);
}

static GmsPerfRecordKind parse_other(guint32 type, guint misc, GmsCursor *body,
                                     GmsPerfRecord *record)
{
    switch (type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        record->pid = read_id(body);
        record->tid = read_id(body);
        parse_map(type, misc, body, &record->map);
        return GMS_PERF_MAP;
    case PERF_RECORD_COMM:
        record->pid = read_id(body);
        record->tid = read_id(body);
        record->name.text = gms_cursor_string(body);
        record->name.is_exec = (misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
        return GMS_PERF_NAME;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        record->pid = read_id(body);
        record->parent.pid = read_id(body);
        record->tid = read_id(body);
        record->parent.tid = read_id(body);
        record->parent.shares_maps = !(misc & PERF_RECORD_MISC_FORK_EXEC);
        return type == PERF_RECORD_FORK ? GMS_PERF_FORK : GMS_PERF_EXIT;
    case PERF_RECORD_LOST:
        gms_cursor_take(body, 8); /* an event's id */
        record->lost = read_u64(body);
        return GMS_PERF_LOST;
    case PERF_RECORD_LOST_SAMPLES:
        record->lost = read_u64(body);
        return misc & MISC_LOST_BY_FILTER ? GMS_PERF_OTHER : GMS_PERF_LOST_SAMPLES;
    default:
        return GMS_PERF_OTHER;
    }
}

gboolean gms_perf_record_parse(const GmsPerfHeader *header, const guint8 *bytes, gsize size,
                               GmsPerfRecord *record)
{
    GmsCursor body = gms_cursor_new(bytes, size, header->big_endian);
    guint32 type = gms_cursor_uint(&body, 4);
    guint misc = gms_cursor_uint(&body, 2);

    gms_cursor_take(&body, 2); /* the size */
    *record = (GmsPerfRecord){.mode = misc & PERF_RECORD_MISC_CPUMODE_MASK, .pid = -1, .tid = -1};
    if (type != PERF_RECORD_SAMPLE) {
        parse_trailer(header, body, record);
        record->kind = parse_other(type, misc, &body, record);
    } else if ((record->event = find_sample_event(header, body)) != GMS_NONE) {
        record->kind = GMS_PERF_SAMPLE;
        parse_sample(gms_perf_header_get_event(header, record->event), &body, record);
    } else {
        /* Nothing tells how to read a sample of an unknown event. */
        *record = (GmsPerfRecord){.kind = GMS_PERF_LOST, .lost = 1};
    }
    record->used_size = body.at - bytes;
    return !body.failed;
}

static void move_cursor(GmsCursor *cursor, const guint8 *from, const guint8 *to)
{
    cursor->at = to + (cursor->at - from);
    cursor->end = to + (cursor->end - from);
}

GmsPerfRecord *gms_perf_record_copy(const GmsPerfRecord *record, const guint8 *bytes)
{
    GmsPerfRecord *copy = g_malloc(sizeof *copy + record->used_size);
    const guint8 *own = memcpy(copy + 1, bytes, record->used_size);

    *copy = *record;
    if (record->kind == GMS_PERF_SAMPLE) {
        move_cursor(&copy->sample.counters, bytes, own);
        move_cursor(&copy->sample.callchain, bytes, own);
        move_cursor(&copy->sample.branches, bytes, own);
        move_cursor(&copy->sample.registers, bytes, own);
        move_cursor(&copy->sample.stack, bytes, own);
    } else if (record->kind == GMS_PERF_MAP) {
        copy->map.path = (const char *)own + (record->map.path - (const char *)bytes);
    } else if (record->kind == GMS_PERF_NAME) {
        copy->name.text = (const char *)own + (record->name.text - (const char *)bytes);
    }
    return copy;
}
