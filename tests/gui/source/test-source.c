#include "app/source/assembly-view.h"
#include "app/source/code-menus.h"
#include "app/source/editor.h"
#include "app/source/heat-gutter.h"
#include "app/source/source-view.h"
#include "gui/harness.h"
#include "load/load.h"

/* Samples are those of the corpus's expected.json files, and calls follow from its sources. */

#define assert_gutter(view, line, column, expected)                                                \
    g_assert_cmpstr(gutter_text(view, line, GMS_GUTTER_##column).text, ==, expected)

static void wait_for_page(gpointer view)
{
    gms_gui_wait_until(!gms_session_is_busy(gms_view_get_session(view)) &&
                       gms_code_pane_get_page(view));
    gms_gui_settle(view);
}

static gpointer show(GType type, GmsSession *session)
{
    gpointer view = gms_gui_show(type, session, 540, 340);

    wait_for_page(view);
    return view;
}

static GmsShortText gutter_text(gpointer view, guint line, GmsGutterColumn column)
{
    const GmsCodePage *page = gms_code_pane_get_page(view);
    const GmsNote *note =
        gms_page_find_note(page, gms_page_find_place(page, (GmsPlace){page->file, line}));

    return note ? gms_gutter_text(page, note, column) : (GmsShortText){""};
}

static gboolean current_row_is_in_view(gpointer view)
{
    GmsCodeView *code = gms_code_pane_get_code(view);
    guint32 row = gms_code_view_get_row(code);

    return row >= gms_code_view_row_at(code, 0) &&
           row <= gms_code_view_row_at(code, gtk_widget_get_height(GTK_WIDGET(code)));
}

static void assert_at(gpointer view, const char *text)
{
    GtkTextIter start, end;

    wait_for_page(view);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(gms_code_pane_get_code(view)));
    gtk_text_buffer_get_iter_at_line(buffer, &start,
                                     gms_code_view_get_row(gms_code_pane_get_code(view)));
    gtk_text_buffer_get_iter_at_line_offset(buffer, &end, gtk_text_iter_get_line(&start), G_MAXINT);
    g_autofree char *row = gtk_text_iter_get_text(&start, &end);
    if (!strstr(row, text))
        g_error("The current row is “%s”, which lacks “%s”", row, text);
    gms_gui_wait_until(current_row_is_in_view(view));
}

static void move_cursor(gpointer view, guint line)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(gms_code_pane_get_code(view)));
    GtkTextIter iter;

    gtk_text_buffer_get_iter_at_line(buffer, &iter, line - 1);
    gtk_text_buffer_place_cursor(buffer, &iter);
}

/* Loads a folder with no source map. */
static GmsProfile *load(const char *folder)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;

    GmsProfile *profile = gms_profile_load((const char *[]){folder, NULL}, options, NULL, &error);
    g_assert_no_error(error);
    return profile;
}

/* A copy of a case, far from its sources. */
static char *copy_case(const char *name)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *corpus = gms_test_path("corpus");

    g_free(gms_test_run(folder, "mkdir far && cp -r '%s/%s' far/case", corpus, name));
    return g_build_filename(folder, "far", "case", NULL);
}

static void test_heat_and_stepping(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-before", NULL));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);
    GtkSourceBuffer *buffer =
        GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(GTK_TEXT_VIEW(gms_code_pane_get_code(view))));

    assert_at(view, "root = 0.5 * (root");
    assert_gutter(view, 10, SELF, "28.7%");
    assert_gutter(view, 9, SELF, "16.4%");
    assert_gutter(view, 5, SELF, "");
    g_assert_cmpstr(gtk_source_language_get_id(gtk_source_buffer_get_language(buffer)), ==, "c");
    g_assert_cmpstr(gtk_label_get_text(gms_gui_find_id(gms_code_pane_get_header(view), "title")),
                    ==, "react.c");
    gms_gui_shoot(view, "source");
    gms_gui_set_dark(TRUE);
    g_assert_cmpstr(gtk_source_style_scheme_get_id(gtk_source_buffer_get_style_scheme(buffer)), ==,
                    "Adwaita-dark");
    gms_gui_shoot(view, "source-dark");
    gms_gui_set_dark(FALSE);

    gms_code_pane_step(view, -1);
    assert_at(view, "k < NEWTON_STEPS");
    g_assert_cmpuint(gms_session_get_selection(session)->place.line, ==, 9);
    gtk_widget_activate_action(gms_code_pane_get_header(view), "code.next-hot", NULL);
    g_assert_cmpuint(gms_session_get_selection(session)->place.line, ==, 10);
    move_cursor(view, 18);
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_gui_function(session, "checksum"));

    gms_session_select_function(session, gms_gui_function(session, "stencil::sweep_row"));
    wait_for_page(view);
    g_assert_cmpuint(gms_code_view_get_row(gms_code_pane_get_code(view)), ==, 9);
    assert_gutter(view, 10, SELF, "44.5%");
    gms_gui_close(view);
}

