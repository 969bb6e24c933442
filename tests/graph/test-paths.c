#include "graph/fixture.h"
#include "model/call-tree.h"

static void test_hottest_first(void)
{
    static const struct {
        double cost;
        const char *text;
    } expected[] = {
        {3, "main → solve → kernel"}, {2, "main → even → odd"}, {1.5, "main → even → odd → leaf"}};
    g_autoptr(GmsTally) tally = fixture_tally();
    g_autoptr(GPtrArray) paths = gms_paths_find(tally, 100);

    g_assert_cmpuint(paths->len, ==, 7);
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        const GmsPath *path = paths->pdata[i];
        g_autofree char *text = gms_path_to_text(tally, path);
        g_assert_cmpstr(text, ==, expected[i].text);
        assert_near(path->cost, expected[i].cost);
    }
}

/* All paths add up to the whole, and so do all frames; both follow real arcs or admit a gap. */
static void test_time_is_conserved(void)
{
    for (guint seed = 1; seed <= 3; seed++) {
        g_autoptr(GmsTally) tally = fixture_random_tally(seed, 30);
        g_autoptr(GPtrArray) paths = gms_paths_find(tally, G_MAXUINT);
        g_autoptr(GArray) frames = gms_call_tree_new(tally, GMS_TREE_TOP_DOWN);
        double in_paths = 0, in_frames = 0, previous = G_MAXDOUBLE;

        for (guint i = 0; i < paths->len; i++) {
            const GmsPath *path = paths->pdata[i];
            g_assert_cmpfloat(path->cost, <=, previous + 1e-9);
            in_paths += previous = path->cost;
            for (const guint32 *at = path->functions + 1; at < path->functions + path->length; at++)
                g_assert_true(gms_tally_hides_way_to(tally, *at) ||
                              gms_profile_find_arc(tally->profile, at[-1], *at) != GMS_NONE);
        }
        for (guint i = 1; i < frames->len; i++) {
            const GmsCallNode *frame = &g_array_index(frames, GmsCallNode, i);
            const GmsCallNode *parent = &g_array_index(frames, GmsCallNode, frame->parent);
            in_frames += frame->self_cost;
            g_assert_cmpfloat(frame->start + frame->cost, <=, parent->start + parent->cost + 1e-9);
            g_assert_true(frame->parent == 0 || frame->skips_calls ||
                          gms_profile_find_arc(tally->profile, parent->function, frame->function) !=
                              GMS_NONE);
        }
        assert_near(in_paths, tally->cost);
        g_assert_cmpfloat_with_epsilon(in_frames, tally->cost, 0.01);
    }
}

/* 50 pairs, each function calling both of the next pair: 2^50 paths to the last function. */
static void test_very_many_paths(void)
{
    const guint last = 101;
    g_auto(GStrv) names = g_new0(char *, last + 2);

    for (guint i = 0; i <= last; i++)
        names[i] = i == 0 ? g_strdup("main") : g_strdup_printf("f%u", i);
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *const *)names);
    for (guint i = 0; i < last; i++)
        for (guint next = (i + 1) / 2 * 2 + 1; next <= MIN((i + 1) / 2 * 2 + 2, last); next++)
            gms_test_job_call(job, 0, i, next, 1);
    gms_test_job_sample(job, 0, last, 100);

    g_autoptr(GmsTally) tally = fixture_tally_of(job);
    g_autoptr(GPtrArray) paths = gms_paths_find(tally, 5);
    g_autoptr(GArray) frames = gms_call_tree_new(tally, GMS_TREE_TOP_DOWN);
    g_assert_cmpuint(paths->len, ==, 5);
    g_assert_cmpuint(((GmsPath *)paths->pdata[4])->length, ==, 52);
    g_assert_cmpuint(frames->len, ==, GMS_CALL_TREE_MAX_NODES);
}

void add_path_tests(void)
{
    g_test_add_func("/paths/hottest-first", test_hottest_first);
    g_test_add_func("/paths/conserved", test_time_is_conserved);
    g_test_add_func("/paths/very-many", test_very_many_paths);
}
