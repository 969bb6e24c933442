#include "app/widgets/row-names.h"

#include "app/widgets/column-view.h"
#include "app/widgets/widgets.h"

static void append_text(GString *name, const char *text)
{
    if (text && *text)
        g_string_append_printf(name, "%s%s", name->len > 0 ? ", " : "", text);
}

/* Those of the visible labels at and below top, in their order. */
static void append_texts(GString *name, GtkWidget *top)
{
    for (GtkWidget *at = top; at;) {
        gboolean visible = gtk_widget_get_visible(at);

        if (visible && GTK_IS_LABEL(at))
            append_text(name, gtk_label_get_text(GTK_LABEL(at)));
        else if (visible && GTK_IS_INSCRIPTION(at))
            append_text(name, gtk_inscription_get_text(GTK_INSCRIPTION(at)));

        GtkWidget *next = visible ? gtk_widget_get_first_child(at) : NULL;
        for (; !next && at != top; at = gtk_widget_get_parent(at))
            next = gtk_widget_get_next_sibling(at);
        at = next;
    }
}

/* The cells of the columns whose titles have a style class of column-view.h, with those titles. */
static void append_cells(GString *name, GtkWidget *view, GtkWidget *row, const char *class)
{
    GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_first_child(view));
    GtkWidget *cell = gtk_widget_get_first_child(row);

    for (; title && cell;
         title = gtk_widget_get_next_sibling(title), cell = gtk_widget_get_next_sibling(cell)) {
        if (gtk_widget_has_css_class(title, class)) {
            append_texts(name, title);
            append_texts(name, cell);
        }
    }
}

static GtkWidget *list_of(gpointer view)
{
    return GTK_IS_COLUMN_VIEW(view) ? gms_column_view_get_list(view) : view;
}

void gms_list_rename_focused_row(gpointer view)
{
    GtkWidget *row = gtk_widget_get_focus_child(list_of(view));
    g_autoptr(GString) name = g_string_new(NULL);

    if (!row)
        return;
    if (GTK_IS_COLUMN_VIEW(view)) {
        append_cells(name, view, row, "text");
        append_cells(name, view, row, "number");
    } else {
        append_texts(name, row);
    }
    gms_widget_set_label(row, name->str);
}

static void watch_focus(GtkWidget *view)
{
    g_signal_connect_swapped(gtk_widget_get_root(view), "notify::focus-widget",
                             G_CALLBACK(gms_list_rename_focused_row), view);
}

static void stop_watching_focus(GtkWidget *view)
{
    g_signal_handlers_disconnect_by_func(gtk_widget_get_root(view), gms_list_rename_focused_row,
                                         view);
}

void gms_list_name_rows(gpointer view, const char *name)
{
    gms_widget_set_label(view, name);
    gms_widget_set_label(list_of(view), name);
    g_signal_connect(view, "map", G_CALLBACK(watch_focus), NULL);
    g_signal_connect(view, "unmap", G_CALLBACK(stop_watching_focus), NULL);
}