static void test_calls_lead_to_callees(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);

    gms_session_select_arc(session, gms_gui_function(session, "main"),
                           gms_gui_function(session, "plan_south"), NULL);
    assert_at(view, "planners[day % 2]");
    assert_gutter(view, 28, CALLS, "→13.5%");
    assert_gutter(view, 43, CALLS, "→");
    assert_gutter(view, 45, CALLS, "");
    gms_gui_shoot(view, "source-calls");

    move_cursor(view, 20);
    const GmsCodePage *page = gms_code_pane_get_page(view);
    g_autofree char *tooltip = gms_note_explain(page, gms_page_find_note(page, 19));
    g_assert_cmpstr(tooltip, ==,
                    "Calls to score_route: 150, an estimated 0–0.84 s\nCall counts prove only that "
                    "it lies between 0.00 s and 0.84 s (0–81%).");
    gtk_widget_activate_action(GTK_WIDGET(view), "code.copy", NULL);
    g_autofree char *copied = gms_gui_clipboard_text(view);
    g_assert_nonnull(strstr(copied, "score_route("));
    gms_gui_press(gms_code_pane_get_code(view), "Return");
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_gui_function(session, "score_route"));
    assert_at(view, "{");
    g_assert_cmpuint(gms_code_view_get_row(gms_code_pane_get_code(view)), ==, 12);
    gms_gui_close(view);
}

/* Activates the first item in a section of the menu on the file's name. */
static void choose_from_title_menu(GmsCodePane *view, int section, const char *label)
{
    g_autoptr(GMenuModel) menu = gms_files_menu_new(gms_view_get_session(GMS_VIEW(view)));
    g_autoptr(GMenuModel) items = g_menu_model_get_item_link(menu, section, G_MENU_LINK_SECTION);
    g_autoptr(GVariant) target = g_menu_model_get_item_attribute_value(items, 0, "target", NULL);
    g_autofree char *shown = NULL;

    g_menu_model_get_item_attribute(items, 0, "label", "s", &shown);
    g_assert_cmpstr(shown, ==, label);
    gtk_widget_activate_action_variant(gms_code_pane_get_header(view), "code.go", target);
}

static void test_inlined_time(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("templates-O2", NULL));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);

    assert_gutter(view, 28, SELF, "36.7%");
    assert_gutter(view, 28, INLINED, "");
    /* Lines 22 and 28 run only by way of line 35, and that only by way of line 16. */
    assert_gutter(view, 35, INLINED, "54.1%");
    assert_gutter(view, 16, INLINED, "54.1%");
    gms_gui_shoot(view, "source-inlined");
    move_cursor(view, 16);
    gtk_widget_activate_action(GTK_WIDGET(view), "code.follow", "u", 0);
    assert_at(view, "return a / (b + a");

    choose_from_title_menu(view, 1, "main · main.cpp:12");
    assert_at(view, "out.assign(");
    assert_gutter(view, 12, CALLS, "→98.0%");
    gms_gui_shoot(view, "source-main");
    choose_from_title_menu(view, 0, "expr.hpp · 98.0%");
    assert_at(view, "cells[i] = expr[i]");
    gms_gui_close(view);
}

