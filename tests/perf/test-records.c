/* perf.data files that are written record by record, for what perf cannot be made to do at will. */
#include <glib/gstdio.h>

#include "load/perf/read.h"
#include "perf/suites.h"
#include "perf/writer.h"
#include "program/program.h"
#include "support/support.h"
#include "support/traces.h"

#define USER PERF_RECORD_MISC_USER
#define KERNEL PERF_RECORD_MISC_KERNEL
#define EXEC PERF_RECORD_MISC_COMM_EXEC

/* Holds the file that is read, and its modules. */
static char *folder;

static GmsTrace *read_bytes(const guint8 *bytes, gsize size, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "perf.data", NULL);
    GmsModuleSearch search = {.folders = (const char *const[]){folder, NULL}};

    /* Replacing a file would wait for the disk. */
    g_remove(path);
    g_assert_true(g_file_set_contents(path, (const char *)bytes, size, NULL));
    return gms_perf_data_read(path, "perf.data", &search, NULL, error);
}

static GmsTrace *read_form(const PerfFile *file, PerfForm form)
{
    g_autoptr(GByteArray) bytes = perf_file_encode(file, form);
    g_autoptr(GError) error = NULL;
    GmsTrace *trace = read_bytes(bytes->data, bytes->len, &error);

    g_assert_no_error(error);
    g_assert_false(trace->cut_short);
    gms_test_check_trace(trace);
    return trace;
}

static const GmsTraceMetric *metric_at(const GmsTrace *trace, guint index)
{
    return &g_array_index(trace->metrics, GmsTraceMetric, index);
}

static void assert_samples(const GmsTrace *trace, guint metric, const char *expected)
{
    g_autofree char *samples = gms_test_describe_samples(trace, metric);

    g_assert_cmpstr(samples, ==, expected);
}

/* A process that runs /bin/app, with offset 0x1000 of the file at address 0x401000. */
static PerfFile *start_app(gboolean big_endian, guint64 more_fields)
{
    PerfFile *file = perf_file_new(big_endian);

    perf_add_event(file, "cpu-clock:u", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, more_fields);
    perf_add_name(file, EXEC, "app");
    perf_add_map(file, USER, 0x401000, 0x1000, 0x1000, 1, "/bin/app");
    return file;
}

static void test_forms(void)
{
    for (guint i = 0; i < 2 * N_FORMS; i++) {
        g_autoptr(PerfFile) file = start_app(i % 2, PERF_SAMPLE_CALLCHAIN);

        perf_add_event(file, "dummy:u", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, 0);
        perf_add_event(file, "cache-misses:uP", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, 0);
        perf_add_sample(file, USER, 0x401010, 500,
                        WORDS(5, PERF_CONTEXT_USER, 0x401010, 0x401021, 7, 9));

        /* Hardware and kernel traces follow their records, outside their sizes. */
        perf_add_record(file, 71, WORDS(8, 0, 0, 0, 0));
        g_byte_array_append(file->records, (const guint8[8]){0}, 8);
        perf_add_record(file, 66, WORDS(i % 2 ? G_GUINT64_CONSTANT(8) << 32 : 8));
        g_byte_array_append(file->records, (const guint8[8]){0}, 8);

        file->event = 2;
        perf_add_sample(file, USER, 0x401030, 64, NULL, 0);

        g_autoptr(GmsTrace) trace = read_form(file, i / 2);
        g_assert_cmpstr(trace->host, ==, "node7");
        g_assert_cmpuint(trace->metrics->len, ==, 2);
        g_assert_cmpstr(metric_at(trace, 0)->name, ==, "cpu");
        g_assert_cmpint(metric_at(trace, 0)->unit, ==, GMS_TRACE_UNIT_NANOSECONDS);
        g_assert_true(metric_at(trace, 0)->has_stacks);
        assert_samples(trace, 0, "[unmapped];app+0x1020;app+0x1010 500\n");
        g_assert_cmpstr(metric_at(trace, 1)->name, ==, "cache-misses");
        g_assert_cmpint(metric_at(trace, 1)->unit, ==, GMS_TRACE_UNIT_EVENTS);
        g_assert_false(metric_at(trace, 1)->has_stacks);
        assert_samples(trace, 1, "app+0x1030 64\n");
    }
}

