#include "app/tables/tables.h"
#include "app/widgets/drawing.h"
#include "gui/tables/reading.h"

#define MANY 300

/* Function i is "f" and i in three digits, with i + 1 samples. All but the first have calls. */
static GmsSession *open_many(void)
{
    g_auto(GStrv) names = g_new0(char *, MANY + 1);

    for (guint i = 0; i < MANY; i++)
        names[i] = g_strdup_printf("f%03u", i);

    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *const *)names);
    for (guint i = 0; i < MANY; i++) {
        gms_test_job_sample(job, 0, i, i + 1);
        if (i > 0)
            gms_test_job_call(job, 0, 0, i, MANY - i);
    }
    return gms_gui_open(gms_test_job_load(job));
}

static GmsSession *open_three(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", "=1+2", "a,<b>", NULL});

    gms_test_job_sample(job, 0, 1, 150);
    gms_test_job_sample(job, 0, 2, 50);
    gms_test_job_call(job, 0, 0, 1, 3000);
    gms_test_job_call(job, 0, 0, 2, 2);
    return gms_gui_open(gms_test_job_load(job));
}

static void assert_selected_in_view(GmsTable *table, const char *name)
{
    GtkWidget *cell = find_cell(table, selected_row(table), "Function");
    graphene_rect_t area;

    assert_cell(table, selected_row(table), "Function", name);
    g_assert_true(gtk_widget_get_mapped(cell));
    g_assert_true(gtk_widget_compute_bounds(cell, GTK_WIDGET(table), &area));
    g_assert_cmpfloat(area.origin.y, >=, 0);
    g_assert_cmpfloat(area.origin.y + area.size.height, <=,
                      gtk_widget_get_height(GTK_WIDGET(table)));
}

static void test_sort_search_and_reveal(void)
{
    g_autoptr(GmsSession) session = open_many();
    GmsTable *table = show_table(&gms_functions_table, session);

    gms_session_select_function(session, gms_gui_function(session, "f020"));
    wait_for_rows(table);
    g_assert_cmpuint(selected_row(table), ==, MANY - 21);
    assert_selected_in_view(table, "f020");

    sort_by(table, "Function", FALSE);
    g_assert_cmpuint(selected_row(table), ==, 20);
    assert_selected_in_view(table, "f020");
    sort_by(table, "Function", TRUE);
    g_assert_cmpuint(selected_row(table), ==, MANY - 21);

    /* Unknown calls come last either way. */
    gms_session_select_function(session, gms_gui_function(session, "f000"));
    sort_by(table, "Calls", FALSE);
    g_assert_cmpuint(selected_row(table), ==, MANY - 1);
    sort_by(table, "Calls", TRUE);
    g_assert_cmpuint(selected_row(table), ==, MANY - 1);

    search(table, "F29");
    g_assert_cmpuint(count_rows(table), ==, 10);
    g_assert_cmpuint(selected_row(table), ==, GMS_NONE);
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_gui_function(session, "f000"));
    search(table, "nothing");
    g_assert_nonnull(gms_gui_find_text(table, "No Matches"));
    search(table, "");
    assert_selected_in_view(table, "f000");

    gms_table_set_search(table, "f1 23");
    gms_table_select_first(table);
    wait_for_rows(table);
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_gui_function(session, "f123"));
    gms_gui_close(table);
}

static void test_focus_waits_for_rows(void)
{
    g_autoptr(GmsSession) session = open_many();
    GmsTable *table = show_table(&gms_functions_table, session);
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(table));

    gms_session_select_function(session, gms_gui_function(session, "f020"));
    gtk_root_set_focus(window, NULL);
    gms_table_set_search(table, "f02");
    g_assert_true(gtk_widget_grab_focus(GTK_WIDGET(table)));
    wait_for_rows(table);
    gms_gui_wait_until(gtk_root_get_focus(window));
    g_assert_nonnull(gms_gui_find_text(gtk_root_get_focus(window), "f020"));
    g_assert_null(gms_gui_find_text(gtk_root_get_focus(window), "f021"));
    gms_gui_close(table);
}

static void test_columns_fit_and_are_remembered(void)
{
    g_autoptr(GmsSession) session = open_three();
    GmsTable *table = gms_gui_show_view(gms_table_new(&gms_functions_table, session), 480, 210);

    wait_for_rows(table);
    g_assert_false(has_column(table, "Self/Call"));
    g_assert_false(scrolls_sideways(table));
    act(table, "table.column-self-seconds-per-call");
    act(table, "table.column-self-seconds");
    gms_gui_close(table);

    table = gms_gui_show_view(gms_table_new(&gms_functions_table, session), 480, 210);
    wait_for_rows(table);
    assert_cell(table, 0, "Self/Call", "500 µs");
    g_assert_false(has_column(table, "Self"));
    gms_gui_close(table);
    g_settings_reset(gms_settings_get(), "table-columns");
}