static void test_locate(void)
{
    g_autofree char *folder = copy_case("x86_64-pie");
    g_autofree char *found = gms_test_path("corpus/src/routes/score.c");
    g_autoptr(GmsSession) session = gms_gui_open(load(folder));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);

    g_assert_nonnull(gms_gui_find_text(view, "Locate…"));
    assert_at(view, "mix");
    assert_gutter(view, 8, SELF, "52.9%");
    gms_gui_shoot(view, "source-missing");

    gms_source_view_locate(GMS_SOURCE_VIEW(view), found);
    assert_at(view, "x ^= (x << 7)");
    g_assert_null(gms_gui_find_text(view, "Locate…"));
    gms_gui_close(view);

    gms_session_select_function(session, gms_gui_function(session, "main.c:mix"));
    view = show(GMS_TYPE_SOURCE_VIEW, session);
    assert_at(view, "1664525u");
    gms_gui_close(view);
    g_settings_reset(gms_settings_get(), "source-maps");
}

static void test_newer_and_shorter_source(void)
{
    g_autofree char *folder = copy_case("x86_64-pie");

    g_free(gms_test_run(folder, "touch -d 2001-01-01 routes && echo 'int cut;' > score.c"));
    g_autoptr(GmsSession) session = gms_gui_open(load(folder));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);
    g_assert_nonnull(gms_gui_find_text(view, "newer than the executable"));
    assert_gutter(view, 8, SELF, "52.9%");
    gms_gui_close(view);
}

static void test_no_debug_information(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-nodebug", NULL));
    GmsCodePane *view = gms_gui_show(GMS_TYPE_SOURCE_VIEW, session, 540, 340);

    g_assert_nonnull(gms_gui_find_text(view, "Compile routes with -g"));
    gms_gui_shoot(view, "source-nodebug");
    gms_gui_close(view);
}

static void test_baseline(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-after", NULL));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);

    gms_gui_compare_with(session, gms_test_load("mpi-before", NULL));
    wait_for_page(view);
    assert_gutter(view, 10, CHANGE, "–");
    gms_session_select_function(session, gms_gui_function(session, "react"));
    wait_for_page(view);
    assert_gutter(view, 10, CHANGE, "−1.93 s");
    assert_gutter(view, 9, CHANGE, "−1.44 s");
    gms_gui_shoot(view, "source-baseline");
    gms_gui_close(view);
}

static void test_sides_differ(void)
{
    g_autofree char *before = copy_case("mpi-before");
    g_autofree char *source = gms_test_path("corpus/src/heat/react.c");
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-after", NULL));

    g_free(gms_test_run(before, "sed 's/0.5 \\*/HALF */' '%s' > react.c", source));
    gms_session_select_function(session, gms_gui_function(session, "react"));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);
    gms_gui_compare_with(session, load(before));
    assert_at(view, "1e-6");
    assert_gutter(view, 10, CHANGE, "");
    assert_gutter(view, 10, SELF, "0.59 s");

    const GmsCodePage *page = gms_code_view_get_page(gms_gui_find_id(view, "before"));
    g_assert_nonnull(strstr(page->text->str, "HALF"));
    g_assert_cmpint(gms_page_describe_row(page, 9).state, ==, GMS_ROW_EDITED);
    g_assert_cmpstr(gms_gutter_text(page, gms_page_find_note(page, 9), GMS_GUTTER_SELF).text, ==,
                    "2.52 s");
    gms_gui_shoot(view, "source-side-by-side");

    GtkWidget *button = gtk_widget_get_parent(gms_gui_find_text(view, "Side by Side"));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), FALSE);
    assert_at(view, "1e-6");
    assert_gutter(view, 10, CHANGE, "−1.93 s");
    g_assert_false(gtk_widget_get_mapped(gms_gui_find_id(view, "before")));
    gms_gui_close(view);
}

static void test_line_counts(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *counts =
        gms_test_write(folder, "score.c.gcov",
                       "        -:    0:Source:/build/src/routes/score.c\n"
                       "220000000:    8:        x ^= (x << 7) + (x >> 3) + i;\n"
                       "      220:    9:    return x;\n"
                       "    #####:   37:    return n + 1;\n",
                       -1);
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", counts, NULL));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);

    assert_gutter(view, 8, EXECUTIONS, "220 M ×");
    assert_gutter(view, 8, PER_EXECUTION, "2.50 ns");
    assert_gutter(view, 37, EXECUTIONS, "never");
    assert_gutter(view, 1, EXECUTIONS, "");
    gms_gui_shoot(view, "source-counts");
    gms_gui_close(view);
}

