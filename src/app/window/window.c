#include "app/window/window.h"

#include <glib/gi18n.h>

#include "app/opening/drop-zone.h"
#include "app/opening/remembered.h"
#include "app/ranks/rank-picker.h"
#include "app/window/actions.h"
#include "app/window/code-switch.h"
#include "app/window/finder.h"
#include "app/window/questions.h"
#include "app/window/title.h"
#include "app/window/welcome.h"
#include "model/wording.h"

#define MOUSE_BACK 8
#define MOUSE_FORWARD 9

struct _GmsWindow {
    AdwApplicationWindow parent_instance;

    GmsSession *session;
    GmsOpener *opener;
    GmsTasks *tasks;
    GmsWorkspace *workspace; /* or NULL */
    GmsFinder *finder;
    GmsRankPicker *picker;
    GmsRecordDialog *record_dialog; /* or NULL */

    AdwWindowTitle *title;
    GtkWidget *record_again, *history, *tools;
    GmsToast *toast;
    GtkOverlay *overlay;
    GtkStack *pages;
    GMenu *recent_menu;
};

G_DEFINE_FINAL_TYPE(GmsWindow, gms_window, ADW_TYPE_APPLICATION_WINDOW)

GmsSession *gms_window_get_session(GmsWindow *self)
{
    return self->session;
}

GmsOpener *gms_window_get_opener(GmsWindow *self)
{
    return self->opener;
}

GmsTasks *gms_window_get_tasks(GmsWindow *self)
{
    return self->tasks;
}

GmsWorkspace *gms_window_get_workspace(GmsWindow *self)
{
    if (!self->workspace) {
        self->workspace = gms_workspace_new(self->session);
        gms_widget_set_label(
            gtk_stack_add_named(self->pages, GTK_WIDGET(self->workspace), "workspace"),
            _("Profile"));
        gtk_widget_insert_action_group(
            GTK_WIDGET(self), "graph",
            gms_graph_view_get_actions(gms_workspace_get_graph(self->workspace)));
    }
    return self->workspace;
}

void gms_window_open(GmsWindow *self, const char *const *paths)
{
    gms_opener_load(self->opener, GMS_LOAD_OPEN, paths);
    /* The views are built while the files are read. */
    gms_window_get_workspace(self);
}

void gms_window_find(GmsWindow *self)
{
    gms_finder_popup(self->finder, "");
}

void gms_window_pick_ranks(GmsWindow *self)
{
    gms_rank_picker_popup(self->picker);
}

GmsRecordDialog *gms_window_get_record_dialog(GmsWindow *self)
{
    if (!self->record_dialog)
        self->record_dialog = gms_record_dialog_new(GTK_WINDOW(self), self->opener);
    return self->record_dialog;
}

gboolean gms_window_shows_own_recording(GmsWindow *self)
{
    const GmsScope *scope = gms_session_get_scope(self->session);

    return scope && self->record_dialog &&
           gms_record_dialog_made(self->record_dialog, scope->profile);
}

static void show_welcome(GmsWindow *self)
{
    if (!gtk_stack_get_child_by_name(self->pages, "welcome"))
        gms_widget_set_label(
            gtk_stack_add_named(self->pages, g_object_new(GMS_TYPE_WELCOME, NULL), "welcome"),
            _("Welcome"));
    gtk_stack_set_visible_child_name(self->pages, "welcome");
}

static void update_page(GmsWindow *self)
{
    gboolean has_profile = gms_session_get_analysis(self->session) != NULL;

    gtk_widget_set_visible(self->record_again, gms_window_shows_own_recording(self));
    gtk_widget_set_visible(self->history, has_profile);
    gtk_widget_set_visible(self->tools, has_profile);
    gtk_widget_set_valign(GTK_WIDGET(self->tasks), has_profile ? GTK_ALIGN_END : GTK_ALIGN_CENTER);
    if (has_profile)
        gtk_stack_set_visible_child(self->pages, GTK_WIDGET(gms_window_get_workspace(self)));
    else if (gms_tasks_is_busy(self->tasks))
        gtk_stack_set_visible_child_name(self->pages, "loading");
    else
        show_welcome(self);
}

static void on_analysis(GmsWindow *self)
{
    const GmsAnalysis *analysis = gms_session_get_analysis(self->session);
    g_autofree char *name = gms_title_name(analysis->scope);
    g_autofree char *subtitle = gms_title_describe(analysis);
    g_autofree char *title = g_strdup_printf("%s – %s", name, _("Gmonscope"));

    adw_window_title_set_title(self->title, name);
    adw_window_title_set_subtitle(self->title, subtitle);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->title),
                                gms_wording(analysis->scope->profile, GMS_WORDING_COVERAGE));
    gtk_window_set_title(GTK_WINDOW(self), title);
    update_page(self);
}

static void on_message(GmsWindow *self, const char *text)
{
    gms_toast_tell(self->toast, text);
}

static void on_request(GmsWindow *self, GmsRequest request)
{
    if (request == GMS_REQUEST_CHOOSE_BASELINE_FILES)
        gms_ask_baseline(self);
    else if (request == GMS_REQUEST_CHOOSE_EDITOR)
        gms_ask_editor(self);
}

