#include "app/source/code-pane.h"

#include <glib/gi18n.h>

#include "app/source/code-menus.h"
#include "app/source/editor.h"
#include "app/source/hot-marks.h"

typedef struct {
    GtkStack *stack;
    GtkOverlay *overlay;
    GmsCodeView *code;
    AdwStatusPage *status;
    GtkWidget *notices, *header;
    GtkMenuButton *title_button;
    GtkLabel *title;
    GtkPopoverMenu *popover;

    GSimpleActionGroup *actions;
    GmsPageKey key;
    gboolean has_key; /* key's page is shown or on its way, for the current analysis */
    gboolean ready;   /* it is shown */
    gboolean picking; /* the selection is being set from here */
    GCancellable *loading;
} GmsCodePanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GmsCodePane, gms_code_pane, GMS_TYPE_VIEW)

enum { PROP_BUSY = 1 };

static GmsSession *session_of(GmsCodePane *self)
{
    return gms_view_get_session(GMS_VIEW(self));
}

const GmsPage *gms_code_pane_get_page(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    return priv->ready ? gms_code_view_get_page(priv->code) : NULL;
}

static const GmsNote *get_current_note(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsPage *page = gms_code_pane_get_page(self);

    return page ? gms_page_find_note(page, gms_code_view_get_row(priv->code)) : NULL;
}

static void enable(GmsCodePanePrivate *priv, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(priv->actions), name)), enabled);
}

static void start_afresh(GmsCodePanePrivate *priv, const GmsPage *page)
{
    gboolean has_hot_rows = page && gms_page_step(page, GMS_NONE, 1) != GMS_NONE;

    for (GtkWidget *notice; (notice = gtk_widget_get_first_child(priv->notices));)
        gtk_box_remove(GTK_BOX(priv->notices), notice);
    enable(priv, "next-hot", has_hot_rows);
    enable(priv, "previous-hot", has_hot_rows);
    enable(priv, "open-in-editor", page != NULL);
    gtk_stack_set_visible_child(priv->stack,
                                page ? GTK_WIDGET(priv->overlay) : GTK_WIDGET(priv->status));
}

static void reveal_selection(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsPage *page = gms_code_pane_get_page(self);

    if (page)
        gms_code_view_set_row(priv->code,
                              GMS_CODE_PANE_GET_CLASS(self)->find_row(
                                  self, page, gms_session_get_selection(session_of(self))));
}

static void on_page_shown(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsPage *page = gms_code_view_get_page(priv->code);

    priv->ready = TRUE;
    start_afresh(priv, page);
    GMS_CODE_PANE_GET_CLASS(self)->page_shown(self, page);
    /* A hidden pane may be behind the session, and catches up when it is shown. */
    if (page->analysis == gms_session_get_analysis(session_of(self)))
        reveal_selection(self);
    g_object_notify(G_OBJECT(self), "busy");
}

typedef struct {
    GmsPage *(*make_page)(GmsAnalysis *analysis, const char *const *maps, const GmsPageKey *key);
    GmsAnalysis *analysis;
    GStrv maps;
    GmsPageKey key;
} Loading;

static void free_loading(gpointer data)
{
    Loading *loading = data;

    gms_analysis_unref(loading->analysis);
    g_strfreev(loading->maps);
    g_free(loading);
}

static void run_loading(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    Loading *loading = data;

    if (!g_task_return_error_if_cancelled(task))
        g_task_return_pointer(task,
                              loading->make_page(loading->analysis,
                                                 (const char *const *)loading->maps, &loading->key),
                              (GDestroyNotify)gms_page_free);
}

static void on_loaded(GObject *source, GAsyncResult *result, gpointer self)
{
    GmsPage *page = g_task_propagate_pointer(G_TASK(result), NULL);

    /* Without a page it was cancelled, and then the pane may be gone. */
    if (page) {
        GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
        gms_code_view_show_page(priv->code, page);
    }
}

