#include "formats/recording/reader.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/error.h"
#include "formats/recording/format.h"

/* The unread part of a record. After the first fault it gives zeros. */
typedef struct {
    const guint8 *at, *end;
    gboolean damaged;
} Fields;

static gboolean has_more(const Fields *fields)
{
    return fields->at < fields->end;
}

static guint64 fail(Fields *fields)
{
    fields->damaged = TRUE;
    fields->at = fields->end;
    return 0;
}

static inline guint64 take_number(Fields *fields)
{
    guint64 number = 0;

    for (guint shift = 0; shift < 64 && has_more(fields); shift += 7) {
        guint8 byte = *fields->at++;
        number |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    return fail(fields);
}

static guint64 take_signed(Fields *fields)
{
    guint64 number = take_number(fields);

    return number >> 1 ^ -(number & 1);
}

static guint32 take_below(Fields *fields, guint64 limit)
{
    guint64 number = take_number(fields);

    return number < limit ? number : fail(fields);
}

static guint32 take_optional_id(Fields *fields, guint32 count)
{
    return take_below(fields, (guint64)count + 1) - 1;
}

/* A value that a later release added to an enumeration reads as fallback. */
static guint take_choice(Fields *fields, guint last, guint fallback)
{
    guint64 number = take_number(fields);

    return number <= last ? number : fallback;
}

static const guint8 *take_bytes(Fields *fields, guint64 size)
{
    const guint8 *start = fields->at;

    if (size > (guint64)(fields->end - start)) {
        fail(fields);
        return NULL;
    }
    fields->at += size;
    return start;
}

static char *take_optional_text(Fields *fields)
{
    guint64 size = take_number(fields);
    const guint8 *text = size ? take_bytes(fields, size - 1) : NULL;

    return text ? g_strndup((const char *)text, size - 1) : NULL;
}

static char *take_text(Fields *fields)
{
    char *text = take_optional_text(fields);

    if (!text)
        fail(fields);
    return text;
}

static void replace_text(char **text, char *replacement)
{
    g_free(*text);
    *text = replacement;
}

static void read_run(GmsTrace *trace, Fields *fields)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();

    trace->has_times = take_number(fields) != 0;
    trace->start_time = take_signed(fields);
    trace->rank = take_signed(fields);
    trace->rank_count = take_signed(fields);
    if (trace->rank < -1 || trace->rank > G_MAXINT32)
        fail(fields);
    replace_text(&trace->job, take_optional_text(fields));
    replace_text(&trace->host, take_optional_text(fields));
    replace_text(&trace->method, take_optional_text(fields));

    guint64 n_words = take_number(fields);
    for (guint64 i = 0; i < n_words && !fields->damaged; i++) {
        g_autofree char *word = take_text(fields);
        if (word)
            g_strv_builder_add(command, word);
    }
    g_strfreev(trace->command);
    trace->command = n_words ? g_strv_builder_end(command) : NULL;
}

static void read_module(GmsTrace *trace, Fields *fields)
{
    GmsTraceModule module = {0};

    module.kind = take_choice(fields, GMS_TRACE_MODULE_NAMED, GMS_TRACE_MODULE_ANONYMOUS);
    module.path = take_text(fields);
    module.build_id = take_optional_text(fields);
    if (has_more(fields))
        module.ran_by = take_signed(fields);
    /* Build ids become parts of paths. */
    if (module.build_id && module.build_id[strspn(module.build_id, "0123456789abcdef")])
        fail(fields);
    g_array_append_val(trace->modules, module);
}

static void read_module_image(GmsTrace *trace, Fields *fields)
{
    guint32 id = take_below(fields, trace->modules->len);
    guint64 size = take_number(fields);
    const guint8 *image = take_bytes(fields, size);

    if (fields->damaged)
        return;
    GmsTraceModule *module = &g_array_index(trace->modules, GmsTraceModule, id);
    g_bytes_unref(module->image);
    module->image = g_bytes_new(image, size);
}

/* Returns the id that the trace gives to the location. */
static guint32 read_location(GmsTrace *trace, Fields *fields)
{
    guint32 head = take_below(fields, ((guint64)trace->modules->len + 1) << GMS_LOCATION_FLAG_BITS);
    guint32 module = (head >> GMS_LOCATION_FLAG_BITS) - 1;
    guint64 offset = take_number(fields);
    g_autofree char *name = head & GMS_LOCATION_NAMED ? take_text(fields) : NULL;

    if (module == GMS_NONE && offset > GMS_TRACE_MARK_NONE && offset <= GMS_TRACE_MARK_UNMAPPED)
        return gms_trace_intern_mark(trace, offset);
    if (module == GMS_NONE)
        return gms_trace_intern_mark(trace, GMS_TRACE_MARK_UNMAPPED);
    if (name && offset == 0)
        return gms_trace_intern_named_location(trace, module, name);

    guint32 id = gms_trace_intern_location(trace, module, offset);
    replace_text(&g_array_index(trace->locations, GmsTraceLocation, id).name,
                 g_steal_pointer(&name));
    return id;
}

