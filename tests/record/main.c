#include "base/file.h"
#include "formats/recording/reader.h"
#include "record.h"

static char *programs;

static void build_programs(void)
{
    g_autofree char *sources = gms_test_path("record/programs");

    programs = gms_test_make_folder();
    g_free(gms_test_run(programs,
                        "cp '%s'/* . && cc() { gcc -O1 -g -pthread \"$@\"; } && "
                        "cc -c scenes.c && cc scenes.o -o scenes -ldl && "
                        "cc -static scenes.o -o static -ldl && cc confine.c -o confine && "
                        "cc -pg scenes.c -o counted -ldl && "
                        "cc -shared -fPIC -DNAME=first plugin.c -o first.so && "
                        "cc -shared -fPIC -DNAME=second plugin.c -o second.so",
                        sources));
}

const char *enter_new_folder(void)
{
    const char *folder = use_new_folder();

    if (!programs)
        build_programs();
    g_free(gms_test_run(folder, "ln '%s'/* .", programs));
    g_setenv("CORPUS", folder, TRUE);
    return folder;
}

JsonObject *report_on(const char *options, const char *folder)
{
    return run_json("$CLI report --format json %s %s", options, folder);
}

GmsTrace *read_recording(const char *path)
{
    g_autofree char *whole_path = g_build_filename(g_getenv("TMP"), path, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = gms_file_read(whole_path, G_MAXINT32, &error);

    g_assert_no_error(error);
    GmsTrace *trace = gms_recording_read(bytes, path, &error);
    g_assert_no_error(error);
    return trace;
}

double total_of(JsonObject *report, const char *function)
{
    return json_object_get_double_member(row_named(report, "functions", function), "total_seconds");
}

guint64 weigh_marked(const GmsTrace *trace, guint metric, GmsTraceMark mark)
{
    const GArray *samples = g_array_index(trace->metrics, GmsTraceMetric, metric).samples;
    guint64 weight = 0;

    for (guint i = 0; i < samples->len; i++) {
        const GmsTraceSample *sample = &g_array_index(samples, GmsTraceSample, i);
        GmsTraceStack stack = g_array_index(trace->stacks, GmsTraceStack, sample->stack);

        while (stack.caller != GMS_NONE)
            stack = g_array_index(trace->stacks, GmsTraceStack, stack.caller);
        if (g_array_index(trace->locations, GmsTraceLocation, stack.location).mark == mark)
            weight += sample->weight;
    }
    return weight;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    set_up_shell();

    g_autofree char *folder = g_canonicalize_filename("../src/record", g_getenv("G_TEST_BUILDDIR"));
    g_setenv("BUILT", folder, TRUE);

    add_timer_tests();
    add_passing_tests();
    add_folder_tests();
    add_perf_tests();
    return g_test_run();
}
