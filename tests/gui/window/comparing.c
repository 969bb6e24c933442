#include "app/ranks/ranks-view.h"
#include "app/source/source-view.h"
#include "gui/window/driver.h"
#include "model/diff/diff.h"
#include "model/notice.h"
#include "support/recordings.h"
#include "support/support.h"

/* The sums of mpi-before and mpi-after, from their expected.json. */
#define BEFORE_SAMPLES 877
#define AFTER_SAMPLES 590

static void assert_sides(Driver *driver, guint64 before, guint64 after)
{
    const GmsAnalysis *analysis = driver_analysis(driver);

    g_assert_nonnull(analysis->diff);
    g_assert_cmpuint(analysis->baseline_tally->samples, ==, before);
    g_assert_cmpuint(analysis->tally->samples, ==, after);
    assert_shows(driver->window, analysis->diff->headline);
}

static void test_add_ranks(Driver *driver, gconstpointer data)
{
    GtkWidget *ranks;

    driver_open(driver, "mpi-before/gmon.out.0");
    ranks = driver_view(driver, GMS_TYPE_RANKS_VIEW);
    g_assert_false(gtk_widget_get_visible(ranks));
    driver_select(driver, "checksum");

    driver_load(driver, GMS_LOAD_ADD, "mpi-before/gmon.out.5 mpi-before/gmon.out.2");
    g_assert_true(g_str_has_prefix(driver_subtitle(driver), "3 ranks, "));
    g_assert_true(gtk_widget_get_visible(ranks));
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "checksum");
    assert_shows(driver->window, "Added 2 ranks.");
}

static void test_slow_rank(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before");
    driver_select(driver, "main");
    g_signal_emit_by_name(gms_gui_find_id(driver->window, "show"), "clicked");
    driver_wait(driver);
    g_assert_cmpstr(driver_subtitle(driver), ==, "Rank 5, 2.72 s sampled");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "react");
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_RANKS_VIEW)));
    gms_gui_shoot(driver->window, "slow-rank");

    assert_shows(gms_gui_find_id(driver->window, "show"), "Show All Ranks");
    g_signal_emit_by_name(gms_gui_find_id(driver->window, "show"), "clicked");
    driver_wait(driver);
    g_assert_cmpstr(driver_subtitle(driver), ==, "8 ranks, 8.77 s sampled");
}

static void test_other_build_added(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before");
    driver_select(driver, "main");
    driver_load(driver, GMS_LOAD_ADD, "mpi-after");
    assert_sides(driver, BEFORE_SAMPLES, AFTER_SAMPLES);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "main");
    g_signal_emit_by_name(gms_gui_find_id(driver->window, "show"), "clicked");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "react");
    gms_gui_shoot(driver->window, "comparison");

    driver_act(driver, "win.swap-sides");
    assert_sides(driver, AFTER_SAMPLES, BEFORE_SAMPLES);
    driver_act(driver, "win.stop-comparing");
    g_assert_null(driver_analysis(driver)->diff);
    g_assert_cmpuint(driver_analysis(driver)->tally->samples, ==, BEFORE_SAMPLES);
}

static void test_same_build_elsewhere(Driver *driver, gconstpointer data)
{
    driver_copy(driver, "mpi-before/gmon.out.5", "a/b/gmon.out");
    driver_open(driver, "mpi-before");
    driver_load(driver, GMS_LOAD_COMPARE, "@a/b/gmon.out");
    assert_sides(driver, BEFORE_SAMPLES, 272);
}

static void test_baseline_request(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-after");
    gms_session_request(driver->session, GMS_REQUEST_CHOOSE_BASELINE_FILES);
    driver_answer(driver, "before", "folder");
    driver_choose(driver, "mpi-before");
    assert_sides(driver, BEFORE_SAMPLES, AFTER_SAMPLES);
}

static void test_two_builds_given(Driver *driver, gconstpointer data)
{
    const GmsScope *scope;

    driver_open(driver, "mpi-before mpi-after");
    assert_sides(driver, BEFORE_SAMPLES, AFTER_SAMPLES);
    g_assert_cmpstr(gms_gui_selected(driver->session), !=, "");

    driver_copy(driver, "mpi-before/heat", "bin/old");
    driver_copy(driver, "mpi-after/heat", "bin/new");
    driver_copy(driver, "mpi-before/gmon.out.5", "a/b/one.gmon");
    driver_copy(driver, "mpi-after/gmon_heat.24285", "a/b/two.gmon");
    driver_copy(driver, "mpi-before/gmon.out.6", "a/b/three.gmon");
    driver_open(driver, "@bin/new @a/b/one.gmon @a/b/two.gmon @bin/old @a/b/three.gmon");
    scope = driver_analysis(driver)->scope;
    g_assert_cmpstr(scope->baseline->name, ==, "old");
    g_assert_cmpuint(scope->baseline->n_ranks, ==, 2);
    g_assert_cmpstr(scope->profile->name, ==, "new");
    g_assert_cmpuint(scope->profile->n_ranks, ==, 1);

    /* Neither executable is named, and each lies beside its profile. */
    driver_open(driver, "mpi-after/gmon_heat.24285 mpi-before/gmon.out.5");
    g_assert_nonnull(driver_analysis(driver)->diff);
    g_assert_cmpuint(driver_analysis(driver)->tally->samples, ==, 272);
}