static void drop_page(GmsCodePanePrivate *priv)
{
    g_cancellable_cancel(priv->loading);
    g_clear_object(&priv->loading);
    gms_code_view_cancel(priv->code);
    priv->has_key = priv->ready = FALSE;
}

void gms_code_pane_show(GmsCodePane *self, GmsPageKey key)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    if (priv->has_key && key.file == priv->key.file && key.before == priv->key.before &&
        key.function == priv->key.function) {
        reveal_selection(self);
        return;
    }
    drop_page(priv);
    priv->key = key;
    priv->has_key = TRUE;
    priv->loading = g_cancellable_new();

    Loading loading = {GMS_CODE_PANE_GET_CLASS(self)->make_page,
                       gms_analysis_ref(gms_view_get_analysis(GMS_VIEW(self))),
                       g_settings_get_strv(gms_settings_get(), "source-maps"), key};
    g_autoptr(GTask) task = g_task_new(NULL, priv->loading, on_loaded, self);
    g_task_set_task_data(task, g_memdup2(&loading, sizeof loading), free_loading);
    g_task_run_in_thread(task, run_loading);
    g_object_notify(G_OBJECT(self), "busy");
}

void gms_code_pane_show_status(GmsCodePane *self, const char *title, const char *description)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    g_autofree char *markup = g_markup_escape_text(description, -1);

    drop_page(priv);
    start_afresh(priv, NULL);
    gms_code_pane_set_title(self, NULL, NULL);
    adw_status_page_set_title(priv->status, title);
    adw_status_page_set_description(priv->status, markup);
    g_object_notify(G_OBJECT(self), "busy");
}

static void gms_code_pane_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    drop_page(gms_code_pane_get_instance_private(GMS_CODE_PANE(view)));
}

static void gms_code_pane_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsCodePane *self = GMS_CODE_PANE(view);
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    if (!priv->picking)
        GMS_CODE_PANE_GET_CLASS(self)->choose_page(self, selection);
}

void gms_code_pane_refresh(GmsCodePane *self)
{
    gms_view_catch_up(GMS_VIEW(self));
    if (!gms_view_get_analysis(GMS_VIEW(self)))
        return;
    drop_page(gms_code_pane_get_instance_private(self));
    gms_code_pane_selection_changed(GMS_VIEW(self), gms_session_get_selection(session_of(self)));
}

static void gms_code_pane_style_changed(GmsView *view)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(GMS_CODE_PANE(view));

    gms_code_view_update_style(priv->code);
    gtk_widget_queue_draw(gtk_widget_get_last_child(GTK_WIDGET(priv->overlay)));
}

/* Rows of which nothing is known leave the selection alone, so that reading does not change it. */
static void on_row_picked(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsNote *note = get_current_note(self);

    if (!note || !note->place.file || gms_page_is_baseline(gms_code_pane_get_page(self)))
        return;
    priv->picking = TRUE;
    gms_session_select_line(session_of(self), note->place, note->function);
    priv->picking = FALSE;
}

static void follow(GmsCodePane *self, guint index)
{
    const GmsNote *note = get_current_note(self);

    if (!note || !note->leads || index >= note->leads->len)
        return;

    GmsLead lead = g_array_index(note->leads, GmsLead, index);
    if (lead.inlined)
        gms_session_select_line(session_of(self), lead.place, lead.function);
    else
        gms_session_select_function(session_of(self), lead.function);
}

