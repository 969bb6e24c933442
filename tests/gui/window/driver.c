#include "gui/window/driver.h"

#include <gtksourceview/gtksource.h>

#include "app/source/source-view.h"
#include "app/window/application.h"
#include "base/text.h"

static void open_window(Driver *driver)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autofree char *sources = gms_test_path("corpus/src");

    options->source_maps = g_new0(char *, 2);
    options->source_maps[0] = g_strconcat("/build/src=", sources, NULL);
    driver->window = gms_window_new(GTK_APPLICATION(g_application_get_default()), options);
    driver->session = gms_window_get_session(driver->window);
    gtk_window_present(GTK_WINDOW(driver->window));
}

static void close_window(Driver *driver)
{
    g_object_add_weak_pointer(G_OBJECT(driver->window), (gpointer *)&driver->window);
    gtk_window_close(GTK_WINDOW(driver->window));
    gms_gui_wait_until(driver->window == NULL);
}

void driver_restart(Driver *driver)
{
    close_window(driver);
    open_window(driver);
    gms_gui_settle(GTK_WIDGET(driver->window));
}

static void set_up(Driver *driver, gconstpointer data)
{
    g_autoptr(GSettingsSchema) schema = NULL;
    g_auto(GStrv) keys = NULL;

    g_object_get(gms_settings_get(), "settings-schema", &schema, NULL);
    keys = g_settings_schema_list_keys(schema);
    for (GStrv key = keys; *key; key++)
        g_settings_reset(gms_settings_get(), *key);
    g_settings_set(gms_settings_get(), "window-size", "(ii)", 1024, 600);
    driver->folder = gms_test_make_folder();
    open_window(driver);
}

static void tear_down(Driver *driver, gconstpointer data)
{
    g_assert_null(driver_find_window(ADW_TYPE_MESSAGE_DIALOG));
    close_window(driver);
    g_free(driver->folder);
}

void driver_add(const char *path, DriverTest test)
{
    g_test_add(path, Driver, NULL, set_up, test, tear_down);
}

GStrv driver_paths(Driver *driver, const char *paths)
{
    g_autofree char *corpus = gms_test_path("corpus");
    GStrv list = g_strsplit(paths, " ", -1);

    for (GStrv path = list; *path; path++) {
        g_autofree char *given = *path;

        *path = given[0] == '@' ? g_build_filename(driver->folder, given + 1, NULL)
                                : g_build_filename(corpus, given, NULL);
    }
    return list;
}

void driver_wait(Driver *driver)
{
    gms_gui_wait_until(!gms_tasks_is_busy(gms_window_get_tasks(driver->window)));
}

void driver_load(Driver *driver, GmsLoadPurpose purpose, const char *paths)
{
    g_auto(GStrv) list = driver_paths(driver, paths);

    gms_opener_load(gms_window_get_opener(driver->window), purpose, (const char *const *)list);
    driver_wait(driver);
}

void driver_open(Driver *driver, const char *paths)
{
    driver_load(driver, GMS_LOAD_OPEN, paths);
}

void driver_act(Driver *driver, const char *detailed_action)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;

    g_assert_true(g_action_parse_detailed_name(detailed_action, &name, &target, NULL));
    if (g_str_has_prefix(name, "win."))
        g_assert_true(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), name + 4));
    g_assert_true(gtk_widget_activate_action_variant(GTK_WIDGET(driver->window), name, target));
    driver_wait(driver);
}

void driver_copy(Driver *driver, const char *from, const char *name)
{
    g_autofree char *relative = g_build_filename("corpus", from, NULL);
    g_autofree char *older = g_build_filename(driver->folder, name, NULL);

    remove(older);
    g_free(gms_test_copy(relative, driver->folder, name));
}

void driver_open_cores(Driver *driver)
{
    driver_copy(driver, "x86_64-nopie/routes", "routes");
    g_free(gms_test_run(driver->folder,
                        "main=$(nm routes | awk '$3 == \"main\" {print $1}') && "
                        "printf 'Function Call Chain\\n0x%%x\\nEnd of stack\\n' $((0x$main + 9)) "
                        "| tee core.0 >core.1"));
    driver_open(driver, "@");
}

void driver_send(const char *commands)
{
    g_autofree char *line = g_strconcat("xdotool ", commands, NULL);
    g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", -1);
    g_autoptr(GSubprocess) xdotool =
        g_subprocess_newv((const char *const *)words, G_SUBPROCESS_FLAGS_NONE, NULL);

    g_assert_nonnull(xdotool);
    gms_gui_wait_until(!g_subprocess_get_identifier(xdotool));
    gdk_display_sync(gdk_display_get_default());
    for (guint i = 0; i < 1000 && g_main_context_iteration(NULL, FALSE); i++)
        ;
}

/* With no window manager, the window lies in the corner of the screen, and the keys go to
 * whatever the pointer is over. */
