#include "base/error.h"
#include "base/text.h"
#include "crash.h"
#include "job-tests.h"
#include "model/job/loader.h"
#include "model/job/stacks.h"
#include "support/profiles.h"
#include "support/support.h"

static void assert_frame(const GmsStackFrame *frame, const char *name, guint32 line,
                         gboolean inlined)
{
    g_assert_cmpstr(frame->short_name, ==, name);
    g_assert_cmpstr(gms_path_tail(frame->place.file), ==, "crash.c");
    g_assert_cmpuint(frame->place.line, ==, line);
    g_assert_cmpint(frame->inlined, ==, inlined);
}

static void test_odd_rank(void)
{
    g_autofree char *folder = make_crashed_job(2000, 1234);
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, "crash cores", NULL, NULL);
    const GmsStacks *stacks = profile->job->stacks;
    const GmsStack *odd = &stacks->stacks[0], *rest = &stacks->stacks[1];

    g_assert_cmpuint(profile->n_ranks, ==, 0);
    g_assert_cmpuint(profile->notices->len, ==, 0);
    g_assert_cmpuint(stacks->n_ranks, ==, 2000);
    g_assert_cmpuint(stacks->n_stacks, ==, 2);
    g_assert_true(odd->odd && !rest->odd);
    g_assert_cmpuint(odd->ranks[0], ==, 1234);
    g_assert_cmpstr(odd->signal_name, ==, "SIGILL");

    /* The trap is the first instruction of its line, and each call the last of its own. */
    assert_frame(&odd->frames[0], "check", CRASH_TRAP_LINE, TRUE);
    assert_frame(&odd->frames[1], "solve", CRASH_CHECK_LINE, FALSE);
    assert_frame(&odd->frames[2], "main", CRASH_SOLVE_LINE, FALSE);

    guint32 depth = gms_stack_find_main_frame(rest);
    g_assert_cmpuint(rest->frames[0].function, ==, GMS_NONE);
    assert_frame(&rest->frames[depth], "wait_for_others", CRASH_WAIT_LINE, FALSE);
    assert_frame(&rest->frames[depth + 1], "main", CRASH_WAITING_LINE, FALSE);

    g_autofree char *all = gms_stack_ranks_to_text(rest, 0);
    g_autofree char *first = gms_stack_ranks_to_text(rest, 1);
    g_assert_cmpstr(all, ==, "0-1233, 1235-1999");
    g_assert_cmpstr(first, ==, "0-1233, …");

    g_autoptr(GArray) functions = gms_stack_list_functions(odd);
    g_assert_cmpuint(g_array_index(functions, guint32, functions->len - 1), ==,
                     gms_test_function(profile, "solve"));
    g_assert_cmpuint(g_array_index(functions, guint32, functions->len - 2), ==,
                     gms_test_function(profile, "main"));
}

static void test_threads_and_bad_files(void)
{
    g_autofree char *folder = make_crashed_job(3, 1);
    g_autoptr(GError) error = NULL;

    g_free(gms_test_run(folder, "cd cores && grep -v -e FAULT -e While core.0 > idle && "
                                "cat idle idle >> core.0 && rm idle && cp core.2 core.2.copy && "
                                "head -n 6 core.1 > core.9"));
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, "crash cores gmon.out", NULL, NULL);
    const GmsStack *idle = &profile->job->stacks->stacks[2];
    g_assert_cmpuint(profile->job->stacks->n_ranks, ==, 3);
    g_assert_false(idle->first_thread);
    g_assert_cmpuint(idle->n_ranks, ==, 1);
    g_assert_cmpuint(idle->n_threads, ==, 2);
    assert_notice(profile, "job-file-skipped", "rank 2 has a core file already");
    assert_notice(profile, "job-file-skipped", "core.9:6: ");

    g_assert_null(gms_test_load_in(folder, "crash cores/core.9", NULL, &error));
    g_assert_nonnull(strstr(error->message, "core.9:6: "));
    g_clear_error(&error);

    g_free(gms_test_run(folder, "sed -i 's/cells = n;/cells = n; cells = n;/' crash.c && "
                                "cc -g -pg -no-pie crash.c -o crash"));
    g_autoptr(GmsProfile) rebuilt = gms_test_load_in(folder, "crash cores", NULL, NULL);
    assert_notice(rebuilt, "stacks-mismatch", "rebuilt");

    g_free(gms_test_copy("fuzz/seeds/core-file/blue-gene-l", folder, "other/core.0"));
    g_assert_null(gms_test_load_in(folder, "crash other", NULL, &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_MISMATCH);
}

static void test_what_is_odd(void)
{
    static const struct {
        guint32 n_ranks[6], signals[6];
        guint32 n_odd, first;
    } cases[] = {
        {{1}, {11}, 0, 1},
        {{4, 4}, {0}, 0, 4},
        {{7, 1}, {0}, 1, 1},
        {{2000, 2095, 1}, {9, 9, 9}, 1, 1},
        {{3000, 1096}, {9, 9}, 0, 1096},
        {{100, 1, 1, 1, 1, 1}, {9, 9, 9, 9, 9, 9}, 0, 1},
        {{100, 1, 1, 1, 1, 2}, {9, 9, 9, 9, 9, 11}, 1, 2},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        GmsStack all[6];
        GmsStacks stacks = {.stacks = all};
        guint32 n_odd = 0;

        for (guint j = 0; j < G_N_ELEMENTS(all) && cases[i].n_ranks[j] > 0; j++) {
            all[stacks.n_stacks++] = (GmsStack){.n_ranks = cases[i].n_ranks[j],
                                                .signal = cases[i].signals[j],
                                                .first_thread = TRUE};
            stacks.n_ranks += cases[i].n_ranks[j];
        }
        gms_stacks_order(&stacks);
        for (guint j = 0; j < stacks.n_stacks; j++)
            n_odd += all[j].odd;
        g_assert_cmpuint(n_odd, ==, cases[i].n_odd);
        g_assert_cmpuint(all[0].n_ranks, ==, cases[i].first);
    }
}

void add_stack_tests(void)
{
    g_test_add_func("/stacks/odd-rank", test_odd_rank);
    g_test_add_func("/stacks/threads-and-bad-files", test_threads_and_bad_files);
    g_test_add_func("/stacks/what-is-odd", test_what_is_odd);
}
