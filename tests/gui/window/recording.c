/* The Record dialog, with the real recorder. */

#include "app/record/output.h"
#include "app/source/assembly-view.h"
#include "base/text.h"
#include "gui/tables/reading.h"
#include "gui/window/driver.h"

/* It works for 0.3 s of CPU time. Then it waits to be stopped, or exits with the status given. */
#define PROGRAM                                                                                    \
    "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n"            \
    "volatile long sum;\n"                                                                         \
    "void WORK(void) { for (int i = 0; i < 1000000; i++) sum += i; /* hot */ }\n"                  \
    "int main(int argc, char **argv) {\n"                                                          \
    "    while (clock() < 0.3 * CLOCKS_PER_SEC) WORK(); /* call */\n"                              \
    "    printf(\"worked for %s\\n\", getenv(\"WHO\") ? getenv(\"WHO\") : \"nobody\");\n"          \
    "    return argv[1][0] == 'w' ? pause() : atoi(argv[1]);\n"                                    \
    "}\n"

static void build(Driver *driver, const char *function)
{
    g_free(gms_test_write(driver->folder, "p.c", PROGRAM, -1));
    g_free(gms_test_run(driver->folder, "gcc -g -DWORK=%s -o p p.c", function));
}

static GmsRecordDialog *dialog_of(Driver *driver)
{
    return gms_window_get_record_dialog(driver->window);
}

static void click(Driver *driver, const char *id)
{
    GtkWidget *button = gms_gui_find_id(dialog_of(driver), id);

    g_assert_true(gtk_widget_is_visible(button) && gtk_widget_is_sensitive(button));
    g_signal_emit_by_name(button, "clicked");
}

/* The folder comes from the settings, as it would from an earlier day. */
static void ask(Driver *driver, const char *line)
{
    g_autofree char *uri = g_filename_to_uri(driver->folder, NULL, NULL);

    g_settings_set(gms_settings_get(), "record-command", "(sss)", "", "", uri);
    driver_act(driver, "win.record");
    gtk_editable_set_text(gms_gui_find_id(dialog_of(driver), "line"), line);
}

static gboolean has_printed(Driver *driver, const char *text)
{
    g_autofree char *all = NULL;

    g_object_get(gtk_text_view_get_buffer(gms_gui_find_id(dialog_of(driver), "output")), "text",
                 &all, NULL);
    return strstr(all, text) != NULL;
}

static void wait_for_result(Driver *driver)
{
    gms_gui_wait_until(!driver_find_window(GMS_TYPE_RECORD_DIALOG));
    driver_wait(driver);
}

static gboolean exists(Driver *driver, const char *name)
{
    g_autofree char *path = g_build_filename(driver->folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean can_repeat(Driver *driver)
{
    return g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "record-again");
}

static const char *name_hottest(const GmsTally *tally)
{
    g_assert_nonnull(tally);
    return gms_profile_function_name(tally->profile, tally->active[0]);
}

static void assert_views_are_linked(Driver *driver)
{
    GmsTable *callers = gms_gui_find_name(driver->window, "callers");

    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "slow");
    gms_gui_wait_until(driver_cursor_line_holds(driver, "/* hot */"));
    wait_for_rows(callers);
    assert_cell(callers, 0, "Called By", "main");
    click_row(callers, 0);
    gms_gui_wait_until(driver_cursor_line_holds(driver, "/* call */"));

    driver_act(driver, "win.show-tab::assembly");
    GmsCodePane *pane = driver_view(driver, GMS_TYPE_ASSEMBLY_VIEW);
    gms_gui_wait_until(gms_code_pane_get_page(pane) && gms_code_pane_get_note(pane));
    const GmsNote *call = gms_code_pane_get_note(pane);
    g_assert_cmpuint(g_array_index(call->leads, GmsLead, 0).function, ==,
                     gms_gui_function(driver->session, "slow"));
    g_assert_cmpfloat(call->called_cost, >, 0.5 * driver_analysis(driver)->tally->cost);
}

static void test_records_and_compares(Driver *driver, gconstpointer data)
{
    build(driver, "slow");
    g_assert_false(can_repeat(driver));
    ask(driver, "WHO='a b' ./p 0");
    click(driver, "start");
    wait_for_result(driver);
    g_assert_true(has_printed(driver, "worked for a b"));
    g_assert_cmpstr(driver_analysis(driver)->scope->profile->name, ==, "p");
    assert_views_are_linked(driver);

    /* The first run keeps its names, though its executable is gone. */
    build(driver, "fast");
    driver_act(driver, "win.record-again");
    wait_for_result(driver);
    g_assert_cmpstr(name_hottest(driver_analysis(driver)->baseline_tally), ==, "slow");
    g_assert_cmpstr(name_hottest(driver_analysis(driver)->tally), ==, "fast");
    g_assert_true(exists(driver, "recording-1") && exists(driver, "recording-2"));

    /* A later window remembers the command, but opening its recording offers to run nothing. */
    driver_restart(driver);
    driver_open(driver, "@recording-2");
    g_assert_false(can_repeat(driver));
    driver_act(driver, "win.record");
    g_assert_cmpstr(gtk_editable_get_text(gms_gui_find_id(dialog_of(driver), "line")), ==,
                    "WHO='a b' ./p 0");
    assert_shows(dialog_of(driver), gms_path_tail(driver->folder));

    driver_open(driver, "@recording-1 @recording-2");
    g_assert_nonnull(driver_analysis(driver)->diff);
    g_assert_cmpstr(name_hottest(driver_analysis(driver)->tally), ==, "fast");
}