static gboolean is_cut(GmsTable *table, guint position, const char *title)
{
    GtkWidget *text = gms_gui_find_type(find_cell(table, position, title), GTK_TYPE_INSCRIPTION);
    g_autoptr(PangoLayout) layout = gms_numeric_layout_new(text, cell_text(table, position, title));

    return gms_layout_width(layout) > gtk_widget_get_width(text);
}

static void test_long_texts_get_room(void)
{
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_write(folder, "boundary_conditions_3d.c",
                          "int f(void) { return 0; }\nint main(void) { return f(); }\n", -1));
    g_free(gms_test_run(folder, "cc -g -pg *.c -o program && ./program"));

    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load(folder, NULL));
    GmsTable *table = show_table(&gms_functions_table, session);
    assert_cell(table, 0, "File", "boundary_conditions_3d.c");
    g_assert_false(is_cut(table, 0, "File"));
    g_assert_false(scrolls_sideways(table));
    gms_gui_close(table);
}

static void test_large_numbers_get_room(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", NULL});

    /* 400 ranks of 600 s each. */
    for (guint rank = 0; rank < 400; rank++)
        gms_test_job_sample(job, rank, 0, 60000);

    g_autoptr(GmsSession) session = gms_gui_open(gms_test_job_load(job));
    GmsTable *table = show_table(&gms_functions_table, session);
    assert_cell(table, 0, "Self", "240,000 s");
    g_assert_false(is_cut(table, 0, "Self"));
    g_assert_false(has_column(table, "File"));
    gms_gui_close(table);
}

static char *copy(GmsTable *table, const char *action)
{
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(table));
    g_autoptr(GdkContentProvider) old = NULL;

    g_set_object(&old, gdk_clipboard_get_content(clipboard));
    act(table, action);
    gms_gui_wait_until(gdk_clipboard_get_content(clipboard) != old);
    return gms_gui_clipboard_text(table);
}

static void test_copy(void)
{
    g_autoptr(GmsSession) session = open_three();
    GmsTable *table = show_table(&gms_functions_table, session);
    g_autofree char *row = copy(table, "table.copy-row");
    g_autofree char *all = copy(table, "table.copy-all");
    g_auto(GStrv) lines = g_strsplit(all, "\n", -1);

    g_assert_cmpstr(row, ==, "75.0%\t1.50 s\t1.50 s\t3,000\t500 µs\t=1+2\n");
    g_assert_cmpuint(g_strv_length(lines), ==, 5);
    g_assert_true(g_str_has_prefix(lines[0], "Self %\tSelf\t"));
    gms_gui_close(table);
}

static void test_export(void)
{
    g_autoptr(GmsSession) session = open_three();
    GmsTable *table = show_table(&gms_functions_table, session);
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *path = g_build_filename(folder, "table.csv", NULL);
    g_autofree char *bad_path = g_build_filename(folder, "missing", "table.csv", NULL);
    g_autofree char *csv = NULL;

    sort_by(table, "Self", TRUE);
    g_autofree char *message = export_to(table, path);
    g_assert_cmpstr(message, ==, "Exported 3 rows to table.csv");
    g_assert_true(g_file_get_contents(path, &csv, NULL, NULL));
    g_assert_cmpstr(csv, ==,
                    "self_percent,self_seconds,total_seconds,calls,self_seconds_per_call,function,"
                    "note\n"
                    "0,0,2,,,main,\n"
                    "25,0.5,0.5,2,0.25,\"a,<b>\",\n"
                    "75,1.5,1.5,3000,0.0005,'=1+2,\n");

    g_autofree char *failure = export_to(table, bad_path);
    g_assert_nonnull(strstr(failure, bad_path));
    gms_gui_close(table);
}

static void test_another_profile(void)
{
    g_autoptr(GmsSession) session = open_three();
    GmsTable *table = show_table(&gms_functions_table, session);
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before", NULL);

    sort_by(table, "Function", TRUE);
    gms_session_open(session, profile);
    wait_for_rows(table);
    assert_cell(table, 0, "Function", "react");
    g_assert_cmpuint(selected_row(table), ==, 0);

    /* Closing with work under way must not leave it a widget to come back to. */
    gms_table_set_search(table, "check");
    g_object_add_weak_pointer(G_OBJECT(table), (gpointer *)&table);
    gms_gui_close(table);
    g_assert_null(table);
}

void add_engine_tests(void)
{
    g_test_add_func("/engine/sort-search-and-reveal", test_sort_search_and_reveal);
    g_test_add_func("/engine/focus-waits-for-rows", test_focus_waits_for_rows);
    g_test_add_func("/engine/columns-fit-and-are-remembered", test_columns_fit_and_are_remembered);
    g_test_add_func("/engine/long-texts-get-room", test_long_texts_get_room);
    g_test_add_func("/engine/large-numbers-get-room", test_large_numbers_get_room);
    g_test_add_func("/engine/copy", test_copy);
    g_test_add_func("/engine/export", test_export);
    g_test_add_func("/engine/another-profile", test_another_profile);
}
