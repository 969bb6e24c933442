#include "gui/tables/reading.h"

#include "app/tables/engine/table-cell.h"
#include "app/tables/engine/table-output.h"

static GtkColumnView *view_of(gpointer table)
{
    return gms_gui_find_type(table, GTK_TYPE_COLUMN_VIEW);
}

void wait_for_rows(gpointer table)
{
    gms_gui_wait_until(!gms_session_is_busy(gms_view_get_session(table)) &&
                       !gms_gui_is_busy(table));

    GmsTableModel *model = GMS_TABLE_MODEL(gtk_column_view_get_model(view_of(table)));
    gms_gui_wait_until(count_rows(table) == gms_table_model_get_order(model)->count);
    gms_gui_settle(table);
}

GmsTable *show_table(const GmsTableKind *kind, GmsSession *session)
{
    GmsTable *table = gms_gui_show_view(gms_table_new(kind, session), 740, 210);

    wait_for_rows(table);
    return table;
}

static GtkColumnViewColumn *find_column(gpointer table, const char *title, guint *index)
{
    GListModel *columns = gtk_column_view_get_columns(view_of(table));

    for (*index = 0; *index < g_list_model_get_n_items(columns); ++*index) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, *index);

        if (g_str_equal(gtk_column_view_column_get_title(column), title))
            return column;
    }
    return NULL;
}

gboolean has_column(gpointer table, const char *title)
{
    guint index;

    return find_column(table, title, &index) != NULL;
}

GtkWidget *find_cell(gpointer table, guint position, const char *title)
{
    GtkWidget *list = gms_gui_find_type(table, GTK_TYPE_LIST_VIEW);
    guint index;

    g_assert_nonnull(find_column(table, title, &index));
    for (GtkWidget *row = gtk_widget_get_first_child(list); row;
         row = gtk_widget_get_next_sibling(row)) {
        GtkWidget *cell = gtk_widget_get_first_child(row);

        for (guint i = 0; i < index; i++)
            cell = gtk_widget_get_next_sibling(cell);
        cell = gms_gui_find_type(cell, GMS_TYPE_TABLE_CELL);
        if (gms_table_cell_get_position(GMS_TABLE_CELL(cell)) == position)
            return cell;
    }
    return NULL;
}

const char *cell_text(gpointer table, guint position, const char *title)
{
    GtkWidget *cell = find_cell(table, position, title);

    g_assert_nonnull(cell);
    return gtk_inscription_get_text(gms_gui_find_type(cell, GTK_TYPE_INSCRIPTION));
}

guint count_rows(gpointer table)
{
    return g_list_model_get_n_items(G_LIST_MODEL(gtk_column_view_get_model(view_of(table))));
}

guint find_row(gpointer table, const char *title, const char *text)
{
    for (guint position = 0; position < count_rows(table); position++)
        if (g_str_equal(cell_text(table, position, title), text))
            return position;
    g_error("No row has %s under %s", text, title);
}

gboolean scrolls_sideways(gpointer table)
{
    GtkAdjustment *sideways = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(view_of(table)));

    return gtk_adjustment_get_upper(sideways) > gtk_adjustment_get_page_size(sideways);
}

guint selected_row(gpointer table)
{
    return gms_table_model_get_selected(GMS_TABLE_MODEL(gtk_column_view_get_model(view_of(table))));
}

void click_row(gpointer table, guint position)
{
    g_assert_true(gtk_widget_activate_action(gms_gui_find_type(table, GTK_TYPE_LIST_VIEW),
                                             "list.select-item", "(ubb)", position, FALSE, FALSE));
}

void activate_row(gpointer table, guint position)
{
    g_assert_true(gtk_widget_activate_action(gms_gui_find_type(table, GTK_TYPE_LIST_VIEW),
                                             "list.activate-item", "u", position));
}

void sort_by(gpointer table, const char *title, gboolean reversed)
{
    guint index;

    gtk_column_view_sort_by_column(view_of(table), find_column(table, title, &index),
                                   reversed ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
    wait_for_rows(table);
}

void search(gpointer table, const char *text)
{
    g_object_set(table, "search", text, NULL);
    wait_for_rows(table);
}

void act(gpointer table, const char *action)
{
    g_assert_true(gtk_widget_activate_action(table, action, NULL));
    wait_for_rows(table);
}

static void keep_message(char **kept, const char *message)
{
    *kept = g_strdup(message);
}

char *export_to(GmsTable *table, const char *path)
{
    GmsSession *session = gms_view_get_session(GMS_VIEW(table));
    char *message = NULL;
    gulong handler =
        g_signal_connect_swapped(session, "message", G_CALLBACK(keep_message), &message);

    gms_table_export(table, path);
    gms_gui_wait_until(message);
    g_signal_handler_disconnect(session, handler);
    return message;
}
