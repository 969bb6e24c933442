#include "app/ranks/number-table.h"

#include <math.h>

#include "app/widgets/column-view.h"
#include "app/widgets/row-names.h"
#include "base/ids.h"
#include "base/sort.h"
#include "base/text.h"

#define GMS_TYPE_NUMBER_ROW (gms_number_row_get_type())
G_DECLARE_FINAL_TYPE(GmsNumberRow, gms_number_row, GMS, NUMBER_ROW, GObject)

struct _GmsNumberRow {
    GObject parent_instance;

    char *name;
    guint32 index;
    double *values;
};

struct _GmsNumberTable {
    AdwBin parent_instance;

    GtkColumnView *view;
    GListStore *rows;
    GtkSingleSelection *selection;
    guint n_numbers;
    const char *unknown;
};

typedef struct {
    guint place; /* in a row's values */
    const char *tooltip, *unknown;
    GmsNumberFormat format;
    guint detail;
} Column;

G_DEFINE_FINAL_TYPE(GmsNumberRow, gms_number_row, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE(GmsNumberTable, gms_number_table, ADW_TYPE_BIN)

static void gms_number_row_finalize(GObject *object)
{
    g_free(GMS_NUMBER_ROW(object)->name);
    g_free(GMS_NUMBER_ROW(object)->values);
    G_OBJECT_CLASS(gms_number_row_parent_class)->finalize(object);
}

static void gms_number_row_class_init(GmsNumberRowClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_number_row_finalize;
}

static void gms_number_row_init(GmsNumberRow *self)
{
}

GObject *gms_number_row_new(const char *name, guint32 index, const double *values, guint count)
{
    GmsNumberRow *row = g_object_new(GMS_TYPE_NUMBER_ROW, NULL);

    row->name = g_strdup(name);
    row->index = index;
    row->values = g_memdup2(values, count * sizeof *values);
    return G_OBJECT(row);
}

char *gms_number_format_seconds(double seconds, guint detail)
{
    return g_strdup(gms_format_seconds(seconds).text);
}

char *gms_number_format_count(double count, guint detail)
{
    return g_strdup(gms_format_brief_count(count).text);
}

char *gms_number_format_bytes(double bytes, guint detail)
{
    return g_format_size_full(CLAMP(bytes, 0, 1e19), G_FORMAT_SIZE_IEC_UNITS);
}

/* column is NULL for the names. */
static void set_up_cell(GtkListItemFactory *factory, GtkListItem *item, const Column *column)
{
    GtkWidget *label = gtk_label_new(NULL);

    gtk_label_set_xalign(GTK_LABEL(label), column ? 1 : 0);
    gtk_widget_set_margin_start(label, 6);
    gtk_widget_add_css_class(label, "numeric");
    gtk_list_item_set_child(item, label);
}

static void bind_cell(GtkListItemFactory *factory, GtkListItem *item, const Column *column)
{
    GmsNumberRow *row = gtk_list_item_get_item(item);
    GtkWidget *label = gtk_list_item_get_child(item);

    if (!column) {
        gtk_label_set_text(GTK_LABEL(label), row->name);
        return;
    }

    double value = row->values[column->place];
    g_autofree char *text = isnan(value) ? g_strdup("—") : column->format(value, column->detail);
    gtk_label_set_text(GTK_LABEL(label), text);
    gtk_widget_set_tooltip_text(label, isnan(value) ? column->unknown : column->tooltip);
}

/* The first click on a column of numbers puts the largest first. */
static int compare_rows(gconstpointer a, gconstpointer b, gpointer data)
{
    const GmsNumberRow *x = a, *y = b;
    const Column *column = data;

    if (!column)
        return gms_text_compare_natural(x->name, y->name);
    return GMS_COMPARE(fmax(y->values[column->place], -INFINITY),
                       fmax(x->values[column->place], -INFINITY));
}

static void append_column(GmsNumberTable *self, const char *title, Column *column)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_autoptr(GtkColumnViewColumn) added = gtk_column_view_column_new(title, factory);
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(compare_rows, column, g_free));

    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), column);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), column);
    gtk_column_view_column_set_sorter(added, sorter);
    gtk_column_view_column_set_expand(added, TRUE);
    gtk_column_view_append_column(self->view, added);
    gms_column_view_dress_last_title(self->view, column != NULL, column ? column->tooltip : NULL);
}

void gms_number_table_set_name(GmsNumberTable *self, const char *name)
{
    gms_list_name_rows(self->view, name);
}

void gms_number_table_reset(GmsNumberTable *self, const char *names_title, const char *unknown)
{
    GListModel *columns = gtk_column_view_get_columns(self->view);

    g_list_store_remove_all(self->rows);
    gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
    while (g_list_model_get_n_items(columns) > 0) {
        g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, 0);
        gtk_column_view_remove_column(self->view, column);
    }
    self->n_numbers = 0;
    self->unknown = unknown;
    append_column(self, names_title, NULL);
}

void gms_number_table_add_column(GmsNumberTable *self, const char *title, const char *tooltip,
                                 GmsNumberFormat format, guint detail)
{
    Column column = {self->n_numbers++, tooltip, self->unknown, format, detail};

    append_column(self, title, g_memdup2(&column, sizeof column));
}

void gms_number_table_set_rows(GmsNumberTable *self, GPtrArray *rows)
{
    g_list_store_splice(self->rows, 0, g_list_model_get_n_items(G_LIST_MODEL(self->rows)),
                        rows->pdata, rows->len);
}

void gms_number_table_select(GmsNumberTable *self, guint32 index)
{
    GListModel *sorted = G_LIST_MODEL(self->selection);
    guint found = GTK_INVALID_LIST_POSITION;

    for (guint i = 0; index != GMS_NONE && i < g_list_model_get_n_items(sorted); i++) {
        g_autoptr(GmsNumberRow) row = g_list_model_get_item(sorted, i);
        if (row->index == index) {
            found = i;
            break;
        }
    }
    gtk_single_selection_set_selected(self->selection, found);
}

static void on_activate(GmsNumberTable *self, guint position)
{
    g_autoptr(GmsNumberRow) row = g_list_model_get_item(G_LIST_MODEL(self->selection), position);

    if (row->index != GMS_NONE)
        gtk_widget_activate_action(GTK_WIDGET(self), "ranks.choose", "(uu)", row->index, GMS_NONE);
}

static void gms_number_table_class_init(GmsNumberTableClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "numbertable");
}

static void gms_number_table_init(GmsNumberTable *self)
{
    GtkWidget *scroller = gtk_scrolled_window_new();

    self->view = GTK_COLUMN_VIEW(gtk_column_view_new(NULL));
    self->rows = g_list_store_new(GMS_TYPE_NUMBER_ROW);

    GtkSortListModel *sorted = gtk_sort_list_model_new(
        G_LIST_MODEL(self->rows), g_object_ref(gtk_column_view_get_sorter(self->view)));
    gtk_sort_list_model_set_incremental(sorted, TRUE);

    g_autoptr(GtkSingleSelection) selection = gtk_single_selection_new(G_LIST_MODEL(sorted));
    self->selection = selection;
    gtk_single_selection_set_autoselect(selection, FALSE);
    gtk_single_selection_set_can_unselect(selection, TRUE);
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(selection));
    gtk_column_view_set_reorderable(self->view, FALSE);
    gtk_widget_add_css_class(GTK_WIDGET(self), "table");
    g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activate), self);
    gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(scroller), GTK_WIDGET(self->view));
    adw_bin_set_child(ADW_BIN(self), scroller);
}
