#include "app/source/find-bar.h"

#include <glib/gi18n.h>

#include "base/text.h"

struct _GmsFindBar {
    AdwBin parent_instance;

    GtkEditable *entry;
    GtkLabel *count;
    GtkTextView *view;
    GtkSourceSearchSettings *settings;
    GtkSourceSearchContext *search; /* in the view's buffer, while the bar is open */
};

G_DEFINE_FINAL_TYPE(GmsFindBar, gms_find_bar, ADW_TYPE_BIN)

static void update_count(GmsFindBar *self)
{
    int count = self->search ? gtk_source_search_context_get_occurrences_count(self->search) : -1;
    gboolean is_known = count >= 0 && *gtk_editable_get_text(self->entry);
    g_autofree char *text = NULL;
    GtkTextIter start, end;

    gtk_text_buffer_get_selection_bounds(gtk_text_view_get_buffer(self->view), &start, &end);
    int position =
        is_known ? gtk_source_search_context_get_occurrence_position(self->search, &start, &end)
                 : 0;
    if (position > 0)
        /* Translators: the number of the current match, and of all matches. */
        text = g_strdup_printf(_("%s of %s"), gms_format_count(position).text,
                               gms_format_count(count).text);
    else if (is_known)
        text = g_strdup_printf(ngettext("%s match", "%s matches", count),
                               gms_format_count(count).text);
    gtk_label_set_text(self->count, text ? text : "");
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "find.next", count != 0);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "find.previous", count != 0);
}

static void search_buffer(GmsFindBar *self)
{
    g_clear_object(&self->search);
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    self->search = gtk_source_search_context_new(
        GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(self->view)), self->settings);
    g_signal_connect_object(self->search, "notify::occurrences-count", G_CALLBACK(update_count),
                            self, G_CONNECT_SWAPPED);
}

/* With direction 0, the current match stays if it still matches. */
static void go_to_match(GmsFindBar *self, int direction)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    GtkTextIter start, end, from;

    gtk_text_buffer_get_selection_bounds(buffer, &start, &end);
    from = direction > 0 ? end : start;
    if (self->search && (direction < 0 ? gtk_source_search_context_backward
                                       : gtk_source_search_context_forward)(self->search, &from,
                                                                            &start, &end, NULL)) {
        gtk_text_buffer_select_range(buffer, &start, &end);
        gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), 0.2, FALSE, 0,
                                     0);
    }
    update_count(self);
}

static void on_search_changed(GmsFindBar *self)
{
    gtk_source_search_settings_set_search_text(self->settings, gtk_editable_get_text(self->entry));
    go_to_match(self, 0);
}

static void on_next(GmsFindBar *self)
{
    go_to_match(self, 1);
}

static void on_previous(GmsFindBar *self)
{
    go_to_match(self, -1);
}

static void on_close(GmsFindBar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    search_buffer(self);
}

static void activate(GtkWidget *widget, const char *action, GVariant *parameter)
{
    if (g_str_equal(action, "find.close"))
        on_close(GMS_FIND_BAR(widget));
    else
        go_to_match(GMS_FIND_BAR(widget), g_str_equal(action, "find.next") ? 1 : -1);
}

void gms_find_bar_open(GmsFindBar *self)
{
    GtkTextIter start, end;

    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    search_buffer(self);
    if (gtk_text_buffer_get_selection_bounds(gtk_text_view_get_buffer(self->view), &start, &end) &&
        gtk_text_iter_get_line(&start) == gtk_text_iter_get_line(&end)) {
        g_autofree char *selected = gtk_text_iter_get_text(&start, &end);
        gtk_editable_set_text(self->entry, selected);
    }
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_select_region(self->entry, 0, -1);
}

void gms_find_bar_follow(GmsFindBar *self, GmsCodeView *view)
{
    self->view = GTK_TEXT_VIEW(view);
    g_signal_connect_object(view, "page-shown", G_CALLBACK(search_buffer), self, G_CONNECT_SWAPPED);
}

static void gms_find_bar_dispose(GObject *object)
{
    GmsFindBar *self = GMS_FIND_BAR(object);

    g_clear_object(&self->search);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(gms_find_bar_parent_class)->dispose(object);
}

static void gms_find_bar_class_init(GmsFindBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_find_bar_dispose;
    gtk_widget_class_set_css_name(widget_class, "findbar");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_SEARCH);
    gtk_widget_class_install_action(widget_class, "find.next", NULL, activate);
    gtk_widget_class_install_action(widget_class, "find.previous", NULL, activate);
    gtk_widget_class_install_action(widget_class, "find.close", NULL, activate);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK,
                                        "find.previous", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/find-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsFindBar, entry);
    gtk_widget_class_bind_template_child(widget_class, GmsFindBar, count);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_next);
    gtk_widget_class_bind_template_callback(widget_class, on_previous);
    gtk_widget_class_bind_template_callback(widget_class, on_close);
}

static void gms_find_bar_init(GmsFindBar *self)
{
    self->settings = g_object_new(GTK_SOURCE_TYPE_SEARCH_SETTINGS, "wrap-around", TRUE, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
}
