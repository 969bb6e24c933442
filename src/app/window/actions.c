#include "app/window/actions.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/paths.h"
#include "app/window/questions.h"
#include "app/window/saving.h"
#include "model/wording.h"

typedef enum {
    NEEDS_NOTHING,
    NEEDS_PROFILE,
    NEEDS_SAMPLES, /* more than core files */
    NEEDS_GMON,    /* and nothing better */
    NEEDS_FUNCTION,
    NEEDS_PLACE,
    NEEDS_BASELINE,
    NEEDS_PREVIOUS, /* a reload */
    NEEDS_OWN_RECORDING,
    NEEDS_PAST,
    NEEDS_FUTURE,
} Need;

typedef struct {
    const char *name;
    Need need;
    /* One of the two. detail tells apart the actions that share a function. */
    void (*run)(GmsWindow *window);
    void (*run_with)(GmsWindow *window, int detail, GVariant *parameter);
    int detail;
    const char *parameter_type;
} Action;

static void choose_files(GmsWindow *window, int purpose, GVariant *parameter)
{
    gms_opener_choose(gms_window_get_opener(window), purpose, FALSE);
}

static void choose_folder(GmsWindow *window, int purpose, GVariant *parameter)
{
    gms_opener_choose(gms_window_get_opener(window), purpose, TRUE);
}

static void open_paths(GmsWindow *window, int detail, GVariant *parameter)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);

    if (paths[0])
        gms_window_open(window, paths);
}

static void clear_recents(GmsWindow *window)
{
    g_settings_reset(gms_settings_get(), "recent-profiles");
}

static void record(GmsWindow *window)
{
    gms_record_dialog_ask(gms_window_get_record_dialog(window));
}

static void record_again(GmsWindow *window)
{
    gms_record_dialog_repeat(gms_window_get_record_dialog(window));
}

static void reload(GmsWindow *window)
{
    const GmsScope *scope = gms_session_get_scope(gms_window_get_session(window));

    gms_opener_reload(gms_window_get_opener(window), scope->profile->options->rate);
}

static void download(GmsWindow *window)
{
    gms_opener_download(gms_window_get_opener(window));
}

static void compare_with_previous(GmsWindow *window)
{
    gms_choice_set_before(gms_window_get_session(window),
                          gms_opener_get_previous(gms_window_get_opener(window)));
}

static void swap_sides(GmsWindow *window)
{
    gms_choice_swap_sides(gms_window_get_session(window));
}

static void stop_comparing(GmsWindow *window)
{
    gms_choice_set_before(gms_window_get_session(window), NULL);
}

static void export_graph(GmsWindow *window, int detail, GVariant *suffix)
{
    gms_save_graph(window, suffix ? g_variant_get_string(suffix, NULL) : "svg");
}

static void go_back(GmsWindow *window)
{
    gms_session_go_back(gms_window_get_session(window));
}

static void go_forward(GmsWindow *window)
{
    gms_session_go_forward(gms_window_get_session(window));
}

static void copy_name(GmsWindow *window)
{
    GmsSession *session = gms_window_get_session(window);
    const GmsProfile *profile = gms_session_get_analysis(session)->scope->profile;

    gdk_clipboard_set_text(
        gtk_widget_get_clipboard(GTK_WIDGET(window)),
        gms_profile_function_name(profile, gms_session_get_selection(session)->function));
    gms_session_tell(session, "%s", _("Copied the function’s name."));
}

static void request(GmsWindow *window, int what, GVariant *parameter)
{
    gms_session_request(gms_window_get_session(window), what);
}

static void show_tab(GmsWindow *window, int detail, GVariant *name)
{
    gms_workspace_show_tab(gms_window_get_workspace(window), g_variant_get_string(name, NULL));
}

static void focus_pane(GmsWindow *window, int direction, GVariant *parameter)
{
    gms_workspace_focus_pane(gms_window_get_workspace(window), direction);
}

static void zoom(GmsWindow *window, int detail, GVariant *how)
{
    gms_workspace_zoom(gms_window_get_workspace(window), g_variant_get_string(how, NULL));
}

static void search_table(GmsWindow *window)
{
    gms_workspace_search_table(gms_window_get_workspace(window));
}

static void step(GmsWindow *window, int direction, GVariant *parameter)
{
    gms_workspace_step(gms_window_get_workspace(window), direction);
}

static void show_shortcuts(GmsWindow *window)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/gmonscope/Gmonscope/shortcuts.ui");
    GtkWindow *shortcuts = GTK_WINDOW(gtk_builder_get_object(builder, "shortcuts"));

    gtk_window_set_transient_for(shortcuts, GTK_WINDOW(window));
    gtk_window_present(shortcuts);
}

