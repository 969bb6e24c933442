#include "perf/writer.h"

#include <zstd.h>

enum { ATTR = 64, ROUND = 68, FEATURE = 80, COMPRESSED = 81, COMPRESSED2 = 83 };
enum { HOSTNAME = 3, ARCH = 6, EVENT_DESC = 12 };
enum { ATTR_SIZE = PERF_ATTR_SIZE_VER5 };

static void put(const PerfFile *file, GByteArray *out, guint64 value, guint size)
{
    for (guint i = 0; i < size; i++) {
        guint8 byte = value >> 8 * (file->big_endian ? size - 1 - i : i);
        g_byte_array_append(out, &byte, 1);
    }
}

static void put_words(const PerfFile *file, GByteArray *out, const guint64 *words, gsize count)
{
    for (gsize i = 0; i < count; i++)
        put(file, out, words[i], 8);
}

static guint padded_size(const char *text)
{
    return (strlen(text) + 8) / 8 * 8;
}

static void put_text(const PerfFile *file, GByteArray *out, const char *text)
{
    g_byte_array_append(out, (const guint8 *)text, strlen(text));
    put(file, out, 0, padded_size(text) - strlen(text));
}

static void put_thread(const PerfFile *file, GByteArray *out)
{
    put(file, out, file->pid, 4);
    put(file, out, file->tid, 4);
}

/* Takes body. */
static void put_record(const PerfFile *file, GByteArray *out, guint32 type, guint misc,
                       GByteArray *body)
{
    put(file, out, type, 4);
    put(file, out, misc, 2);
    put(file, out, 8 + body->len, 2);
    g_byte_array_append(out, body->data, body->len);
    g_byte_array_unref(body);
}

static void add(PerfFile *file, guint32 type, guint misc, GByteArray *body)
{
    if (type != PERF_RECORD_SAMPLE && type < ATTR) {
        put_thread(file, body);
        put_words(file, body, WORDS(file->time, FIRST_ID + file->event));
    }
    put_record(file, file->records, type, misc, body);
    file->time++;
}

PerfFile *perf_file_new(gboolean big_endian)
{
    PerfFile *file = g_new(PerfFile, 1);

    *file = (PerfFile){
        .big_endian = big_endian,
        .records = g_byte_array_new(),
        .events = g_array_new(FALSE, FALSE, sizeof(struct perf_event_attr)),
        .names = g_ptr_array_new(),
        .time = 1000,
        .pid = 10,
        .tid = 10,
    };
    return file;
}

void perf_file_free(PerfFile *file)
{
    g_byte_array_unref(file->records);
    g_array_unref(file->events);
    g_ptr_array_unref(file->names);
    g_free(file);
}

struct perf_event_attr *perf_add_event(PerfFile *file, const char *name, guint32 type,
                                       guint64 config, guint64 more_fields)
{
    struct perf_event_attr event = {
        .type = type,
        .config = config,
        .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                       PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | more_fields,
    };

    g_ptr_array_add(file->names, (gpointer)name);
    g_array_append_val(file->events, event);
    return &g_array_index(file->events, struct perf_event_attr, file->events->len - 1);
}

void perf_add_map(PerfFile *file, guint misc, guint64 start, guint64 size, guint64 offset,
                  guint64 inode, const char *path)
{
    GByteArray *body = g_byte_array_new();

    put_thread(file, body);
    put_words(file, body, WORDS(start, size, offset, 0, inode, 0, 0));
    put_text(file, body, path);
    add(file, PERF_RECORD_MMAP2, misc, body);
}

void perf_add_name(PerfFile *file, guint misc, const char *name)
{
    GByteArray *body = g_byte_array_new();

    put_thread(file, body);
    put_text(file, body, name);
    add(file, PERF_RECORD_COMM, misc, body);
}

void perf_add_fork(PerfFile *file, guint32 parent_pid)
{
    GByteArray *body = g_byte_array_new();

    put(file, body, file->pid, 4);
    put(file, body, parent_pid, 4);
    put(file, body, file->tid, 4);
    put(file, body, parent_pid, 4);
    put(file, body, file->time, 8);
    add(file, PERF_RECORD_FORK, 0, body);
}

void perf_add_sample(PerfFile *file, guint misc, guint64 ip, guint64 period, const guint64 *more,
                     gsize n_more)
{
    GByteArray *body = g_byte_array_new();

    put_words(file, body, WORDS(FIRST_ID + file->event, ip));
    put_thread(file, body);
    put_words(file, body, WORDS(file->time, period));
    put_words(file, body, more, n_more);
    add(file, PERF_RECORD_SAMPLE, misc, body);
}

void perf_add_record(PerfFile *file, guint32 type, const guint64 *words, gsize n_words)
{
    GByteArray *body = g_byte_array_new();

    put_words(file, body, words, n_words);
    add(file, type, 0, body);
}