void driver_append_move(GString *commands, GtkWidget *widget, double x, double y)
{
    GtkNative *window = gtk_widget_get_native(widget);
    graphene_point_t point;
    double left, top;

    g_assert_true(
        gtk_widget_compute_point(widget, GTK_WIDGET(window), &GRAPHENE_POINT_INIT(x, y), &point));
    gtk_native_get_surface_transform(window, &left, &top);
    g_string_append_printf(commands, "mousemove %d %d ", (int)(left + point.x),
                           (int)(top + point.y));
}

gpointer driver_find_window(GType type)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    for (GList *link = windows; link; link = link->next)
        if (G_TYPE_CHECK_INSTANCE_TYPE(link->data, type) && gtk_widget_get_visible(link->data))
            return link->data;
    return NULL;
}

void driver_answer(Driver *driver, const char *text, const char *response)
{
    g_autoptr(AdwMessageDialog) dialog = g_object_ref(driver_find_window(ADW_TYPE_MESSAGE_DIALOG));

    if (!strstr(adw_message_dialog_get_body(dialog), text))
        g_error("“%s” lacks “%s”", adw_message_dialog_get_body(dialog), text);
    g_assert_true(adw_message_dialog_has_response(dialog, response));
    g_assert_true(adw_message_dialog_get_response_enabled(dialog, response));
    gms_gui_shoot(dialog, strrchr(g_test_get_path(), '/') + 1);
    adw_message_dialog_response(dialog, response);
    gtk_window_destroy(GTK_WINDOW(dialog));
    driver_wait(driver);
}

static gboolean has_chosen(GtkFileChooser *chooser, GFile *wanted)
{
    g_autoptr(GFile) file = gtk_file_chooser_get_file(chooser);

    return file && g_file_equal(file, wanted);
}

void driver_choose(Driver *driver, const char *path)
{
    GtkFileChooser *chooser = driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG);
    g_auto(GStrv) paths = driver_paths(driver, path);
    g_autoptr(GFile) file = g_file_new_for_path(paths[0]);
    g_autoptr(GFile) folder = g_file_get_parent(file);

    g_assert_nonnull(chooser);
    gms_gui_settle(GTK_WIDGET(chooser));
    if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE) {
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
        gtk_file_chooser_set_current_name(chooser, gms_path_tail(paths[0]));
    } else {
        gtk_file_chooser_set_file(chooser, file, NULL);
    }
    gms_gui_wait_until(has_chosen(chooser, file));
    /* Newer GTKs crash if the chooser goes while its path bar is still being filled. */
    assert_shows(chooser, gms_path_tail(g_file_peek_path(folder)));
    gms_gui_settle(GTK_WIDGET(chooser));
    gtk_dialog_response(GTK_DIALOG(chooser), GTK_RESPONSE_ACCEPT);
    gms_gui_wait_until(!driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
    driver_wait(driver);
}

const GmsAnalysis *driver_analysis(Driver *driver)
{
    const GmsAnalysis *analysis = gms_session_get_analysis(driver->session);

    g_assert_nonnull(analysis);
    return analysis;
}

void driver_select(Driver *driver, const char *function)
{
    gms_session_select_function(driver->session, gms_gui_function(driver->session, function));
}

const char *driver_subtitle(Driver *driver)
{
    return adw_window_title_get_subtitle(driver_view(driver, ADW_TYPE_WINDOW_TITLE));
}

gboolean driver_cursor_line_holds(Driver *driver, const char *text)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(
        GTK_TEXT_VIEW(gms_code_pane_get_code(driver_view(driver, GMS_TYPE_SOURCE_VIEW))));
    g_autofree char *line = NULL;
    GtkTextIter start, end;

    gtk_text_buffer_get_iter_at_mark(buffer, &start, gtk_text_buffer_get_insert(buffer));
    gtk_text_iter_set_line_offset(&start, 0);
    end = start;
    gtk_text_iter_forward_line(&end);
    line = gtk_text_iter_get_text(&start, &end);
    return strstr(line, text) != NULL;
}

gpointer driver_view(Driver *driver, GType type)
{
    gpointer view = gms_gui_find_type(driver->window, type);

    g_assert_nonnull(view);
    return view;
}

int main(int argc, char **argv)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GmsApplication) application = NULL;

    gms_gui_init(&argc, &argv);
    g_object_set(gtk_settings_get_default(), "gtk-recent-files-enabled", FALSE, NULL);
    application = gms_application_new(NULL, options);
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));

    add_opening_tests();
    add_comparing_tests();
    add_habit_tests();
    add_view_tests();
    add_saving_tests();
    add_input_tests();
    add_own_code_tests();
    add_sampled_tests();
    add_thread_tests();
    add_timeline_tests();
    add_tree_tests();
    add_recording_tests();
    return g_test_run();
}