static void test_add_repeats(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before mpi-after");
    assert_shows(driver->window, "the machine may be the cause");

    /* It is a run of the earlier build, so that is the side it joins. */
    driver_act(driver, "win.add-repeat-folder");
    driver_choose(driver, "mpi-traced");
    assert_shows(driver->window, "The earlier side has 2 runs.");
    g_assert_cmpuint(driver_analysis(driver)->diff->n_before_runs, ==, 2);
    g_assert_cmpuint(driver_analysis(driver)->baseline_tally->profile->n_ranks, ==, 8);

    driver_act(driver, "win.swap-sides");
    driver_act(driver, "win.reload");
    g_assert_cmpuint(driver_analysis(driver)->diff->n_after_runs, ==, 2);
    driver_load(driver, GMS_LOAD_REPEAT, "mpi-before");
    driver_answer(driver, "open already", "close");
}

static void test_warning_of_baseline(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before/gmon.out.1");
    driver_load(driver, GMS_LOAD_COMPARE, "mpi-after");

    const GmsNotice *notice = gms_notices_find(driver_analysis(driver)->notices, "few-samples");
    g_assert_true(g_str_has_prefix(notice->cause, "Before: "));
}

static void build_and_run(Driver *driver)
{
    g_free(gms_test_run(driver->folder, "gcc -O1 -g -pg steady.c -o steady && ./steady 60"));
}

/* The hot line of hash has moved down by three, and has time on both sides. */
static void assert_moved_line_is_compared(Driver *driver)
{
    GmsCodePane *pane = driver_view(driver, GMS_TYPE_SOURCE_VIEW);
    GmsCodeView *before = gms_gui_find_id(pane, "before");

    driver_select(driver, "hash");
    gms_gui_wait_until(gtk_widget_get_mapped(GTK_WIDGET(before)) &&
                       (driver_cursor_line_holds(driver, "value = (value") ||
                        driver_cursor_line_holds(driver, "i < 800000")));

    const GmsNote *now = gms_code_pane_get_note(pane);
    const GmsCodePage *earlier = gms_code_view_get_page(before);
    const GmsNote *then = gms_page_find_note(earlier, now->row);
    g_assert_cmpuint(now->place.line, ==, then->place.line + 3);
    g_assert_cmpfloat(then->self_cost, >, 0);
    g_assert_cmpfloat(now->change.before_cost, ==, then->self_cost);
    g_assert_null(strstr(earlier->text->str, "three new lines"));
}

static void test_edit_rebuild_rerun(Driver *driver, gconstpointer data)
{
    g_settings_set_boolean(gms_settings_get(), "auto-reload", FALSE);
    g_free(gms_test_copy("programs/steady.c", driver->folder, "steady.c"));
    build_and_run(driver);
    driver_open(driver, "@steady @gmon.out");
    guint64 before = driver_analysis(driver)->tally->samples;

    g_free(gms_test_run(driver->folder, "sed -i '1i /* three new lines */\\n\\n' steady.c"));
    build_and_run(driver);
    driver_act(driver, "win.reload");
    driver_act(driver, "win.compare-with-previous");
    guint64 after = driver_analysis(driver)->tally->samples;
    assert_moved_line_is_compared(driver);
    gms_gui_shoot(driver->window, "moved-line");

    driver_act(driver, "win.save");
    driver_choose(driver, "@both.gmonscope");
    assert_shows(driver->window, "Saved both.gmonscope.");
    g_free(gms_test_run(driver->folder, "rm steady steady.c gmon.out"));
    driver_restart(driver);
    driver_open(driver, "@both.gmonscope");
    assert_sides(driver, before, after);
    assert_moved_line_is_compared(driver);
}

/* Only folders that are both named as repeats are one side. */
static void test_two_recordings_given(Driver *driver, gconstpointer data)
{
    static const char *const names[] = {"run", "run2"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *folder = g_build_filename(driver->folder, names[i], NULL);
        GmsTrace *trace = gms_test_trace_new(-1, "app");

        g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 300 - 100 * i, "main;solve");
        gms_test_trace_write(trace, folder);
    }
    driver_open(driver, "@run @run2");
    assert_sides(driver, 300, 200);
}

void add_comparing_tests(void)
{
    driver_add("/window/comparing/two-recordings-given", test_two_recordings_given);
    driver_add("/window/comparing/add-repeats", test_add_repeats);
    driver_add("/window/comparing/warning-of-baseline", test_warning_of_baseline);
    driver_add("/window/comparing/edit-rebuild-rerun", test_edit_rebuild_rerun);
    driver_add("/window/comparing/add-ranks", test_add_ranks);
    driver_add("/window/comparing/slow-rank", test_slow_rank);
    driver_add("/window/comparing/other-build-added", test_other_build_added);
    driver_add("/window/comparing/same-build-elsewhere", test_same_build_elsewhere);
    driver_add("/window/comparing/baseline-request", test_baseline_request);
    driver_add("/window/comparing/two-builds-given", test_two_builds_given);
}
