#include "formats/recording/writer.h"

#include <string.h>

#include "formats/recording/format.h"

/* A file that is cut loses its last record, so long lists are split over several. */
#define MOST_ITEMS_IN_RECORD 4096

struct _GmsRecordingWriter {
    GmsTrace *trace;
    GString *piece, *payload;
    gboolean has_header;
    guint32 n_modules, n_locations, n_stacks; /* written so far */
    GByteArray *image_written;                /* by module */
    /* Of GString: the payload last written for each. They are written again when they change. */
    GPtrArray *run, *metrics, *processes, *threads;
};

static void put_number(GString *bytes, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(bytes, (char)(number | 0x80));
    g_string_append_c(bytes, (char)number);
}

/* Zigzag encoding, which keeps small negative numbers short. */
static void put_signed(GString *bytes, guint64 number)
{
    put_number(bytes, number << 1 ^ -(number >> 63));
}

/* GMS_NONE becomes 0. */
static void put_optional_id(GString *bytes, guint32 id)
{
    put_number(bytes, (guint32)(id + 1));
}

static void put_text(GString *bytes, const char *text)
{
    put_number(bytes, text ? strlen(text) + 1 : 0);
    if (text)
        g_string_append(bytes, text);
}

static void end_record(GmsRecordingWriter *writer, GmsRecordType type)
{
    put_number(writer->piece, type);
    put_number(writer->piece, writer->payload->len);
    g_string_append_len(writer->piece, writer->payload->str, writer->payload->len);
    g_string_truncate(writer->payload, 0);
}

static void end_record_if_changed(GmsRecordingWriter *writer, GmsRecordType type,
                                  GPtrArray *written, guint32 id)
{
    if (id == written->len)
        g_ptr_array_add(written, g_string_new(NULL));

    GString *before = written->pdata[id];
    if (g_string_equal(before, writer->payload)) {
        g_string_truncate(writer->payload, 0);
        return;
    }
    g_string_append_len(g_string_truncate(before, 0), writer->payload->str, writer->payload->len);
    end_record(writer, type);
}

static guint32 end_of_batch(guint32 first, const GArray *items)
{
    return first + MIN(items->len - first, MOST_ITEMS_IN_RECORD);
}

static void write_run(GmsRecordingWriter *writer)
{
    const GmsTrace *trace = writer->trace;
    GString *payload = writer->payload;

    put_number(payload, trace->has_times != FALSE);
    put_signed(payload, trace->start_time);
    put_signed(payload, trace->rank);
    put_signed(payload, trace->rank_count);
    put_text(payload, trace->job);
    put_text(payload, trace->host);
    put_text(payload, trace->method);
    put_number(payload, trace->command ? g_strv_length(trace->command) : 0);
    for (char **word = trace->command; word && *word; word++)
        put_text(payload, *word);
    end_record_if_changed(writer, GMS_RECORD_RUN, writer->run, 0);
}

static void write_modules(GmsRecordingWriter *writer)
{
    const GArray *modules = writer->trace->modules;

    for (; writer->n_modules < modules->len; writer->n_modules++) {
        const GmsTraceModule *module = &g_array_index(modules, GmsTraceModule, writer->n_modules);

        put_number(writer->payload, module->kind);
        put_text(writer->payload, module->path);
        put_text(writer->payload, module->build_id);
        if (module->ran_by != 0)
            put_signed(writer->payload, module->ran_by);
        end_record(writer, GMS_RECORD_MODULE);
        g_byte_array_append(writer->image_written, &(guint8){FALSE}, 1);
    }
}

