/* Advice that needs stacks, on recordings whose numbers are known. */
#include "cli/run.h"
#include "support/recordings.h"

/* The finding with this id, or NULL. */
static JsonObject *find(JsonObject *document, const char *id)
{
    for (guint i = 0; i < count_rows(document, "findings"); i++)
        if (g_str_equal(json_object_get_string_member(row_at(document, "findings", i), "id"), id))
            return row_at(document, "findings", i);
    return NULL;
}

static void assert_finding(const char *options, const char *id, double saving, const char *evidence)
{
    g_autoptr(JsonObject) document = run_json("$CLI advise --format json %s $TMP", options);
    JsonObject *finding = find(document, id);

    g_assert_nonnull(finding);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(finding, "saving_seconds"), saving,
                                   0.02);
    assert_matches(json_object_get_string_member(finding, "evidence"), evidence);
}

static void test_allocator(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 200, "main;solve");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2, 80,
                       "main;parse;libc.so.6:strdup;libc.so.6:malloc;libc.so.6:_int_malloc");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2.8, 20, "main;libc.so.6:free");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 3, 50, "main;free_list");
    gms_test_trace_write(trace, use_new_folder());
    assert_finding("", "allocator", 1, "0.80 s, is where parse calls strdup");
    assert_finding("--my-code", "allocator", 1, "0.80 s, is where parse calls strdup");
}

static void write_kernel_run(gint64 faults)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app");
    GmsTraceProcess *process = &g_array_index(trace->processes, GmsTraceProcess, 0);

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 300, "main;fill");
    process->user_nanoseconds = 2000000000;
    process->system_nanoseconds = 1000000000;
    process->minor_faults = faults;
    process->major_faults = 0;
    gms_test_trace_write(trace, use_new_folder());
}

static void test_kernel(void)
{
    write_kernel_run(500000);
    assert_finding("", "page-faults", 1, "500,?000");
    write_kernel_run(100);
    assert_finding("", "kernel-time", 1, "ran for 1.00 s");
}

static void test_waiting(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app idler");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;solve");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 0, 1, 50, "main;load;libc.so.6:read");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 1, 0, 150, "run_idler;libc.so.6:poll");
    gms_test_trace_write(trace, use_new_folder());
    assert_finding("", "waiting", 0.5, "0.50 s of 1.50 s.* where load calls read");

    /* A helper that only waits is no reason for advice. */
    g_autoptr(JsonObject) start = run_json("$CLI advise --format json --time=-0.9 $TMP");
    g_assert_null(find(start, "waiting"));
}

static void test_mpi_wait(void)
{
    const char *folder = use_new_folder();

    for (gint64 rank = 0; rank < 4; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app");

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;diffuse");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 200,
                           rank == 2 ? "main;react" : "main;reduce;libmpi.so.40:PMPI_Allreduce");
        gms_test_trace_write(trace, folder);
    }
    assert_finding("", "waits-least", 1.5,
                   "MPI_Allreduce, called by reduce\\. .* rank 2 spent 2.00 s longer in react");

    g_autoptr(JsonObject) ranks = run_json("$CLI ranks --format json $TMP");
    assert_string(row_named(ranks, "mpi_sites", "MPI_Allreduce"), "function", "reduce");
    assert_number(row_named(ranks, "mpi_sites", "MPI_Allreduce"), "seconds", 6);
}

void add_stack_advice_tests(void)
{
    g_test_add_func("/cli/stack-advice/allocator", test_allocator);
    g_test_add_func("/cli/stack-advice/kernel", test_kernel);
    g_test_add_func("/cli/stack-advice/waiting", test_waiting);
    g_test_add_func("/cli/stack-advice/mpi-wait", test_mpi_wait);
}
