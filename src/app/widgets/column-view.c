#include "app/widgets/column-view.h"

void gms_column_view_dress_last_title(GtkColumnView *view, gboolean of_numbers)
{
    GtkWidget *title = gtk_widget_get_last_child(gtk_widget_get_first_child(GTK_WIDGET(view)));

    gtk_widget_add_css_class(title, of_numbers ? "number" : "text");
    /* This also puts the sort arrow before the title. */
    if (of_numbers)
        gtk_widget_set_direction(gtk_widget_get_first_child(title), GTK_TEXT_DIR_RTL);
}

void gms_column_view_set_title_tooltip(GtkColumnView *view, guint position, const char *tooltip)
{
    GtkWidget *title = gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(view)));

    for (; position > 0; position--)
        title = gtk_widget_get_next_sibling(title);
    gtk_widget_set_tooltip_text(title, tooltip);
}

GtkWidget *gms_column_view_get_list(GtkColumnView *view)
{
    GtkWidget *list = gtk_widget_get_first_child(GTK_WIDGET(view));

    while (!GTK_IS_LIST_VIEW(list))
        list = gtk_widget_get_next_sibling(list);
    return list;
}