static void write_image(GmsRecordingWriter *writer, guint32 module)
{
    GBytes *image = g_array_index(writer->trace->modules, GmsTraceModule, module).image;

    if (!image || writer->image_written->data[module])
        return;
    writer->image_written->data[module] = TRUE;
    put_number(writer->payload, module);
    put_number(writer->payload, g_bytes_get_size(image));
    g_string_append_len(writer->payload, g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    end_record(writer, GMS_RECORD_MODULE_IMAGE);
}

static void write_locations(GmsRecordingWriter *writer)
{
    const GArray *all = writer->trace->locations;
    const GmsTraceLocation *locations = (const GmsTraceLocation *)(gconstpointer)all->data;

    for (guint32 i = writer->n_locations; i < all->len; i++)
        if (locations[i].module != GMS_NONE)
            write_image(writer, locations[i].module);

    while (writer->n_locations < all->len) {
        for (guint32 end = end_of_batch(writer->n_locations, all); writer->n_locations < end;) {
            const GmsTraceLocation *location = &locations[writer->n_locations++];
            guint64 module = (guint32)(location->module + 1);

            put_number(writer->payload, module << GMS_LOCATION_FLAG_BITS |
                                            (location->name ? GMS_LOCATION_NAMED : 0));
            put_number(writer->payload, module ? location->offset : location->mark);
            if (location->name)
                put_text(writer->payload, location->name);
        }
        end_record(writer, GMS_RECORD_LOCATIONS);
    }
}

/* A new stack's caller is mostly the stack before it, so callers are counted backward. */
static void write_stacks(GmsRecordingWriter *writer)
{
    const GArray *stacks = writer->trace->stacks;

    while (writer->n_stacks < stacks->len) {
        for (guint32 end = end_of_batch(writer->n_stacks, stacks); writer->n_stacks < end;) {
            guint32 id = writer->n_stacks++;
            const GmsTraceStack *stack = &g_array_index(stacks, GmsTraceStack, id);

            put_number(writer->payload, stack->caller == GMS_NONE ? 0 : id - stack->caller);
            put_number(writer->payload, stack->location);
        }
        end_record(writer, GMS_RECORD_STACKS);
    }
}

static void write_resident_sizes(GmsRecordingWriter *writer, guint32 process, const GArray *sizes)
{
    for (guint32 i = 0; i < sizes->len;) {
        GmsTraceResidentSize before = {0};

        put_number(writer->payload, process);
        for (guint32 end = end_of_batch(i, sizes); i < end; i++) {
            const GmsTraceResidentSize *size = &g_array_index(sizes, GmsTraceResidentSize, i);

            put_signed(writer->payload, (guint64)size->time - before.time);
            put_signed(writer->payload, size->bytes - before.bytes);
            before = *size;
        }
        end_record(writer, GMS_RECORD_RESIDENT_SIZES);
    }
}

static void write_process(GmsRecordingWriter *writer, guint32 id)
{
    const GmsTraceProcess *process = &g_array_index(writer->trace->processes, GmsTraceProcess, id);
    GString *payload = writer->payload;

    put_number(payload, id);
    put_signed(payload, process->pid);
    put_optional_id(payload, process->parent);
    put_optional_id(payload, process->executable);
    put_text(payload, process->name);
    put_signed(payload, process->start);
    put_signed(payload, process->end);
    put_signed(payload, process->user_nanoseconds);
    put_signed(payload, process->system_nanoseconds);
    put_signed(payload, process->peak_bytes);
    put_signed(payload, process->minor_faults);
    put_signed(payload, process->major_faults);
    end_record_if_changed(writer, GMS_RECORD_PROCESS, writer->processes, id);
    write_resident_sizes(writer, id, process->resident_sizes);
}

static void write_thread(GmsRecordingWriter *writer, guint32 id)
{
    const GmsTraceThread *thread = &g_array_index(writer->trace->threads, GmsTraceThread, id);

    put_number(writer->payload, id);
    put_number(writer->payload, thread->process);
    put_signed(writer->payload, thread->tid);
    put_text(writer->payload, thread->name);
    end_record_if_changed(writer, GMS_RECORD_THREAD, writer->threads, id);
}

static void put_sample(GString *payload, const GmsTraceSample *sample, const GmsTraceSample *before)
{
    guint flags = (sample->thread != before->thread ? GMS_SAMPLE_NEW_THREAD : 0) |
                  (sample->weight != before->weight ? GMS_SAMPLE_NEW_WEIGHT : 0);

    put_number(payload, (guint64)sample->stack << GMS_SAMPLE_FLAG_BITS | flags);
    put_signed(payload, (guint64)sample->time - before->time);
    if (flags & GMS_SAMPLE_NEW_THREAD)
        put_number(payload, sample->thread);
    if (flags & GMS_SAMPLE_NEW_WEIGHT)
        put_number(payload, sample->weight);
}

static void write_metric(GmsRecordingWriter *writer, guint32 id)
{
    const GmsTraceMetric *metric = &g_array_index(writer->trace->metrics, GmsTraceMetric, id);
    GString *payload = writer->payload;

    put_number(payload, id);
    put_text(payload, metric->name);
    put_number(payload, metric->unit);
    put_number(payload, metric->has_stacks != FALSE);
    put_number(payload, metric->lost);
    put_number(payload, metric->guessed);
    put_number(payload, metric->scope);
    end_record_if_changed(writer, GMS_RECORD_METRIC, writer->metrics, id);

    for (guint32 i = 0; i < metric->samples->len;) {
        static const GmsTraceSample zero;
        const GmsTraceSample *before = &zero;

        put_number(payload, id);
        for (guint32 end = end_of_batch(i, metric->samples); i < end; i++) {
            const GmsTraceSample *sample = &g_array_index(metric->samples, GmsTraceSample, i);

            put_sample(payload, sample, before);
            before = sample;
        }
        end_record(writer, GMS_RECORD_SAMPLES);
    }
}

static void write_header(GmsRecordingWriter *writer)
{
    if (!writer->has_header) {
        g_string_append_len(writer->piece, GMS_RECORDING_MAGIC, GMS_RECORDING_MAGIC_SIZE);
        put_number(writer->piece, GMS_RECORDING_VERSION);
        writer->has_header = TRUE;
    }
    write_run(writer);
    write_modules(writer);
}

/* Whatever a record refers to comes before it. */
static GBytes *finish_piece(GmsRecordingWriter *writer, gboolean last)
{
    const GmsTrace *trace = writer->trace;

    write_locations(writer);
    write_stacks(writer);
    for (guint32 i = 0; i < trace->processes->len; i++)
        write_process(writer, i);
    for (guint32 i = 0; i < trace->threads->len; i++)
        write_thread(writer, i);
    for (guint32 i = 0; i < trace->metrics->len; i++)
        write_metric(writer, i);
    if (last)
        end_record(writer, GMS_RECORD_END);

    GBytes *piece = g_string_free_to_bytes(writer->piece);
    writer->piece = g_string_new(NULL);
    return piece;
}

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

GmsRecordingWriter *gms_recording_writer_new(GmsTrace *trace)
{
    GmsRecordingWriter *writer = g_new0(GmsRecordingWriter, 1);

    writer->trace = trace;
    writer->piece = g_string_new(NULL);
    writer->payload = g_string_new(NULL);
    writer->image_written = g_byte_array_new();
    writer->run = g_ptr_array_new_with_free_func(free_string);
    writer->metrics = g_ptr_array_new_with_free_func(free_string);
    writer->processes = g_ptr_array_new_with_free_func(free_string);
    writer->threads = g_ptr_array_new_with_free_func(free_string);
    return writer;
}

void gms_recording_writer_free(GmsRecordingWriter *writer)
{
    free_string(writer->piece);
    free_string(writer->payload);
    g_byte_array_unref(writer->image_written);
    g_ptr_array_unref(writer->run);
    g_ptr_array_unref(writer->metrics);
    g_ptr_array_unref(writer->processes);
    g_ptr_array_unref(writer->threads);
    g_free(writer);
}

GBytes *gms_recording_writer_take_piece(GmsRecordingWriter *writer, gboolean last)
{
    GmsTrace *trace = writer->trace;

    write_header(writer);
    GBytes *piece = finish_piece(writer, last);

    for (guint32 i = 0; i < trace->metrics->len; i++)
        g_array_set_size(g_array_index(trace->metrics, GmsTraceMetric, i).samples, 0);
    for (guint32 i = 0; i < trace->processes->len; i++)
        g_array_set_size(g_array_index(trace->processes, GmsTraceProcess, i).resident_sizes, 0);
    return piece;
}

GBytes *gms_recording_encode(const GmsTrace *trace)
{
    /* Only taking a piece changes the trace. */
    g_autoptr(GmsRecordingWriter) writer = gms_recording_writer_new((GmsTrace *)trace);

    write_header(writer);
    for (guint32 i = 0; i < trace->modules->len; i++)
        write_image(writer, i);
    return finish_piece(writer, !trace->cut_short);
}
