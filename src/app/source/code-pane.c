#include "app/source/code-pane.h"

#include "app/source/before-view.h"
#include "app/source/code-actions.h"
#include "app/source/code-menus.h"
#include "app/source/find-bar.h"
#include "app/source/hot-marks.h"

typedef struct {
    GtkStack *stack;
    GtkOverlay *overlay;
    GmsCodeView *code, *before;
    GmsFindBar *find_bar;
    AdwStatusPage *status;
    GtkWidget *notices, *header, *marks, *sides, *before_holder;
    GtkMenuButton *title_button;
    GtkLabel *title;

    GActionMap *actions;
    GmsPageKey key;
    gboolean has_key; /* key's page is shown or on its way, for the current analysis */
    gboolean ready;   /* it is shown */
    gboolean picking; /* the selection is being set from here */
} GmsCodePanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GmsCodePane, gms_code_pane, GMS_TYPE_VIEW)

const GmsCodePage *gms_code_pane_get_page(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    return priv->ready ? gms_code_view_get_page(priv->code) : NULL;
}

GmsCodeView *gms_code_pane_get_code(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    return priv->code;
}

const GmsNote *gms_code_pane_get_note(GmsCodePane *self)
{
    const GmsCodePage *page = gms_code_pane_get_page(self);

    return page ? gms_page_find_note(page, gms_code_view_get_row(gms_code_pane_get_code(self)))
                : NULL;
}

/* Shows the status if page is NULL. */
static void turn_to(GmsCodePanePrivate *priv, const GmsCodePage *page)
{
    gms_code_actions_update(priv->actions, page);
    gtk_widget_set_visible(priv->notices, page != NULL);
    gtk_widget_set_sensitive(GTK_WIDGET(priv->find_bar), page != NULL);
    gtk_stack_set_visible_child(priv->stack, page ? priv->sides : GTK_WIDGET(priv->status));
}

static void reveal_selection(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsCodePage *page = gms_code_pane_get_page(self);

    if (page)
        gms_code_view_set_row(
            priv->code, GMS_CODE_PANE_GET_CLASS(self)->find_row(
                            self, page, gms_session_get_selection(gms_view_get_session(self))));
}

static void on_page_shown(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsCodePage *page = gms_code_view_get_page(priv->code);

    priv->ready = TRUE;
    turn_to(priv, page);
    GMS_CODE_PANE_GET_CLASS(self)->page_shown(self, page);
    /* A hidden pane may be behind the session, and catches up when it is shown. */
    if (page->analysis == gms_session_get_analysis(gms_view_get_session(self)))
        reveal_selection(self);
}

typedef struct {
    GmsCodePage *(*make_page)(GmsAnalysis *analysis, const char *const *maps,
                              const GmsPageKey *key);
    GmsAnalysis *analysis;
    GStrv maps;
    GmsPageKey key;
    GmsCodePage *page; /* the result */
} Loading;

static void free_loading(gpointer data)
{
    Loading *loading = data;

    g_clear_pointer(&loading->page, gms_page_free);
    gms_analysis_unref(loading->analysis);
    g_strfreev(loading->maps);
    g_free(loading);
}

static void run_loading(gpointer data, GCancellable *cancellable)
{
    Loading *loading = data;

    loading->page =
        loading->make_page(loading->analysis, (const char *const *)loading->maps, &loading->key);
}

static void on_loaded(gpointer self, gpointer loading)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gms_code_view_show_page(priv->code, g_steal_pointer(&((Loading *)loading)->page));
}

static void drop_page(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gms_view_stop_work(self);
    gms_code_view_cancel(priv->code);
    priv->has_key = priv->ready = FALSE;
}

void gms_code_pane_show(GmsCodePane *self, GmsPageKey key)
{
    static const GmsWork work = {run_loading, on_loaded, free_loading};
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    if (priv->has_key && key.file == priv->key.file && key.side_by_side == priv->key.side_by_side &&
        key.function == priv->key.function) {
        reveal_selection(self);
        return;
    }
    drop_page(self);
    priv->key = key;
    priv->has_key = TRUE;

    Loading loading = {GMS_CODE_PANE_GET_CLASS(self)->make_page,
                       gms_analysis_ref(gms_view_get_analysis(self)),
                       g_settings_get_strv(gms_settings_get(), "source-maps"), key, NULL};
    gms_view_start_work(self, &work, g_memdup2(&loading, sizeof loading));
}

void gms_code_pane_show_status(GmsCodePane *self, const char *title, const char *description)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    g_autofree char *markup = g_markup_escape_text(description, -1);

    drop_page(self);
    turn_to(priv, NULL);
    gms_code_pane_set_title(self, NULL, NULL);
    adw_status_page_set_title(priv->status, title);
    adw_status_page_set_description(priv->status, markup);
}

void gms_code_pane_set_status_control(GmsCodePane *self, GtkWidget *control)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gtk_widget_set_halign(control, GTK_ALIGN_CENTER);
    adw_status_page_set_child(priv->status, control);
}