static void show_help(GmsWindow *window)
{
    g_autofree char *path = gms_path_find_data("manual.html");
    g_autofree char *uri = path ? g_filename_to_uri(path, NULL, NULL) : NULL;

    if (uri)
        gtk_show_uri(GTK_WINDOW(window), uri, GDK_CURRENT_TIME);
    else
        gms_session_tell(gms_window_get_session(window), "%s", _("The manual is not installed."));
}

static void close_window(GmsWindow *window)
{
    gtk_window_close(GTK_WINDOW(window));
}

static const Action actions[] = {
    {"open", NEEDS_NOTHING, .run_with = choose_files, .detail = GMS_LOAD_OPEN},
    {"open-folder", NEEDS_NOTHING, .run_with = choose_folder, .detail = GMS_LOAD_OPEN},
    {"open-paths", NEEDS_NOTHING, .run_with = open_paths, .parameter_type = "aay"},
    {"clear-recents", NEEDS_NOTHING, .run = clear_recents},
    {"record", NEEDS_NOTHING, .run = record},
    {"record-again", NEEDS_OWN_RECORDING, .run = record_again},
    {"add", NEEDS_PROFILE, .run_with = choose_files, .detail = GMS_LOAD_ADD},
    {"add-folder", NEEDS_PROFILE, .run_with = choose_folder, .detail = GMS_LOAD_ADD},
    {"add-repeat", NEEDS_SAMPLES, .run_with = choose_files, .detail = GMS_LOAD_REPEAT},
    {"add-repeat-folder", NEEDS_SAMPLES, .run_with = choose_folder, .detail = GMS_LOAD_REPEAT},
    {"compare", NEEDS_SAMPLES, .run_with = choose_files, .detail = GMS_LOAD_COMPARE},
    {"compare-folder", NEEDS_SAMPLES, .run_with = choose_folder, .detail = GMS_LOAD_COMPARE},
    {"choose-baseline", NEEDS_SAMPLES, .run = gms_ask_baseline},
    {"compare-with-previous", NEEDS_PREVIOUS, .run = compare_with_previous},
    {"swap-sides", NEEDS_BASELINE, .run = swap_sides},
    {"stop-comparing", NEEDS_BASELINE, .run = stop_comparing},
    {"reload", NEEDS_PROFILE, .run = reload},
    {"download", NEEDS_PROFILE, .run = download},
    {"set-rate", NEEDS_GMON, .run = gms_ask_rate},
    {"set-editor", NEEDS_NOTHING, .run = gms_ask_editor},
    {"save", NEEDS_PROFILE, .run = gms_save_archive},
    {"save-report", NEEDS_GMON, .run = gms_save_report},
    {"export-graph", NEEDS_SAMPLES, .run_with = export_graph},
    {"export-graph-as", NEEDS_SAMPLES, .run_with = export_graph, .parameter_type = "s"},
    {"go-back", NEEDS_PAST, .run = go_back},
    {"go-forward", NEEDS_FUTURE, .run = go_forward},
    {"find", NEEDS_PROFILE, .run = gms_window_find},
    {"pick-ranks", NEEDS_SAMPLES, .run = gms_window_pick_ranks},
    {"search-table", NEEDS_SAMPLES, .run = search_table},
    {"show-tab", NEEDS_PROFILE, .run_with = show_tab, .parameter_type = "s"},
    {"next-pane", NEEDS_PROFILE, .run_with = focus_pane, .detail = 1},
    {"previous-pane", NEEDS_PROFILE, .run_with = focus_pane, .detail = -1},
    {"zoom", NEEDS_SAMPLES, .run_with = zoom, .parameter_type = "s"},
    {"next-hot", NEEDS_PROFILE, .run_with = step, .detail = 1},
    {"previous-hot", NEEDS_PROFILE, .run_with = step, .detail = -1},
    {"copy-name", NEEDS_FUNCTION, .run = copy_name},
    {"open-in-editor", NEEDS_PLACE, .run_with = request, .detail = GMS_REQUEST_OPEN_IN_EDITOR},
    {"show-source", NEEDS_PROFILE, .run_with = request, .detail = GMS_REQUEST_SHOW_SOURCE},
    {"focus-function", NEEDS_FUNCTION, .run_with = request, .detail = GMS_REQUEST_FOCUS_IN_GRAPH},
    {"hide-function", NEEDS_FUNCTION, .run_with = request, .detail = GMS_REQUEST_HIDE_IN_GRAPH},
    {"show-shortcuts", NEEDS_NOTHING, .run = show_shortcuts},
    {"help", NEEDS_NOTHING, .run = show_help},
    {"close", NEEDS_NOTHING, .run = close_window},
};

