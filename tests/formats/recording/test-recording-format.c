/* The recording's writer and reader, against each other and against bytes written out here. */
#include "base/error.h"
#include "formats/kind.h"
#include "formats/recording/names.h"
#include "formats/recording/reader.h"
#include "formats/recording/writer.h"

#define HEADER "\x89GMSREC\n\1"
#define AT(trace, array, Type, i) (&g_array_index((trace)->array, GmsTrace##Type, i))

static void add_sample(GmsTrace *trace, guint32 metric, GmsTraceSample sample)
{
    g_array_append_val(AT(trace, metrics, Metric, metric)->samples, sample);
}

/* A trace with every field in use. */
static GmsTrace *make_trace(void)
{
    GmsTrace *trace = gms_trace_new();
    guint32 file = gms_trace_intern_module(trace, GMS_TRACE_MODULE_FILE, "/bin/\xff", "00ab");
    guint32 vdso = gms_trace_intern_module(trace, GMS_TRACE_MODULE_VDSO, "[vdso]", NULL);
    guint32 kernel = gms_trace_intern_module(trace, GMS_TRACE_MODULE_KERNEL, "", NULL);
    guint32 locations[] = {
        gms_trace_intern_mark(trace, GMS_TRACE_MARK_CUT_SHORT),
        gms_trace_intern_location(trace, file, 0x1234),
        gms_trace_intern_location(trace, kernel, G_MAXUINT64),
        gms_trace_intern_named_location(trace, kernel, "do_fault"),
    };
    guint32 stack = GMS_NONE;

    AT(trace, modules, Module, vdso)->image = g_bytes_new("\177ELF\0\1", 6);
    AT(trace, locations, Location, locations[2])->name = g_strdup("last");
    for (gsize i = 0; i < G_N_ELEMENTS(locations); i++)
        stack = gms_trace_intern_stack(trace, stack, locations[i]);

    trace->has_times = TRUE;
    trace->start_time = G_GINT64_CONSTANT(1700000000123456789);
    trace->rank = 3;
    trace->rank_count = 8;
    trace->job = g_strdup("77.0");
    trace->host = g_strdup("node1");
    trace->method = g_strdup("timer");
    trace->command = g_strsplit("./p,,x y", ",", -1);

    gms_trace_add_process(trace, 100);
    gms_trace_add_process(trace, -1);
    GmsTraceProcess *process = AT(trace, processes, Process, 0);
    *process = (GmsTraceProcess){100, 1, file, g_strdup("p"),          1, 2, 3, 4,
                                 5,   6, 7,    process->resident_sizes};
    g_array_append_vals(process->resident_sizes, (GmsTraceResidentSize[]){{5, 9000}, {9, 10}}, 2);
    gms_trace_add_thread(trace, 1, -1);
    gms_trace_add_thread(trace, 0, 101);
    AT(trace, threads, Thread, 1)->name = g_strdup("worker");

    gms_trace_add_metric(trace, "cpu", GMS_TRACE_UNIT_NANOSECONDS);
    gms_trace_add_metric(trace, "page-faults", GMS_TRACE_UNIT_EVENTS);
    GmsTraceMetric *metric = AT(trace, metrics, Metric, 1);
    metric->has_stacks = TRUE;
    metric->lost = 11;
    metric->guessed = 12;
    metric->scope = GMS_TRACE_SCOPE_KERNEL;
    add_sample(trace, 1, (GmsTraceSample){G_MAXINT64, G_MAXUINT64, 1, stack});
    add_sample(trace, 1, (GmsTraceSample){-5, 0, 0, 0});
    for (guint i = 0; i < 5000; i++)
        add_sample(trace, 0, (GmsTraceSample){i * G_GINT64_CONSTANT(4000000), 4000000, 1, i % 4});
    return trace;
}

static void assert_same_array(const GArray *a, const GArray *b, gsize item_size)
{
    g_assert_cmpmem(a->data, a->len * item_size, b->data, b->len * item_size);
}

#define SAME_NUMBER(field) g_assert_cmpint(x->field, ==, y->field)
#define SAME_TEXT(field) g_assert_cmpstr(x->field, ==, y->field)
#define FOR_PAIRS(array, Type)                                                                     \
    g_assert_cmpuint(a->array->len, ==, b->array->len);                                            \
    for (const GmsTrace##Type *x = AT(a, array, Type, 0), *y = AT(b, array, Type, 0);              \
         x < AT(a, array, Type, a->array->len); x++, y++)