/* Each processor's records are written together, so the samples come a round before the mappings.
 */
static void test_libraries_at_one_address(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, 0);

    for (guint i = 1; i <= 5; i++) {
        file->time = 2000 * (guint64)i + 1;
        perf_add_sample(file, USER, 0x7000 + i, i, NULL, 0);
    }
    perf_end_round(file);
    file->time = 2000;
    perf_add_map(file, USER, 0x7000, 0x1000, 0, 2, "/lib/a.so");
    file->time = 4000;
    perf_add_map(file, USER, 0x6000, 0x3000, 0, 3, "/lib/b.so");
    file->time = 6000;
    perf_add_map(file, USER | PERF_RECORD_MISC_MMAP_DATA, 0x7000, 0x1000, 0, 0, "//anon");
    file->time = 8000;
    perf_add_map(file, USER, 0x7000, 0x1000, 0, 0, "//anon");
    file->time = 10000;
    perf_add_map(file, USER, 0x7000, 0x1000, 0, 4, "/lib/b.so");
    perf_end_round(file);

    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    assert_samples(trace, 0,
                   "a.so+0x1 1\nb.so (deleted)+0x1002 2\n[unmapped] 3\n[anonymous]+0x7004 4\n"
                   "b.so+0x5 5\n");
}

static void test_threads_and_children(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, 0);
    g_autoptr(GString) threads = g_string_new(NULL);

    file->tid = 11;
    perf_add_fork(file, 10);
    perf_add_name(file, 0, "worker");
    perf_add_sample(file, USER, 0x401001, 1, NULL, 0);

    file->pid = file->tid = 20;
    perf_add_fork(file, 10);
    perf_add_sample(file, USER, 0x401002, 2, NULL, 0);
    perf_add_name(file, EXEC, "tool");
    perf_add_sample(file, USER, 0x401003, 3, NULL, 0);
    perf_add_map(file, USER, 0x401000, 0x1000, 0, 2, "/bin/tool");
    perf_add_sample(file, USER, 0x401004, 4, NULL, 0);

    /* Another child gets the same id. */
    perf_add_fork(file, 10);
    perf_add_sample(file, USER, 0x401005, 5, NULL, 0);

    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    assert_samples(trace, 0,
                   "app+0x1001 1\napp+0x1002 2\n[unmapped] 3\ntool+0x4 4\napp+0x1005 5\n");
    for (guint i = 0; i < trace->threads->len; i++) {
        const GmsTraceThread *thread = &g_array_index(trace->threads, GmsTraceThread, i);
        const GmsTraceProcess *process =
            &g_array_index(trace->processes, GmsTraceProcess, thread->process);
        g_string_append_printf(
            threads, "%s %d in %s, parent %d\n", thread->name, (int)thread->tid,
            g_array_index(trace->modules, GmsTraceModule, process->executable).path,
            (int)process->parent);
    }
    g_assert_cmpstr(threads->str, ==,
                    "worker 11 in /bin/app, parent -1\ntool 20 in /bin/tool, parent 0\n"
                    "app 20 in /bin/app, parent 0\n");
}

static void test_lost_samples(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, 0);

    perf_add_sample(file, USER, 0x401001, 1, NULL, 0);
    perf_add_record(file, PERF_RECORD_LOST, WORDS(FIRST_ID, 30));
    perf_add_record(file, PERF_RECORD_LOST, WORDS(FIRST_ID, 12));
    g_autoptr(GmsTrace) told_once = read_form(file, FORM_FILE);
    g_assert_cmpuint(metric_at(told_once, 0)->lost, ==, 42);

    perf_add_record(file, PERF_RECORD_LOST_SAMPLES, WORDS(42));
    g_autoptr(GmsTrace) told_twice = read_form(file, FORM_FILE);
    g_assert_cmpuint(metric_at(told_twice, 0)->lost, ==, 42);
}