void perf_end_round(PerfFile *file)
{
    perf_add_record(file, ROUND, NULL, 0);
}

static void put_attributes(const PerfFile *file, GByteArray *out, guint index)
{
    const struct perf_event_attr *event =
        &g_array_index(file->events, struct perf_event_attr, index);
    guint64 sample_id_all = G_GUINT64_CONSTANT(1) << (file->big_endian ? 63 - 18 : 18);

    put(file, out, event->type, 4);
    put(file, out, ATTR_SIZE, 4);
    put_words(file, out,
              WORDS(event->config, 0, event->sample_type, event->read_format, sample_id_all, 0, 0,
                    0, event->branch_sample_type, event->sample_regs_user, 0, 0));
    put(file, out, 0, 4);
    put(file, out, event->sample_max_stack, 2);
    put(file, out, 0, 2);
}

static void put_string(const PerfFile *file, GByteArray *out, const char *text)
{
    put(file, out, padded_size(text), 4);
    put_text(file, out, text);
}

static void put_feature(const PerfFile *file, GByteArray *out, guint feature)
{
    if (feature != EVENT_DESC) {
        put_string(file, out, feature == HOSTNAME ? "node7" : file->arch ? file->arch : "s390x");
        return;
    }
    put(file, out, file->events->len, 4);
    put(file, out, ATTR_SIZE, 4);
    for (guint i = 0; i < file->events->len; i++) {
        put_attributes(file, out, i);
        put(file, out, 1, 4);
        put_string(file, out, file->names->pdata[i]);
        put(file, out, FIRST_ID + i, 8);
    }
}

static const guint features[] = {HOSTNAME, ARCH, EVENT_DESC};

static void put_pipe_header(const PerfFile *file, GByteArray *out)
{
    put(file, out, 16, 8);
    for (guint i = 0; i < file->events->len; i++) {
        GByteArray *body = g_byte_array_new();
        put_attributes(file, body, i);
        put(file, body, FIRST_ID + i, 8);
        put_record(file, out, ATTR, 0, body);
    }
    for (guint i = 0; i < G_N_ELEMENTS(features); i++) {
        GByteArray *body = g_byte_array_new();
        put(file, body, features[i], 8);
        put_feature(file, body, features[i]);
        put_record(file, out, FEATURE, 0, body);
    }
}

/* The stream is cut into pieces that have nothing to do with the records in it. */
static void put_compressed(const PerfFile *file, GByteArray *out, gboolean padded)
{
    gsize room = ZSTD_compressBound(file->records->len);
    g_autofree guint8 *stream = g_malloc(room);
    gsize size = ZSTD_compress(stream, room, file->records->data, file->records->len, 1);

    for (gsize at = 0; at < size; at += 37) {
        GByteArray *body = g_byte_array_new();
        gsize length = MIN(37, size - at);
        put(file, body, length, padded ? 8 : 0);
        g_byte_array_append(body, stream + at, length);
        put(file, body, 0, padded ? -length % 8 : 0);
        put_record(file, out, padded ? COMPRESSED2 : COMPRESSED, 0, body);
    }
}

static void put_file_form(const PerfFile *file, GByteArray *out)
{
    guint64 count = file->events->len, entry_size = ATTR_SIZE + 16;
    guint64 events_at = 104 + 8 * count, records_at = events_at + count * entry_size;
    g_autoptr(GByteArray) sections = g_byte_array_new();

    put_words(file, out,
              WORDS(104, entry_size, events_at, count * entry_size, records_at, file->records->len,
                    0, 0, 1 << HOSTNAME | 1 << ARCH | 1 << EVENT_DESC, 0, 0, 0));
    for (guint i = 0; i < count; i++)
        put(file, out, FIRST_ID + i, 8);
    for (guint i = 0; i < count; i++) {
        put_attributes(file, out, i);
        put_words(file, out, WORDS(104 + 8 * (guint64)i, 8));
    }
    g_byte_array_append(out, file->records->data, file->records->len);

    guint64 sections_at = out->len + 16 * G_N_ELEMENTS(features);
    for (guint i = 0; i < G_N_ELEMENTS(features); i++) {
        guint start = sections->len;
        put_feature(file, sections, features[i]);
        put_words(file, out, WORDS(sections_at + start, sections->len - start));
    }
    g_byte_array_append(out, sections->data, sections->len);
}

GByteArray *perf_file_encode(const PerfFile *file, PerfForm form)
{
    GByteArray *out = g_byte_array_new();

    put(file, out, G_GUINT64_CONSTANT(0x32454c4946524550), 8);
    if (form == FORM_FILE) {
        put_file_form(file, out);
        return out;
    }
    put_pipe_header(file, out);
    if (form == FORM_PIPE)
        g_byte_array_append(out, file->records->data, file->records->len);
    else
        put_compressed(file, out, form == FORM_ZSTD_PADDED);
    return out;
}