static void assert_same_code(const GmsTrace *a, const GmsTrace *b)
{
    FOR_PAIRS(modules, Module)
    {
        SAME_NUMBER(kind);
        SAME_TEXT(path);
        SAME_TEXT(build_id);
        g_assert_true(x->image ? y->image && g_bytes_equal(x->image, y->image) : !y->image);
    }
    FOR_PAIRS(locations, Location)
    {
        SAME_NUMBER(module);
        SAME_NUMBER(mark);
        SAME_NUMBER(offset);
        SAME_TEXT(name);
    }
    assert_same_array(a->stacks, b->stacks, sizeof(GmsTraceStack));
}

static void assert_same_tasks(const GmsTrace *a, const GmsTrace *b)
{
    FOR_PAIRS(threads, Thread)
    {
        SAME_NUMBER(process);
        SAME_NUMBER(tid);
        SAME_TEXT(name);
    }
    FOR_PAIRS(processes, Process)
    {
        SAME_NUMBER(pid);
        SAME_NUMBER(parent);
        SAME_NUMBER(executable);
        SAME_TEXT(name);
        SAME_NUMBER(start);
        SAME_NUMBER(end);
        SAME_NUMBER(user_nanoseconds);
        SAME_NUMBER(system_nanoseconds);
        SAME_NUMBER(peak_bytes);
        SAME_NUMBER(minor_faults);
        SAME_NUMBER(major_faults);
        assert_same_array(x->resident_sizes, y->resident_sizes, sizeof(GmsTraceResidentSize));
    }
}

static void assert_same(const GmsTrace *a, const GmsTrace *b)
{
    assert_same_code(a, b);
    assert_same_tasks(a, b);
    FOR_PAIRS(metrics, Metric)
    {
        SAME_TEXT(name);
        SAME_NUMBER(unit);
        SAME_NUMBER(has_stacks);
        SAME_NUMBER(lost);
        SAME_NUMBER(guessed);
        SAME_NUMBER(scope);
        assert_same_array(x->samples, y->samples, sizeof(GmsTraceSample));
    }

    const GmsTrace *x = a, *y = b;
    SAME_NUMBER(has_times);
    SAME_NUMBER(start_time);
    SAME_NUMBER(rank);
    SAME_NUMBER(rank_count);
    SAME_NUMBER(cut_short);
    SAME_TEXT(job);
    SAME_TEXT(host);
    SAME_TEXT(method);
    g_assert_cmpstrv(a->command, b->command);
}

static GmsTrace *read_bytes(gconstpointer data, gsize size, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);

    return gms_recording_read(bytes, "a.gmsrec", error);
}

static void test_whole_trace(void)
{
    for (gboolean cut_short = FALSE; cut_short <= TRUE; cut_short++) {
        g_autoptr(GmsTrace) trace = make_trace();
        trace->cut_short = cut_short;
        g_autoptr(GBytes) bytes = gms_recording_encode(trace);
        g_autoptr(GmsTrace) back = gms_recording_read(bytes, "a", NULL);
        gsize size = g_bytes_get_size(bytes);

        assert_same(trace, back);
        g_assert_cmpint(gms_kind_of(g_bytes_get_data(bytes, NULL), 16, size), ==,
                        GMS_KIND_RECORDING);
        g_assert_cmpuint(size, <, 6 * 5000);
    }
}

static void grow(GmsTrace *trace)
{
    guint32 stack = gms_trace_intern_stack(trace, 1, gms_trace_intern_location(trace, 1, 0x900));

    add_sample(trace, 0, (GmsTraceSample){77, 1, 0, stack});
    AT(trace, threads, Thread, 0)->name = g_strdup("renamed");
    AT(trace, processes, Process, 1)->end = 99;
    AT(trace, metrics, Metric, 0)->lost = 4;
}

static gsize append_piece(GByteArray *file, GmsRecordingWriter *writer, gboolean last)
{
    g_autoptr(GBytes) piece = gms_recording_writer_take_piece(writer, last);

    g_byte_array_append(file, g_bytes_get_data(piece, NULL), g_bytes_get_size(piece));
    return g_bytes_get_size(piece);
}

static void test_pieces(void)
{
    g_autoptr(GmsTrace) trace = make_trace();
    g_autoptr(GmsTrace) expected = make_trace();
    g_autoptr(GmsRecordingWriter) writer = gms_recording_writer_new(trace);
    g_autoptr(GByteArray) file = g_byte_array_new();

    append_piece(file, writer, FALSE);
    g_assert_cmpuint(append_piece(file, writer, FALSE), ==, 0);
    g_assert_null(memmem(file->data, file->len, "\177ELF", 4));
    grow(trace);
    grow(expected);
    append_piece(file, writer, TRUE);

    g_autoptr(GmsTrace) back = read_bytes(file->data, file->len, NULL);
    assert_same(expected, back);
}