static void test_stop(Driver *driver, gconstpointer data)
{
    build(driver, "slow");
    ask(driver, "./p wait");
    gtk_editable_set_text(gms_gui_find_id(dialog_of(driver), "launcher"), "WHO=launcher nice");
    click(driver, "start");
    gms_gui_wait_until(has_printed(driver, "worked for launcher"));
    gtk_window_close(GTK_WINDOW(dialog_of(driver)));
    assert_shows(dialog_of(driver), "Recording…");
    gms_gui_shoot(dialog_of(driver), "recording");
    click(driver, "stop");
    wait_for_result(driver);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "slow");
}

static void test_force_stop(Driver *driver, gconstpointer data)
{
    build(driver, "slow");
    ask(driver, "trap '' INT; ./p wait");
    click(driver, "start");
    gms_gui_wait_until(has_printed(driver, "worked for nobody"));
    click(driver, "stop");
    assert_shows(dialog_of(driver), "Force Stop");
    click(driver, "stop");
    wait_for_result(driver);
    g_assert_true(can_repeat(driver));
}

static void test_failures(Driver *driver, gconstpointer data)
{
    ask(driver, "./p 3");
    click(driver, "start");
    assert_shows(dialog_of(driver), "Nothing was recorded.");
    g_assert_true(has_printed(driver, "./p"));
    g_assert_false(exists(driver, "recording-1"));

    build(driver, "slow");
    click(driver, "start");
    assert_shows(dialog_of(driver), "exit status 3.");
    g_assert_null(gms_session_get_scope(driver->session));
    click(driver, "open");
    wait_for_result(driver);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "slow");
}

static gboolean shows_end_of_output(Driver *driver)
{
    GtkAdjustment *scroll =
        gtk_scrollable_get_vadjustment(gms_gui_find_id(dialog_of(driver), "output"));
    double page = gtk_adjustment_get_page_size(scroll), above = gtk_adjustment_get_value(scroll);

    return above > page && above + 1.2 * page > gtk_adjustment_get_upper(scroll);
}

static void test_closing_hangs_up(Driver *driver, gconstpointer data)
{
    ask(driver, "trap 'touch hung-up; exit' HUP; for i in 1 2 3; do seq 999; sleep 0.2; done; echo "
                "ready; sleep 100 & wait");
    click(driver, "start");
    gms_gui_wait_until(has_printed(driver, "ready") && shows_end_of_output(driver));
    driver_restart(driver);
    gms_gui_wait_until(exists(driver, "hung-up"));
}

static void test_sandbox(Driver *driver, gconstpointer data)
{
    g_autofree char *wanted = g_strdup_printf(
        "cd %s && gmonscope-record -o recording-8 -- sh -c './p <input'", driver->folder);

    g_free(gms_test_write(driver->folder, "recording-7/notes", "", 0));
    g_setenv("FLATPAK_ID", "org.gmonscope.Gmonscope", TRUE);
    ask(driver, "./p <input");
    g_signal_emit_by_name(gms_gui_find_id(dialog_of(driver), "line"), "entry-activated");
    g_assert_false(exists(driver, "recording-8"));
    gtk_widget_activate_action(GTK_WIDGET(dialog_of(driver)), "record.copy", NULL);

    g_autofree char *copied = gms_gui_clipboard_text(driver->window);
    g_assert_cmpstr(copied, ==, wanted);
    g_unsetenv("FLATPAK_ID");
}

static void test_output(void)
{
    static const char bytes[] = "\033[1;31mred\033[0m\r\n10%\r99%\r\na\tb\0\a\xff";
    g_autoptr(GString) tail = g_string_new(NULL);

    gms_output_append(tail, bytes, sizeof bytes - 1);
    g_autofree char *text = gms_output_take_text(tail);
    g_assert_cmpstr(text, ==, "red\n99%\na       b\uFFFD");
    gms_output_append(tail, "c\r\n", 3);
    g_autofree char *finished = gms_output_take_text(tail);
    g_assert_cmpstr(finished, ==, "a       b\uFFFDc\n");

    for (guint i = 0; i < 100000; i++)
        gms_output_append(tail, "flood", 5);
    gms_output_append(tail, "\nend", 4);
    g_assert_cmpuint(tail->len, <, 100000);
    g_autofree char *flooded = gms_output_take_text(tail);
    g_assert_cmpuint(strlen(flooded), <, 1000);
    g_assert_true(g_str_has_suffix(flooded, "\nend"));
}

void add_recording_tests(void)
{
    driver_add("/window/record/records-and-compares", test_records_and_compares);
    driver_add("/window/record/stop", test_stop);
    driver_add("/window/record/force-stop", test_force_stop);
    driver_add("/window/record/failures", test_failures);
    driver_add("/window/record/closing-hangs-up", test_closing_hangs_up);
    driver_add("/window/record/sandbox", test_sandbox);
    g_test_add_func("/window/record/output", test_output);
}
