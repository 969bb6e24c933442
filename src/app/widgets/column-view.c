#include "app/widgets/column-view.h"

void gms_column_view_dress_last_title(GtkColumnView *view, gboolean of_numbers, const char *tooltip)
{
    GtkWidget *title = gtk_widget_get_last_child(gtk_widget_get_first_child(GTK_WIDGET(view)));

    gtk_widget_add_css_class(title, of_numbers ? "number" : "text");
    gtk_widget_set_tooltip_text(title, tooltip);
    /* This also puts the sort arrow before the title. */
    if (of_numbers)
        gtk_widget_set_direction(gtk_widget_get_first_child(title), GTK_TEXT_DIR_RTL);
}

GtkWidget *gms_column_view_get_list(GtkColumnView *view)
{
    GtkWidget *list = gtk_widget_get_first_child(GTK_WIDGET(view));

    while (!GTK_IS_LIST_VIEW(list))
        list = gtk_widget_get_next_sibling(list);
    return list;
}