static void test_cut_anywhere(void)
{
    g_autoptr(GmsTrace) trace = make_trace();
    g_array_set_size(AT(trace, metrics, Metric, 0)->samples, 20);
    g_autoptr(GBytes) bytes = gms_recording_encode(trace);
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    guint n_stacks = 0;

    for (gsize kept = 8; kept < size; kept++) {
        g_autoptr(GmsTrace) back = read_bytes(data, kept, NULL);

        g_assert_true(back->cut_short);
        g_assert_cmpuint(back->stacks->len, >=, n_stacks);
        n_stacks = back->stacks->len;
    }
    g_assert_cmpuint(n_stacks, ==, 4);
}

/* A later release may add types of record, fields at a record's end, and kinds of module. */
static void test_additions(void)
{
    static const char file[] = HEADER "\x63\3new"
                                      "\2\7\x09\2m\0abc"
                                      "\x0b\0";
    g_autoptr(GmsTrace) trace = read_bytes(file, sizeof file - 1, NULL);

    g_assert_false(trace->cut_short);
    g_assert_cmpstr(AT(trace, modules, Module, 0)->path, ==, "m");
    g_assert_cmpint(AT(trace, modules, Module, 0)->kind, ==, GMS_TRACE_MODULE_ANONYMOUS);
}

static void test_zeros_after_crash(void)
{
    static const char file[] = HEADER "\2\4\0\2m\0"
                                      "\0\0\0\0\0";
    g_autoptr(GmsTrace) trace = read_bytes(file, sizeof file - 1, NULL);

    g_assert_true(trace->cut_short);
    g_assert_cmpuint(trace->modules->len, ==, 1);
}

static void test_circle_of_parents(void)
{
    g_autoptr(GmsTrace) trace = make_trace();
    AT(trace, processes, Process, 1)->parent = 0;
    g_autoptr(GBytes) bytes = gms_recording_encode(trace);
    g_autoptr(GmsTrace) back = gms_recording_read(bytes, "a", NULL);

    g_assert_cmpuint(AT(back, processes, Process, 1)->parent, ==, GMS_NONE);
}

static void test_refusals(void)
{
#define CASE(bytes, code, text)                                                                    \
    {                                                                                              \
        bytes, sizeof(bytes) - 1, code, text                                                       \
    }
    static const struct {
        const char *bytes;
        gsize size;
        GmsError code;
        const char *text;
    } cases[] = {
        CASE("gmon", GMS_ERROR_INVALID, "not a recording"),
        CASE("\x89GMSREC\n\2", GMS_ERROR_UNSUPPORTED, "later release"),
        CASE(HEADER "\5\2\0\0", GMS_ERROR_INVALID, "damaged at byte 9"),      /* no such location */
        CASE(HEADER "\2\6\0\2m\3..", GMS_ERROR_INVALID, "damaged at byte 9"), /* the build id */
        CASE(HEADER "\x0b\0" HEADER, GMS_ERROR_INVALID, "damaged at byte 11"),
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(read_bytes(cases[i].bytes, cases[i].size, &error));
        g_assert_error(error, GMS_ERROR, (int)cases[i].code);
        g_assert_true(g_str_has_prefix(error->message, "a.gmsrec: "));
        g_assert_nonnull(strstr(error->message, cases[i].text));
    }
}

static void test_gmon_names(void)
{
    g_assert_cmpint(gms_recording_get_gmon_pid("a/rank-1.gmsrec", "a/rank-1.gmon.42"), ==, 42);
    g_assert_cmpint(gms_recording_get_gmon_pid("rank-1.gmsrec", "rank-10.gmon.42"), ==, -1);
    g_assert_cmpint(gms_recording_get_gmon_pid("run.gmsrec", "run.gmon.42~"), ==, -1);
    g_assert_cmpint(gms_recording_get_gmon_pid("run.gmsrec", "r"), ==, -1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recording/whole-trace", test_whole_trace);
    g_test_add_func("/recording/pieces", test_pieces);
    g_test_add_func("/recording/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/recording/additions", test_additions);
    g_test_add_func("/recording/zeros-after-crash", test_zeros_after_crash);
    g_test_add_func("/recording/circle-of-parents", test_circle_of_parents);
    g_test_add_func("/recording/refusals", test_refusals);
    g_test_add_func("/recording/gmon-names", test_gmon_names);
    return g_test_run();
}