static void list_recents(GmsWindow *self)
{
    g_autoptr(GPtrArray) recents = gms_recents_list();

    g_menu_remove_all(self->recent_menu);
    for (guint i = 0; i < recents->len; i++) {
        const GmsRecent *recent = recents->pdata[i];
        g_autoptr(GString) label = g_string_new(recent->title);
        g_autoptr(GMenuItem) item = NULL;

        g_string_replace(label, "_", "__", 0);
        item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "win.open-paths", "^aay", recent->paths);
        g_menu_append_item(self->recent_menu, item);
    }
}

static void on_button(GmsWindow *self, int presses, double x, double y, GtkGesture *gesture)
{
    guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
    gboolean ours = button == MOUSE_BACK || button == MOUSE_FORWARD;

    gtk_gesture_set_state(gesture, ours ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
    if (ours)
        g_action_group_activate_action(G_ACTION_GROUP(self),
                                       button == MOUSE_BACK ? "go-back" : "go-forward", NULL);
}

/* A letter that no view wants starts a search. */
static gboolean on_key(GmsWindow *self, guint key, guint code, GdkModifierType modifiers)
{
    gunichar character = gdk_keyval_to_unicode(key);
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));
    gboolean in_popover = focus && gtk_widget_get_native(focus) != GTK_NATIVE(self);
    char text[8] = "";

    if (in_popover || !gms_session_get_analysis(self->session) ||
        (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK)) ||
        !(g_unichar_isalpha(character) || character == '_' || character == '/'))
        return FALSE;
    if (character != '/')
        g_unichar_to_utf8(character, text);
    gms_finder_popup(self->finder, text);
    return TRUE;
}

static void restore_size(GmsWindow *self)
{
    int width, height;

    g_settings_get(gms_settings_get(), "window-size", "(ii)", &width, &height);
    gtk_window_set_default_size(GTK_WINDOW(self), MAX(width, 1), MAX(height, 1));
    if (g_settings_get_boolean(gms_settings_get(), "window-maximized"))
        gtk_window_maximize(GTK_WINDOW(self));
}

static gboolean gms_window_close_request(GtkWindow *window)
{
    int width, height;

    gtk_window_get_default_size(window, &width, &height);
    g_settings_set(gms_settings_get(), "window-size", "(ii)", width, height);
    g_settings_set_boolean(gms_settings_get(), "window-maximized", gtk_window_is_maximized(window));
    return GTK_WINDOW_CLASS(gms_window_parent_class)->close_request(window);
}

/* The page is chosen late, so that a window that is given files never builds the welcome. */
static void gms_window_map(GtkWidget *widget)
{
    update_page(GMS_WINDOW(widget));
    GTK_WIDGET_CLASS(gms_window_parent_class)->map(widget);
}

GmsWindow *gms_window_new(GtkApplication *application, const GmsOptions *options)
{
    GmsWindow *self = g_object_new(GMS_TYPE_WINDOW, "application", application, NULL);

    self->opener =
        gms_opener_new(GTK_WINDOW(self), self->session, self->tasks, self->toast, options);
    gtk_overlay_add_overlay(self->overlay,
                            gms_drop_zone_new(GTK_WINDOW(self), self->session, self->opener));
    return self;
}

static void gms_window_dispose(GObject *object)
{
    GmsWindow *self = GMS_WINDOW(object);

    if (self->session) {
        g_signal_handlers_disconnect_by_data(self->session, self);
        g_signal_handlers_disconnect_by_data(self->tasks, self);
        gtk_overlay_remove_overlay(self->overlay, GTK_WIDGET(self->tasks));
        gms_session_cancel(self->session);
    }
    if (self->record_dialog)
        gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&self->record_dialog)));
    g_clear_object(&self->opener);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(gms_window_parent_class)->dispose(object);
}

static void gms_window_class_init(GmsWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_window_dispose;
    widget_class->map = gms_window_map;
    GTK_WINDOW_CLASS(class)->close_request = gms_window_close_request;

    g_type_ensure(GMS_TYPE_TOAST);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/window.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, title);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, record_again);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, history);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, tools);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, toast);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, overlay);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, GmsWindow, recent_menu);
    gtk_widget_class_bind_template_callback(widget_class, on_button);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void gms_window_init(GmsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->session = gms_session_new();
    self->tasks = gms_tasks_new(self->session);
    self->picker = g_object_new(GMS_TYPE_RANK_PICKER, "session", self->session, NULL);
    self->finder = g_object_new(GMS_TYPE_FINDER, "session", self->session, NULL);
    gtk_overlay_add_overlay(self->overlay, GTK_WIDGET(self->tasks));
    gtk_box_append(GTK_BOX(self->tools),
                   g_object_new(GMS_TYPE_CODE_SWITCH, "session", self->session, NULL));
    gtk_box_append(GTK_BOX(self->tools), GTK_WIDGET(self->picker));
    gtk_box_append(GTK_BOX(self->tools), GTK_WIDGET(self->finder));

    g_signal_connect_swapped(self->session, "notify::analysis", G_CALLBACK(on_analysis), self);
    g_signal_connect_swapped(self->session, "message", G_CALLBACK(on_message), self);
    g_signal_connect_swapped(self->session, "request", G_CALLBACK(on_request), self);
    g_signal_connect_swapped(self->tasks, "notify::busy", G_CALLBACK(update_page), self);
    g_signal_connect_object(gms_settings_get(), "changed::recent-profiles",
                            G_CALLBACK(list_recents), self, G_CONNECT_SWAPPED);
    gms_actions_install(self);
    list_recents(self);
    restore_size(self);
}
