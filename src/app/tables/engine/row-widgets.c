#include "app/tables/engine/row-widgets.h"

#include "app/tables/engine/table-cell.h"
#include "app/widgets/column-view.h"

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

static void reveal(GtkColumnView *view, guint position, gboolean take_focus)
{
    GtkWidget *list = gms_column_view_get_list(view);

    gtk_widget_activate_action(list, "list.scroll-to-item", "u", position);
    gtk_widget_activate_action(list, "list.select-item", "(ubb)", position, FALSE, FALSE);

    GtkWidget *row = gms_column_view_find_row(view, position);
    if (row && (take_focus || gtk_widget_get_state_flags(list) & GTK_STATE_FLAG_FOCUS_WITHIN))
        gtk_widget_grab_focus(row);
}

static gboolean reveal_when_laid_out(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    GmsReveal *self = data;
    GtkSelectionModel *model = gtk_column_view_get_model(GTK_COLUMN_VIEW(widget));
    guint32 position = gms_table_model_get_selected(GMS_TABLE_MODEL(model));

    if (position != GMS_NONE && position >= g_list_model_get_n_items(G_LIST_MODEL(model)))
        self->frames_to_wait = 2;
    if (self->frames_to_wait-- > 0)
        return G_SOURCE_CONTINUE;
    if (position != GMS_NONE && self->rows_below > 0) {
        guint last = g_list_model_get_n_items(G_LIST_MODEL(model)) - 1;

        gtk_widget_activate_action(gms_column_view_get_list(GTK_COLUMN_VIEW(widget)),
                                   "list.scroll-to-item", "u",
                                   MIN(position + self->rows_below, last));
        self->rows_below = self->frames_to_wait = 0;
        return G_SOURCE_CONTINUE;
    }

    gboolean take_focus = self->takes_focus && gtk_widget_get_mapped(widget);
    if (position != GMS_NONE)
        reveal(GTK_COLUMN_VIEW(widget), position, take_focus);
    else if (take_focus && !gtk_widget_get_focus_child(widget))
        gtk_widget_child_focus(gms_column_view_get_list(GTK_COLUMN_VIEW(widget)),
                               GTK_DIR_TAB_FORWARD);
    *self = (GmsReveal){0};
    return G_SOURCE_REMOVE;
}

/* A list can scroll to a row only once it has been laid out with that row in it. */
void gms_column_view_reveal_selected(GtkColumnView *view, GmsReveal *pending, gboolean take_focus)
{
    pending->frames_to_wait = 1;
    pending->takes_focus |= take_focus;
    if (!pending->tick)
        pending->tick =
            gtk_widget_add_tick_callback(GTK_WIDGET(view), reveal_when_laid_out, pending, NULL);
}

void gms_column_view_prepare_to_shrink(GtkColumnView *view, guint count)
{
    GtkWidget *list = gms_column_view_get_list(view);
    guint last = position_of_row(gtk_widget_get_last_child(list));

    if (last != GMS_NONE && last >= count)
        gtk_widget_activate_action(list, "list.scroll-to-item", "u", 0);
}