static void test_long_file(void)
{
    g_autofree char *folder = copy_case("x86_64-pie");

    g_free(gms_test_run(folder, "seq -f 'int a_rather_long_line_%%.0f;' 9000 > score.c"));
    g_autoptr(GmsSession) session = gms_gui_open(load(folder));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);
    const GmsSelection *selection = gms_session_get_selection(session);

    assert_at(view, "line_8;");
    gms_session_select_line(session, (GmsPlace){selection->place.file, 8000}, selection->function);
    assert_at(view, "line_8000;");

    /* It is still there when all the rows above have been measured. */
    while (g_main_context_iteration(NULL, FALSE))
        ;
    g_assert_true(current_row_is_in_view(view));
    gms_gui_close(view);
}

static GVariant *say_yes(GDBusConnection *bus, const char *sender, const char *path,
                         const char *interface, const char *property, GError **error, gpointer data)
{
    return g_variant_new_boolean(TRUE);
}

static gboolean has_colored_text(gpointer view)
{
    GtkTextIter iter;
    gboolean colored = FALSE;

    gtk_text_buffer_get_start_iter(
        gtk_text_view_get_buffer(GTK_TEXT_VIEW(gms_code_pane_get_code(view))), &iter);
    do {
        g_autoptr(GSList) tags = gtk_text_iter_get_tags(&iter);

        for (GSList *tag = tags; tag && !colored; tag = tag->next)
            g_object_get(tag->data, "foreground-set", &colored, NULL);
    } while (!colored && gtk_text_iter_forward_to_tag_toggle(&iter, NULL));
    return colored;
}

/* The test stands in for the accessibility service, on its own session bus. */
static void test_screen_reader(void)
{
    static const GDBusInterfaceVTable status = {.get_property = say_yes};
    g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
    g_autoptr(GDBusNodeInfo) node = g_dbus_node_info_new_for_xml(
        "<node><interface name='org.a11y.Status'>"
        "<property name='IsEnabled' type='b' access='read'/></interface></node>",
        NULL);
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GmsCodePane *source = show(GMS_TYPE_SOURCE_VIEW, session);
    GmsCodePane *assembly = show(GMS_TYPE_ASSEMBLY_VIEW, session);
    gboolean gtk_is_sound = gtk_check_version(4, 16, 0) == NULL;

    gms_gui_wait_until(has_colored_text(source) && has_colored_text(assembly));
    guint object = g_dbus_connection_register_object(bus, "/org/a11y/bus", node->interfaces[0],
                                                     &status, NULL, NULL, NULL);
    guint name = g_bus_own_name_on_connection(bus, "org.a11y.Bus", 0, NULL, NULL, NULL, NULL);
    gms_gui_wait_until(has_colored_text(source) == gtk_is_sound);
    g_assert_cmpint(has_colored_text(assembly), ==, gtk_is_sound);

    g_bus_unown_name(name);
    g_dbus_connection_unregister_object(bus, object);
    gms_gui_wait_until(has_colored_text(source));
    gms_gui_close(source);
    gms_gui_close(assembly);
}

static void test_editor_command(void)
{
    g_auto(GStrv) placed = gms_editor_expand("'my editor' +%l %f:%l 5%%", "/a b;$(c)%l", 7, NULL);
    g_auto(GStrv) appended = gms_editor_expand("edit", "/x.c", 7, NULL);
    const char *words[] = {"my editor", "+7", "/a b;$(c)%l:7", "5%", NULL};
    g_autoptr(GError) error = NULL;

    g_assert_cmpstrv(placed, words);
    g_assert_cmpstrv(appended, ((const char *[]){"edit", "/x.c", NULL}));
    g_assert_null(gms_editor_expand("%f", "/x.sh", 1, &error));
    g_assert_nonnull(error);
}