static void test_event_names(void)
{
    static const char *const names[] = {"cpu_atom/cycles/P",  "cpu_core/cycles/P",
                                        "instructions:u",     "instructions:k",
                                        "sched:sched_switch", "cpu/event=0x3c/"};
    g_autoptr(PerfFile) file = perf_file_new(FALSE);
    g_autoptr(GString) metrics = g_string_new(NULL);

    for (file->event = 0; file->event < G_N_ELEMENTS(names); file->event++) {
        perf_add_event(file, names[file->event], PERF_TYPE_RAW, file->event, 0);
        perf_add_sample(file, USER, 0, 1, NULL, 0);
    }
    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    for (guint i = 0; i < trace->metrics->len; i++)
        g_string_append_printf(metrics, "%s %u, ", metric_at(trace, i)->name,
                               metric_at(trace, i)->samples->len);
    g_assert_cmpstr(
        metrics->str, ==,
        "cycles 2, instructions 1, instructions:k 1, sched:sched_switch 1, cpu/event=0x3c/ 1, ");
}

/* With "{cycles,branches}:S", each sample of the first event holds the running counts of both. */
static void test_group_of_counters(void)
{
    g_autoptr(PerfFile) file = perf_file_new(FALSE);

    for (guint i = 0; i < 2; i++)
        perf_add_event(file, i ? "branches" : "cycles", PERF_TYPE_RAW, i, PERF_SAMPLE_READ)
            ->read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED;
    perf_add_map(file, USER, 0, 0x1000, 0, 1, "/bin/app");
    perf_add_sample(file, USER, 1, 9, WORDS(2, 0, 100, FIRST_ID, 7, FIRST_ID + 1));
    perf_add_sample(file, USER, 2, 9, WORDS(2, 0, 250, FIRST_ID, 7, FIRST_ID + 1));
    perf_add_sample(file, USER, 3, 9, WORDS(2, 0, 300, FIRST_ID, 10, FIRST_ID + 1));

    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    assert_samples(trace, 0, "app+0x1 100\napp+0x2 150\napp+0x3 50\n");
    assert_samples(trace, 1, "app+0x1 7\napp+0x3 3\n");
}

/* The second is of code without frame pointers, and the third is as long as a callchain may be. */
static void test_short_callchains(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, PERF_SAMPLE_CALLCHAIN);

    g_array_index(file->events, struct perf_event_attr, 0).sample_max_stack = 3;
    perf_add_sample(file, USER, 0x401010, 1, WORDS(3, PERF_CONTEXT_USER, 0x401010, 0x401021));
    perf_add_sample(file, USER, 0x401010, 2, WORDS(3, PERF_CONTEXT_USER, 0x401010, 77));
    perf_add_sample(file, USER, 0x401010, 3,
                    WORDS(4, PERF_CONTEXT_USER, 0x401010, 0x401021, 0x401031));

    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    assert_samples(trace, 0,
                   "app+0x1020;app+0x1010 1\n[cut short];app+0x1010 2\n"
                   "[cut short];app+0x1030;app+0x1020;app+0x1010 3\n");
}

static void test_call_branches(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, PERF_SAMPLE_BRANCH_STACK);

    g_array_index(file->events, struct perf_event_attr, 0).branch_sample_type =
        PERF_SAMPLE_BRANCH_CALL_STACK;
    perf_add_sample(file, USER, 0x401010, 1,
                    WORDS(2, 0x401120, 0x401000, 0, 0x401230, 0x401100, 0));

    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    assert_samples(trace, 0, "app+0x1230;app+0x1120;app+0x1010 1\n");
}

static void assert_kernel_stack(const PerfFile *file, const char *kallsyms, const char *expected)
{
    g_free(gms_test_write(folder, "kallsyms", kallsyms, -1));
    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    assert_samples(trace, 0, expected);
}

static void test_kernel_names(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, PERF_SAMPLE_CALLCHAIN);

    perf_add_map(file, KERNEL, 0xf000, 0x800, 0xf000, 0, "[kernel.kallsyms]_text");
    perf_add_map(file, KERNEL, 0xfa00, 0x100, 0, 0, "/lib/modules/snd-hda.ko.xz");
    perf_add_sample(
        file, KERNEL, 0xfa10, 1,
        WORDS(6, PERF_CONTEXT_KERNEL, 0xfa10, 0xf200, PERF_CONTEXT_USER, 0x401010, 0x401021));

    assert_kernel_stack(file, "f000 T _text\nf200 t next\nf100 t ioctl\nfa00 t play\t[snd_hda]\n",
                        "app+0x1020;app+0x1010;ioctl;play 1\n");
    /* These lists are of another boot, with other modules, and of a user who may see no address. */
    assert_kernel_stack(file, "e000 T _text\ne100 t ioctl\ne200 t next\nea00 t play\t[snd_hda]\n",
                        "app+0x1020;app+0x1010;ioctl;[snd_hda]+0xfa10 1\n");
    assert_kernel_stack(file, "f000 T _text\nf100 t ioctl\nfa00 t mount\t[ext4]\n",
                        "app+0x1020;app+0x1010;ioctl;[snd_hda]+0xfa10 1\n");
    assert_kernel_stack(file, "0000 T _text\n0000 t ioctl\n",
                        "app+0x1020;app+0x1010;[kernel]+0xf1ff;[snd_hda]+0xfa10 1\n");
}