/* point is in the code view; NULL stands for the current row. */
static void show_menu(GmsCodePane *self, gboolean only_leads, const graphene_point_t *point)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    GtkTextView *view = GTK_TEXT_VIEW(priv->code);
    g_autoptr(GMenuModel) menu =
        gms_row_menu_new(gms_code_view_get_page(priv->code), get_current_note(self), only_leads);
    GdkRectangle area;
    graphene_point_t origin;

    gtk_text_view_get_cursor_locations(view, NULL, &area, NULL);
    gtk_text_view_buffer_to_window_coords(view, GTK_TEXT_WINDOW_WIDGET, area.x, area.y, &area.x,
                                          &area.y);
    if (point)
        area = (GdkRectangle){point->x, point->y, 1, 1};
    if (!gtk_widget_compute_point(GTK_WIDGET(view), GTK_WIDGET(self),
                                  &GRAPHENE_POINT_INIT(area.x, area.y), &origin))
        return;
    gtk_popover_menu_set_menu_model(priv->popover, menu);
    gtk_popover_set_pointing_to(GTK_POPOVER(priv->popover),
                                &(GdkRectangle){origin.x, origin.y, 1, area.height});
    gtk_popover_popup(GTK_POPOVER(priv->popover));
}

static void on_follow_asked(GmsCodePane *self)
{
    const GmsNote *note = get_current_note(self);

    if (note && note->leads && note->leads->len > 1)
        show_menu(self, TRUE, NULL);
    else
        follow(self, 0);
}

static void on_context_click(GmsCodePane *self, int presses, double x, double y,
                             GtkGesture *gesture)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    guint32 row = gms_code_view_row_at(priv->code, y);

    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    if (row != GMS_NONE &&
        !gtk_text_buffer_get_has_selection(gtk_text_view_get_buffer(GTK_TEXT_VIEW(priv->code))))
        gms_code_view_pick_row(priv->code, row);
    show_menu(self, FALSE, &GRAPHENE_POINT_INIT(x, y));
}

static gboolean on_key_pressed(GmsCodePane *self, guint key, guint code, GdkModifierType state)
{
    if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        on_follow_asked(self);
    else if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK))
        show_menu(self, FALSE, NULL);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

void gms_code_pane_step(GmsCodePane *self, int direction)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsPage *page = gms_code_pane_get_page(self);
    guint32 row =
        page ? gms_page_step(page, gms_code_view_get_row(priv->code), direction) : GMS_NONE;

    if (row != GMS_NONE)
        gms_code_view_pick_row(priv->code, row);
}

static void on_next_hot(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gms_code_pane_step(self, 1);
}

static void on_previous_hot(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gms_code_pane_step(self, -1);
}

static void on_follow(GSimpleAction *action, GVariant *index, gpointer self)
{
    follow(self, g_variant_get_uint32(index));
}

static void on_go(GSimpleAction *action, GVariant *target, gpointer self)
{
    gms_files_menu_go(session_of(self), target);
}

static void on_copy(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(priv->code));
    GtkTextIter start, end;

    if (!gtk_text_buffer_get_selection_bounds(buffer, &start, &end)) {
        gtk_text_iter_set_line_offset(&start, 0);
        gtk_text_buffer_get_iter_at_line_offset(buffer, &end, gtk_text_iter_get_line(&start),
                                                G_MAXINT);
    }
    g_autofree char *text = gtk_text_iter_get_text(&start, &end);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(self), text);
}

static void on_open_in_editor(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsPage *page = gms_code_pane_get_page(self);
    const GmsNote *note = get_current_note(self);
    guint32 row = gms_code_view_get_row(priv->code);

    if (page)
        gms_editor_open(session_of(self), page->tally->profile,
                        note ? note->place : (GmsPlace){page->file, row == GMS_NONE ? 1 : row + 1});
}

static void make_files_menu(GtkMenuButton *button, gpointer self)
{
    g_autoptr(GMenuModel) menu = gms_files_menu_new(session_of(self));

    gtk_menu_button_set_menu_model(button, menu);
}

void gms_code_pane_set_title(GmsCodePane *self, const char *title, const char *tooltip)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gtk_label_set_text(priv->title, title ? title : "");
    gtk_widget_set_tooltip_text(GTK_WIDGET(priv->title_button), tooltip);
    gtk_widget_set_visible(GTK_WIDGET(priv->title_button), title != NULL);
    if (title)
        gtk_accessible_update_property(GTK_ACCESSIBLE(priv->code), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       title, -1);
}