/* The trace holds equal locations once, so their ids can differ from the file's. */
typedef struct {
    GmsTrace *trace;
    GArray *location_ids; /* of guint32, by the file's id */
} Reader;

static void read_locations(Reader *reader, Fields *fields)
{
    while (has_more(fields)) {
        guint32 id = read_location(reader->trace, fields);
        g_array_append_val(reader->location_ids, id);
    }
}

/* A record holds up to millions of items, so room is made for all of them at once. Each takes two
 * bytes or more. Returns the first new element. */
static gpointer make_room(GArray *array, const Fields *fields)
{
    guint length = array->len;

    g_array_set_size(array, length + (fields->end - fields->at) / 2 + 1);
    return array->data + (gsize)length * g_array_get_element_size(array);
}

static void read_stacks(Reader *reader, Fields *fields)
{
    GArray *stacks = reader->trace->stacks;
    guint32 count = stacks->len;

    for (GmsTraceStack *stack = make_room(stacks, fields); has_more(fields); stack++, count++) {
        guint32 back = take_below(fields, (guint64)count + 1);
        guint32 location = take_below(fields, reader->location_ids->len);
        if (fields->damaged)
            break;

        stack->caller = back ? count - back : GMS_NONE;
        stack->location = g_array_index(reader->location_ids, guint32, location);
    }
    g_array_set_size(stacks, count);
}

/* A metric, process or thread either takes the next id, or replaces the one with its id. */
static guint32 take_own_id(Fields *fields, const GArray *records)
{
    return take_below(fields, (guint64)records->len + 1);
}

static void read_metric(GmsTrace *trace, Fields *fields)
{
    guint32 id = take_own_id(fields, trace->metrics);

    if (id == trace->metrics->len)
        gms_trace_add_metric(trace, "", GMS_TRACE_UNIT_EVENTS);

    GmsTraceMetric *metric = &g_array_index(trace->metrics, GmsTraceMetric, id);
    replace_text(&metric->name, take_text(fields));
    metric->unit = take_choice(fields, GMS_TRACE_UNIT_SAMPLES, GMS_TRACE_UNIT_EVENTS);
    metric->has_stacks = take_number(fields) != 0;
    metric->lost = take_number(fields);
    metric->guessed = take_number(fields);
    metric->scope = take_choice(fields, GMS_TRACE_SCOPE_KERNEL, GMS_TRACE_SCOPE_ALL);
}

static void read_process(GmsTrace *trace, Fields *fields)
{
    guint32 id = take_own_id(fields, trace->processes);

    if (id == trace->processes->len)
        gms_trace_add_process(trace, -1);

    GmsTraceProcess *process = &g_array_index(trace->processes, GmsTraceProcess, id);
    process->pid = take_signed(fields);
    process->parent = take_optional_id(fields, G_MAXUINT32);
    process->executable = take_optional_id(fields, trace->modules->len);
    replace_text(&process->name, take_optional_text(fields));
    process->start = take_signed(fields);
    process->end = take_signed(fields);
    process->user_nanoseconds = take_signed(fields);
    process->system_nanoseconds = take_signed(fields);
    process->peak_bytes = take_signed(fields);
    process->minor_faults = take_signed(fields);
    process->major_faults = take_signed(fields);
}

static void read_thread(GmsTrace *trace, Fields *fields)
{
    guint32 id = take_own_id(fields, trace->threads);

    if (id == trace->threads->len)
        gms_trace_add_thread(trace, 0, -1);

    GmsTraceThread *thread = &g_array_index(trace->threads, GmsTraceThread, id);
    thread->process = take_below(fields, trace->processes->len);
    thread->tid = take_signed(fields);
    replace_text(&thread->name, take_optional_text(fields));
}

static void read_samples(const GmsTrace *trace, Fields *fields)
{
    guint32 metric = take_below(fields, trace->metrics->len);

    if (fields->damaged)
        return;

    GArray *samples = g_array_index(trace->metrics, GmsTraceMetric, metric).samples;
    guint count = samples->len;
    GmsTraceSample sample = {0};
    for (GmsTraceSample *next = make_room(samples, fields); has_more(fields); next++, count++) {
        guint64 head = take_number(fields), stack = head >> GMS_SAMPLE_FLAG_BITS;

        sample.time = sample.time + take_signed(fields);
        if (head & GMS_SAMPLE_NEW_THREAD)
            sample.thread = take_below(fields, trace->threads->len);
        if (head & GMS_SAMPLE_NEW_WEIGHT)
            sample.weight = take_number(fields);
        if (stack >= trace->stacks->len || trace->threads->len == 0)
            fail(fields);
        sample.stack = stack;
        *next = sample;
    }
    g_array_set_size(samples, count);
}