static void activate(GSimpleAction *simple, GVariant *parameter, gpointer window)
{
    const Action *action = g_object_get_data(G_OBJECT(simple), "action");

    if (action->run)
        action->run(window);
    else
        action->run_with(window, action->detail, parameter);
}

static void update_enabled(GmsWindow *window)
{
    GmsSession *session = gms_window_get_session(window);
    const GmsScope *scope =
        gms_session_get_analysis(session) ? gms_session_get_scope(session) : NULL;
    const GmsSelection *selection = gms_session_get_selection(session);
    gboolean selected = scope && selection->kind != GMS_SELECTED_NOTHING;
    gboolean met[] = {
        [NEEDS_NOTHING] = TRUE,
        [NEEDS_PROFILE] = scope != NULL,
        [NEEDS_SAMPLES] = scope && scope->profile->n_ranks > 0,
        [NEEDS_GMON] =
            scope && scope->profile->n_ranks > 0 && !gms_profile_measures_totals(scope->profile),
        [NEEDS_FUNCTION] = selected && selection->function != GMS_NONE,
        [NEEDS_PLACE] = selected && selection->place.file,
        [NEEDS_BASELINE] = scope && scope->baseline,
        [NEEDS_PREVIOUS] = scope && scope->profile->n_ranks > 0 &&
                           gms_opener_get_previous(gms_window_get_opener(window)),
        [NEEDS_OWN_RECORDING] = scope && gms_window_shows_own_recording(window),
        [NEEDS_FUTURE] = FALSE,
    };

    g_object_get(session, "can-go-back", &met[NEEDS_PAST], "can-go-forward", &met[NEEDS_FUTURE],
                 NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gms_action_enable(window, actions[i].name, met[actions[i].need]);
}

void gms_actions_install(GmsWindow *window)
{
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_autoptr(GSimpleAction) simple =
            g_simple_action_new(actions[i].name, (const GVariantType *)actions[i].parameter_type);

        g_object_set_data(G_OBJECT(simple), "action", (gpointer)&actions[i]);
        g_signal_connect(simple, "activate", G_CALLBACK(activate), window);
        g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(simple));
    }
    g_signal_connect_swapped(gms_window_get_session(window), "notify", G_CALLBACK(update_enabled),
                             window);
    update_enabled(window);
}

void gms_actions_set_accels(GtkApplication *application)
{
    static const struct {
        const char *action;
        const char *keys[4];
    } accels[] = {
        {"app.new-window", {"<Control>n"}},
        {"app.quit", {"<Control>q"}},
        {"win.close", {"<Control>w"}},
        {"win.show-shortcuts", {"<Control>question"}},
        {"win.help", {"F1"}},
        {"win.open", {"<Control>o"}},
        {"win.open-folder", {"<Control><Shift>o"}},
        {"win.record", {"F9"}},
        {"win.record-again", {"<Shift>F9"}},
        {"win.reload", {"<Control>r", "F5"}},
        {"win.save", {"<Control>s"}},
        {"win.export-graph", {"<Control><Shift>s"}},
        {"win.go-back", {"<Alt>Left", "Back"}},
        {"win.go-forward", {"<Alt>Right", "Forward"}},
        {"win.find", {"<Control>f"}},
        {"win.search-table", {"<Control><Shift>f"}},
        {"win.pick-ranks", {"<Control>k"}},
        {"win.next-pane", {"F6"}},
        {"win.previous-pane", {"<Shift>F6"}},
        {"win.next-hot", {"F3"}},
        {"win.previous-hot", {"<Shift>F3"}},
        {"win.copy-name", {"<Control><Shift>c"}},
        {"win.open-in-editor", {"<Control>e"}},
        {"win.show-tab::graph", {"<Alt>1"}},
        {"win.show-tab::flame", {"<Alt>2"}},
        {"win.show-tab::ranks", {"<Alt>3"}},
        {"win.show-tab::source", {"<Alt>4"}},
        {"win.show-tab::assembly", {"<Alt>5"}},
        {"win.show-tab::functions", {"<Alt>6"}},
        {"win.show-tab::lines", {"<Alt>7"}},
        {"win.show-tab::calls", {"<Alt>8"}},
        {"win.show-tab::files", {"<Alt>9"}},
        {"win.show-tab::advice", {"<Alt>0"}},
        {"win.zoom::in", {"<Control>plus", "<Control>equal", "<Control>KP_Add"}},
        {"win.zoom::out", {"<Control>minus", "<Control>KP_Subtract"}},
        {"win.zoom::fit", {"<Control>0"}},
        {"win.zoom::reset", {"<Control>1"}},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(accels); i++)
        gtk_application_set_accels_for_action(application, accels[i].action, accels[i].keys);
}
