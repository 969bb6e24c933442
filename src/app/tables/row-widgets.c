#include "app/tables/row-widgets.h"

#include "app/tables/table-cell.h"

GtkWidget *gms_column_view_get_list(GtkColumnView *view)
{
    GtkWidget *list = gtk_widget_get_first_child(GTK_WIDGET(view));

    while (!GTK_IS_LIST_VIEW(list))
        list = gtk_widget_get_next_sibling(list);
    return list;
}

static guint position_of_row(GtkWidget *row)
{
    GtkWidget *cell = row;

    while (cell && !GMS_IS_TABLE_CELL(cell))
        cell = gtk_widget_get_first_child(cell);
    return cell ? gms_table_cell_get_position(GMS_TABLE_CELL(cell)) : GMS_NONE;
}

GtkWidget *gms_column_view_find_row(GtkColumnView *view, guint position)
{
    GtkWidget *row = gtk_widget_get_first_child(gms_column_view_get_list(view));

    while (row && (position == GMS_NONE || position_of_row(row) != position))
        row = gtk_widget_get_next_sibling(row);
    return row;
}

guint gms_column_view_position_of(GtkColumnView *view, GtkWidget *widget)
{
    GtkWidget *list = gms_column_view_get_list(view);

    while (widget && gtk_widget_get_parent(widget) != list)
        widget = gtk_widget_get_parent(widget);
    return position_of_row(widget);
}

void gms_column_view_reveal(GtkColumnView *view, guint position, gboolean take_focus)
{
    GtkWidget *list = gms_column_view_get_list(view);

    gtk_widget_activate_action(list, "list.scroll-to-item", "u", position);
    gtk_widget_activate_action(list, "list.select-item", "(ubb)", position, FALSE, FALSE);

    GtkWidget *row = gms_column_view_find_row(view, position);
    if (row && (take_focus || gtk_widget_get_state_flags(list) & GTK_STATE_FLAG_FOCUS_WITHIN))
        gtk_widget_grab_focus(row);
}

void gms_column_view_prepare_to_shrink(GtkColumnView *view, guint count)
{
    GtkWidget *list = gms_column_view_get_list(view);
    guint last = position_of_row(gtk_widget_get_last_child(list));

    if (last != GMS_NONE && last >= count)
        gtk_widget_activate_action(list, "list.scroll-to-item", "u", 0);
}