void gms_code_pane_add_notice(GmsCodePane *self, const char *icon, const char *text,
                              const char *tooltip, GtkWidget *control)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    GtkWidget *notice = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);

    gtk_widget_add_css_class(notice, "code-notice");
    gtk_widget_set_tooltip_text(notice, tooltip);
    gtk_box_append(GTK_BOX(notice), gtk_image_new_from_icon_name(icon));
    gtk_box_append(GTK_BOX(notice),
                   g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "hexpand", TRUE, NULL));
    if (control) {
        gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
        gtk_box_append(GTK_BOX(notice), control);
    }
    gtk_box_append(GTK_BOX(priv->notices), notice);
}

GtkWidget *gms_code_pane_get_header(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    return priv->header;
}

static void gms_code_pane_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(GMS_CODE_PANE(object));

    g_value_set_boolean(value, priv->has_key && !priv->ready);
}

static void gms_code_pane_dispose(GObject *object)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(GMS_CODE_PANE(object));

    if (priv->actions) {
        drop_page(priv);
        /* The header may outlive the pane. */
        gtk_widget_insert_action_group(priv->header, "code", NULL);
        gtk_menu_button_set_create_popup_func(priv->title_button, NULL, NULL, NULL);
        gtk_widget_unparent(GTK_WIDGET(priv->popover));
        g_clear_object(&priv->actions);
    }
    G_OBJECT_CLASS(gms_code_pane_parent_class)->dispose(object);
}

static void gms_code_pane_class_init(GmsCodePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GmsViewClass *view_class = GMS_VIEW_CLASS(class);

    G_OBJECT_CLASS(class)->get_property = gms_code_pane_get_property;
    G_OBJECT_CLASS(class)->dispose = gms_code_pane_dispose;
    view_class->analysis_changed = gms_code_pane_analysis_changed;
    view_class->selection_changed = gms_code_pane_selection_changed;
    view_class->style_changed = gms_code_pane_style_changed;

    g_object_class_install_property(
        G_OBJECT_CLASS(class), PROP_BUSY,
        g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

    g_type_ensure(GMS_TYPE_CODE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/code-pane.ui");
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, stack);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, overlay);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, code);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, status);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, notices);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, header);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, title_button);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, title);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, popover);
    gtk_widget_class_bind_template_callback(widget_class, on_page_shown);
    gtk_widget_class_bind_template_callback(widget_class, on_row_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_follow_asked);
    gtk_widget_class_bind_template_callback(widget_class, on_context_click);
    gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
}

static void gms_code_pane_init(GmsCodePane *self)
{
    static const GActionEntry entries[] = {
        {.name = "next-hot", .activate = on_next_hot},
        {.name = "previous-hot", .activate = on_previous_hot},
        {.name = "follow", .activate = on_follow, .parameter_type = "u"},
        {.name = "go", .activate = on_go, .parameter_type = GMS_FILES_MENU_TARGET},
        {.name = "copy", .activate = on_copy},
        {.name = "open-in-editor", .activate = on_open_in_editor},
    };
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_parent(GTK_WIDGET(priv->popover), GTK_WIDGET(self));
    gtk_overlay_add_overlay(priv->overlay, gms_hot_marks_new(priv->code));
    gtk_menu_button_set_create_popup_func(priv->title_button, make_files_menu, self, NULL);

    priv->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(priv->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "code", G_ACTION_GROUP(priv->actions));
    gtk_widget_insert_action_group(priv->header, "code", G_ACTION_GROUP(priv->actions));
    g_signal_connect_object(gms_settings_get(), "changed::source-maps",
                            G_CALLBACK(gms_code_pane_refresh), self, G_CONNECT_SWAPPED);
    start_afresh(priv, NULL);
}