static void read_resident_sizes(GmsTrace *trace, Fields *fields)
{
    guint32 process = take_below(fields, trace->processes->len);
    GmsTraceResidentSize size = {0};

    while (has_more(fields)) {
        size.time = size.time + take_signed(fields);
        size.bytes += take_signed(fields);
        g_array_append_val(g_array_index(trace->processes, GmsTraceProcess, process).resident_sizes,
                           size);
    }
}

static void read_record(Reader *reader, guint64 type, Fields *fields)
{
    GmsTrace *trace = reader->trace;

    switch (type) {
    case GMS_RECORD_RUN:
        read_run(trace, fields);
        break;
    case GMS_RECORD_MODULE:
        read_module(trace, fields);
        break;
    case GMS_RECORD_MODULE_IMAGE:
        read_module_image(trace, fields);
        break;
    case GMS_RECORD_LOCATIONS:
        read_locations(reader, fields);
        break;
    case GMS_RECORD_STACKS:
        read_stacks(reader, fields);
        break;
    case GMS_RECORD_METRIC:
        read_metric(trace, fields);
        break;
    case GMS_RECORD_PROCESS:
        read_process(trace, fields);
        break;
    case GMS_RECORD_THREAD:
        read_thread(trace, fields);
        break;
    case GMS_RECORD_SAMPLES:
        read_samples(trace, fields);
        break;
    case GMS_RECORD_RESIDENT_SIZES:
        read_resident_sizes(trace, fields);
        break;
    case GMS_RECORD_END:
        trace->cut_short = FALSE;
        break;
    default:
        break;
    }
}

/* Returns the start of the first damaged record, or NULL. */
static const guint8 *read_records(GmsTrace *trace, Fields *file)
{
    g_autoptr(GArray) location_ids = g_array_new(FALSE, FALSE, sizeof(guint32));
    Reader reader = {trace, location_ids};

    trace->cut_short = TRUE;
    while (trace->cut_short) {
        const guint8 *start = file->at;
        guint64 type = take_number(file), size = take_number(file);
        const guint8 *payload = take_bytes(file, size);
        if (file->damaged || type == GMS_RECORD_NONE)
            return NULL;

        Fields fields = {payload, payload + size, FALSE};
        read_record(&reader, type, &fields);
        if (fields.damaged)
            return start;
    }
    return has_more(file) ? file->at : NULL;
}

/* A parent may come after its child. One that never came, or that closes a circle, is forgotten. */
static void check_parents(GArray *all)
{
    GmsTraceProcess *processes = (GmsTraceProcess *)(gpointer)all->data;
    g_autofree guint32 *reached_from = gms_ids_new(all->len);

    for (guint32 first = 0; first < all->len; first++) {
        for (guint32 at = first; at != GMS_NONE && reached_from[at] == GMS_NONE;) {
            guint32 *parent = &processes[at].parent;

            reached_from[at] = first;
            if (*parent >= all->len || reached_from[*parent] == first)
                *parent = GMS_NONE;
            at = *parent;
        }
    }
}

gboolean gms_recording_is_one(const guint8 *head, gsize size)
{
    return size >= GMS_RECORDING_MAGIC_SIZE &&
           memcmp(head, GMS_RECORDING_MAGIC, GMS_RECORDING_MAGIC_SIZE) == 0;
}

GmsTrace *gms_recording_read(GBytes *bytes, const char *name, GError **error)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);

    if (!gms_recording_is_one(data, size)) {
        gms_fail(error, GMS_ERROR_INVALID, name, _("this is not a recording"));
        return NULL;
    }

    Fields file = {data + GMS_RECORDING_MAGIC_SIZE, data + size, FALSE};
    if (take_number(&file) > GMS_RECORDING_VERSION) {
        gms_fail(error, GMS_ERROR_UNSUPPORTED, name,
                 _("a later release of Gmonscope made this recording, and is needed to read it"));
        return NULL;
    }

    g_autoptr(GmsTrace) trace = gms_trace_new();
    const guint8 *damage = read_records(trace, &file);
    if (damage) {
        gms_fail(error, GMS_ERROR_INVALID, name, _("the recording is damaged at byte %lu"),
                 (gulong)(damage - data));
        return NULL;
    }
    check_parents(trace->processes);
    return g_steal_pointer(&trace);
}