/* The program printed its own registers and stack. It has no frame pointers and no .eh_frame_hdr,
 * and its return addresses are signed. */
static char *unwind_aarch64(const char *arch, gsize stack_size)
{
    enum { N_REGISTERS = 33, PC = 32, LOADED_AT = 0x210000 };
    g_autofree char *path = gms_test_copy("perf/fixtures/stages-aarch64", folder, "stages");
    g_autofree char *snapshot_path = gms_test_path("perf/fixtures/aarch64.snapshot");
    g_autofree guint64 *snapshot = NULL;
    gsize size;

    g_assert_true(g_file_get_contents(snapshot_path, (char **)&snapshot, &size, NULL));
    for (gsize i = 0; i < size / 8; i++)
        snapshot[i] = GUINT64_FROM_LE(snapshot[i]);

    guint64 room = size - 8 * (gsize)N_REGISTERS;
    g_autoptr(GArray) more = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_array_append_vals(more, WORDS(PERF_SAMPLE_REGS_ABI_64));
    g_array_append_vals(more, snapshot, N_REGISTERS);
    g_array_append_vals(more, WORDS(room));
    g_array_append_vals(more, snapshot + N_REGISTERS, room / 8);
    g_array_append_vals(more, WORDS(MIN(room, stack_size)));

    g_autoptr(PerfFile) file = perf_file_new(FALSE);
    file->arch = arch;
    perf_add_event(file, "cycles", PERF_TYPE_HARDWARE, 0,
                   PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)
        ->sample_regs_user = (G_GUINT64_CONSTANT(1) << N_REGISTERS) - 1;
    perf_add_map(file, USER, LOADED_AT, 0x1000, 0, 0, "/elsewhere/stages");
    perf_add_sample(file, USER, snapshot[PC], 1, (guint64 *)(void *)more->data, more->len);

    g_autoptr(GmsTrace) trace = read_form(file, FORM_FILE);
    g_autoptr(GmsProgram) program = gms_program_open(path, NULL, NULL);
    for (guint i = 0; i < trace->locations->len; i++) {
        GmsTraceLocation *location = &g_array_index(trace->locations, GmsTraceLocation, i);
        if (location->module != GMS_NONE)
            location->name =
                g_strdup(gms_program_piece_at(program, LOADED_AT + location->offset)->symbol);
    }
    return gms_test_describe_samples(trace, 0);
}

static void test_aarch64(void)
{
    g_autofree char *whole = unwind_aarch64("aarch64", G_MAXSIZE);
    g_autofree char *cut = unwind_aarch64("aarch64", 16);
    g_autofree char *other = unwind_aarch64("riscv64", G_MAXSIZE);

    g_assert_cmpstr(whole, ==, "_start;begin;second;descend;descend;descend;spin 1\n");
    g_assert_cmpstr(cut, ==, "[cut short];descend;descend;spin 1\n");
    g_assert_cmpstr(other, ==, "[cut short];spin 1\n");
}