static void gms_code_pane_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    drop_page(GMS_CODE_PANE(view));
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
    if (!gms_view_get_analysis(self))
        return;
    drop_page(self);
    gms_code_pane_selection_changed(GMS_VIEW(self),
                                    gms_session_get_selection(gms_view_get_session(self)));
}

static void gms_code_pane_style_changed(GmsView *view)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(GMS_CODE_PANE(view));

    gms_code_view_update_style(priv->code);
    gms_code_view_update_style(priv->before);
    gtk_widget_queue_draw(priv->marks);
}

/* Rows of which nothing is known leave the selection alone, so that reading does not change it. */
static void on_row_picked(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsNote *note = gms_code_pane_get_note(self);

    if (!note || !note->place.file)
        return;
    priv->picking = TRUE;
    gms_session_select_line(gms_view_get_session(self), note->place, note->function);
    priv->picking = FALSE;
}

void gms_code_pane_step(GmsCodePane *self, int direction)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    const GmsCodePage *page = gms_code_pane_get_page(self);
    guint32 row =
        page ? gms_page_step(page, gms_code_view_get_row(priv->code), direction) : GMS_NONE;

    if (row != GMS_NONE)
        gms_code_view_pick_row(priv->code, row);
}

void gms_code_pane_find(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    if (gms_code_pane_get_page(self))
        gms_find_bar_open(priv->find_bar);
}

static void make_files_menu(GtkMenuButton *button, gpointer self)
{
    g_autoptr(GMenuModel) menu = gms_files_menu_new(gms_view_get_session(self));

    gtk_menu_button_set_menu_model(button, menu);
}

void gms_code_pane_set_title(GmsCodePane *self, const char *title, const char *tooltip)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gtk_label_set_text(priv->title, title ? title : "");
    gtk_widget_set_tooltip_text(GTK_WIDGET(priv->title_button), tooltip);
    gtk_widget_set_visible(GTK_WIDGET(priv->title_button), title != NULL);
    if (title)
        gms_widget_set_label(priv->code, title);
}

GmsCodeNotice *gms_code_pane_add_notice(GmsCodePane *self, const char *icon, GtkWidget *control)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);
    GmsCodeNotice *notice = gms_code_notice_new(icon, control);

    gtk_box_append(GTK_BOX(priv->notices), GTK_WIDGET(notice));
    return notice;
}

GtkWidget *gms_code_pane_get_header(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    return priv->header;
}

static void gms_code_pane_dispose(GObject *object)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(GMS_CODE_PANE(object));

    if (priv->actions) {
        gms_code_view_cancel(priv->code);
        gms_code_view_cancel(priv->before);
        /* The header may outlive the pane. */
        gtk_widget_insert_action_group(priv->header, "code", NULL);
        gtk_menu_button_set_create_popup_func(priv->title_button, NULL, NULL, NULL);
        g_clear_object(&priv->actions);
    }
    G_OBJECT_CLASS(gms_code_pane_parent_class)->dispose(object);
}

static void gms_code_pane_class_init(GmsCodePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GmsViewClass *view_class = GMS_VIEW_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_code_pane_dispose;
    view_class->analysis_changed = gms_code_pane_analysis_changed;
    view_class->selection_changed = gms_code_pane_selection_changed;
    view_class->style_changed = gms_code_pane_style_changed;

    g_type_ensure(GMS_TYPE_CODE_VIEW);
    g_type_ensure(GMS_TYPE_FIND_BAR);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/code-pane.ui");
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, stack);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, overlay);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, code);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, sides);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, before);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, before_holder);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, find_bar);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, status);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, notices);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, header);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, title_button);
    gtk_widget_class_bind_template_child_private(widget_class, GmsCodePane, title);
    gtk_widget_class_bind_template_callback(widget_class, on_page_shown);
    gtk_widget_class_bind_template_callback(widget_class, on_row_picked);
}

static void gms_code_pane_init(GmsCodePane *self)
{
    GmsCodePanePrivate *priv = gms_code_pane_get_instance_private(self);

    gtk_widget_init_template(GTK_WIDGET(self));
    gms_find_bar_follow(priv->find_bar, priv->code);
    gms_before_view_follow(priv->before, priv->before_holder, priv->code);
    priv->marks = gms_hot_marks_new(priv->code);
    gtk_overlay_add_overlay(priv->overlay, priv->marks);
    gtk_menu_button_set_create_popup_func(priv->title_button, make_files_menu, self, NULL);

    priv->actions = gms_code_actions_new(self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "code", G_ACTION_GROUP(priv->actions));
    gtk_widget_insert_action_group(priv->header, "code", G_ACTION_GROUP(priv->actions));
    g_signal_connect_object(gms_settings_get(), "changed::source-maps",
                            G_CALLBACK(gms_code_pane_refresh), self, G_CONNECT_SWAPPED);
    turn_to(priv, NULL);
}