static void test_open_in_editor(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *command = g_strdup_printf("ln -s %%f '%s/line-%%l'", folder);
    g_autofree char *link = g_build_filename(folder, "line-10", NULL);
    g_autofree char *source = gms_test_path("corpus/src/heat/react.c");
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-before", NULL));
    GmsCodePane *view = show(GMS_TYPE_SOURCE_VIEW, session);

    g_settings_set_string(gms_settings_get(), "editor-command", command);
    gms_session_request(session, GMS_REQUEST_OPEN_IN_EDITOR);
    gms_gui_wait_until(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    g_autofree char *opened = g_file_read_link(link, NULL);
    g_assert_cmpstr(opened, ==, source);
    gms_gui_close(view);
    g_settings_reset(gms_settings_get(), "editor-command");
}

static void test_assembly(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GmsCodePane *view = show(GMS_TYPE_ASSEMBLY_VIEW, session);
    const GmsCodePage *page = gms_code_pane_get_page(view);
    double samples = 0;

    for (guint i = 0; i < page->notes->len; i++)
        samples += gms_page_note(page, i)->self_samples;
    g_assert_cmpfloat_with_epsilon(samples, 84, 0.01);
    g_assert_nonnull(strstr(page->text->str, "\nx ^= (x << 7) + (x >> 3) + i;\n"));
    g_assert_cmpuint(
        gms_page_find_note(page, gms_code_view_get_row(gms_code_pane_get_code(view)))->place.line,
        ==, 8);
    gms_gui_shoot(view, "assembly");
    gms_code_pane_step(view, 1);
    g_assert_cmpint(gms_session_get_selection(session)->kind, ==, GMS_SELECTED_LINE);

    gms_session_select_arc(session, gms_gui_function(session, "plan_south"),
                           gms_gui_function(session, "score_route"), NULL);
    assert_at(view, "call");
    gms_gui_shoot(view, "assembly-call");
    g_signal_emit_by_name(gms_code_pane_get_code(view), "follow");
    g_assert_cmpint(gms_session_get_selection(session)->kind, ==, GMS_SELECTED_FUNCTION);
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_gui_function(session, "score_route"));
    gms_gui_close(view);
}

static void test_unknown_architecture(void)
{
    g_autofree char *folder = copy_case("x86_64-pie");

    /* Byte 18 holds the ELF machine, and 94 is Xtensa. */
    g_free(gms_test_run(folder, "printf '\\136' | dd of=routes bs=1 seek=18 conv=notrunc 2>&1"));
    g_autoptr(GmsSession) session = gms_gui_open(load(folder));
    GmsCodePane *view = show(GMS_TYPE_ASSEMBLY_VIEW, session);
    g_assert_nonnull(gms_gui_find_text(view, "only the sampled addresses"));
    g_assert_cmpuint(gms_code_view_get_row(gms_code_pane_get_code(view)), !=, GMS_NONE);
    gms_gui_shoot(view, "assembly-addresses");
    gms_gui_close(view);
}

int main(int argc, char **argv)
{
    gms_gui_init(&argc, &argv);
    g_test_add_func("/source/heat-and-stepping", test_heat_and_stepping);
    g_test_add_func("/source/calls-lead-to-callees", test_calls_lead_to_callees);
    g_test_add_func("/source/inlined-time", test_inlined_time);
    g_test_add_func("/source/locate", test_locate);
    g_test_add_func("/source/newer-and-shorter-source", test_newer_and_shorter_source);
    g_test_add_func("/source/no-debug-information", test_no_debug_information);
    g_test_add_func("/source/baseline", test_baseline);
    g_test_add_func("/source/sides-differ", test_sides_differ);
    g_test_add_func("/source/line-counts", test_line_counts);
    g_test_add_func("/source/long-file", test_long_file);
    g_test_add_func("/source/screen-reader", test_screen_reader);
    g_test_add_func("/source/editor-command", test_editor_command);
    g_test_add_func("/source/open-in-editor", test_open_in_editor);
    g_test_add_func("/assembly/instructions", test_assembly);
    g_test_add_func("/assembly/unknown-architecture", test_unknown_architecture);
    return g_test_run();
}