/* Wherever a file ends, it gives just the samples that are whole, and says that it is cut. */
static void test_cut_anywhere(void)
{
    enum { N_SAMPLES = 4, SAMPLE_SIZE = 48 };
    g_autoptr(PerfFile) file = start_app(FALSE, 0);

    for (guint i = 0; i < N_SAMPLES; i++)
        perf_add_sample(file, USER, 0x401000, 1, NULL, 0);

    for (PerfForm form = FORM_FILE; form <= FORM_PIPE; form++) {
        g_autoptr(GByteArray) bytes = perf_file_encode(file, form);
        const guint8 *records =
            memmem(bytes->data, bytes->len, file->records->data, file->records->len);
        gsize first = records - bytes->data + file->records->len - (gsize)N_SAMPLES * SAMPLE_SIZE;

        for (gsize size = 1; size < bytes->len; size++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(GmsTrace) trace = read_bytes(bytes->data, size, &error);
            guint whole = size < first ? 0 : MIN((size - first) / SAMPLE_SIZE, N_SAMPLES);

            g_assert_cmpuint(trace ? metric_at(trace, 0)->samples->len : 0, ==, whole);
            if (!trace)
                g_assert_true(g_str_has_prefix(error->message, "perf.data: "));
            else /* A pipe that ends between two records cannot tell. */
                g_assert_cmpint(trace->cut_short, ==,
                                form == FORM_FILE || (size - first) % SAMPLE_SIZE != 0);
        }
    }
}

/* perf was killed before it wrote the size of the records, and zeros follow those. */
static void test_unfinished(void)
{
    g_autoptr(PerfFile) file = start_app(FALSE, 0);

    perf_add_sample(file, USER, 0x401000, 1, NULL, 0);
    g_byte_array_append(file->records, (const guint8[64]){0}, 64);

    g_autoptr(GByteArray) bytes = perf_file_encode(file, FORM_FILE);
    memset(bytes->data + 48, 0, 8);
    g_autoptr(GmsTrace) trace = read_bytes(bytes->data, bytes->len, NULL);
    g_assert_true(trace->cut_short);
    g_assert_cmpstr(metric_at(trace, 0)->name, ==, "cpu");
    assert_samples(trace, 0, "app+0x1000 1\n");
}

/* There are enough records to fill the reader's buffers several times. */
static void test_samples_are_conserved(void)
{
    enum { N_SAMPLES = 12000, MOST_FRAMES = 12 };
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    g_autoptr(PerfFile) file = start_app(FALSE, PERF_SAMPLE_CALLCHAIN);
    guint64 written = 0;

    for (guint i = 0; i < N_SAMPLES; i++) {
        guint64 chain[1 + MOST_FRAMES] = {g_rand_int_range(random, 0, MOST_FRAMES + 1)};
        guint64 period = g_rand_int_range(random, 1, 1000);

        for (guint k = 1; k <= chain[0]; k++)
            chain[k] = 0x400f00 + g_rand_int_range(random, 0, 0x800);
        file->pid = file->tid = g_rand_int_range(random, 10, 14);
        file->time = 2000 + i + g_rand_int_range(random, 0, 50);
        perf_add_sample(file, i % 7 ? USER : KERNEL, chain[1], period, chain, 1 + chain[0]);
        written += period;
        if (i % 100 == 0)
            perf_end_round(file);
    }
    for (PerfForm form = 0; form < N_FORMS; form++) {
        g_autoptr(GmsTrace) trace = read_form(file, form);
        const GArray *samples = metric_at(trace, 0)->samples;
        guint64 weight = 0;
        gint64 time = 0;

        for (guint i = 0; i < samples->len; i++) {
            const GmsTraceSample *sample = &g_array_index(samples, GmsTraceSample, i);
            g_assert_cmpint(sample->time, >=, time);
            time = sample->time;
            weight += sample->weight;
        }
        g_assert_cmpuint(samples->len, ==, N_SAMPLES);
        g_assert_cmpuint(weight, ==, written);
    }
}

void add_record_tests(void)
{
    folder = gms_test_make_folder();
    g_test_add_func("/perf-data/forms", test_forms);
    g_test_add_func("/perf-data/libraries-at-one-address", test_libraries_at_one_address);
    g_test_add_func("/perf-data/threads-and-children", test_threads_and_children);
    g_test_add_func("/perf-data/lost-samples", test_lost_samples);
    g_test_add_func("/perf-data/event-names", test_event_names);
    g_test_add_func("/perf-data/group-of-counters", test_group_of_counters);
    g_test_add_func("/perf-data/short-callchains", test_short_callchains);
    g_test_add_func("/perf-data/call-branches", test_call_branches);
    g_test_add_func("/perf-data/kernel-names", test_kernel_names);
    g_test_add_func("/perf-data/aarch64", test_aarch64);
    g_test_add_func("/perf-data/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/perf-data/unfinished", test_unfinished);
    g_test_add_func("/perf-data/samples-are-conserved", test_samples_are_conserved);
}
