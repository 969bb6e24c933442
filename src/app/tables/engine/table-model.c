#include "app/tables/engine/table-model.h"

/* A list makes widgets for some 200 rows, which takes too long to do at once. */
#define ROWS_WITH_WIDGETS 220
#define ROWS_PER_TURN 20

struct _GmsTableModel {
    GObject parent_instance;

    GmsOrder *order;
    GtkBitset *selected; /* positions */
    guint n_items;       /* how much of the order the list has been told of */
    guint grow_source;
};

static guint reordered_signal;

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return GMS_TABLE_MODEL(model)->n_items;
}

static gpointer get_item(GListModel *model, guint position)
{
    return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static gboolean is_selected(GtkSelectionModel *model, guint position)
{
    return gtk_bitset_contains(GMS_TABLE_MODEL(model)->selected, position);
}

static GtkBitset *get_selection_in_range(GtkSelectionModel *model, guint position, guint count)
{
    return gtk_bitset_copy(GMS_TABLE_MODEL(model)->selected);
}

static gboolean set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
    GmsTableModel *self = GMS_TABLE_MODEL(model);
    g_autoptr(GtkBitset) changes = gtk_bitset_copy(selected);
    g_autoptr(GtkBitset) all = gtk_bitset_new_range(0, get_n_items(G_LIST_MODEL(self)));

    /* The list cannot ask to unselect rows that it has not been told of. */
    gtk_bitset_intersect(self->selected, all);
    gtk_bitset_difference(changes, self->selected);
    gtk_bitset_intersect(changes, mask);
    gtk_bitset_intersect(changes, all);
    if (!gtk_bitset_is_empty(changes)) {
        guint first = gtk_bitset_get_minimum(changes);

        gtk_bitset_difference(self->selected, changes);
        gtk_selection_model_selection_changed(model, first,
                                              gtk_bitset_get_maximum(changes) - first + 1);
    }
    return TRUE;
}

static void selection_model_init(GtkSelectionModelInterface *interface)
{
    interface->is_selected = is_selected;
    interface->get_selection_in_range = get_selection_in_range;
    interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(GmsTableModel, gms_table_model, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

static void gms_table_model_finalize(GObject *object)
{
    GmsTableModel *self = GMS_TABLE_MODEL(object);

    g_clear_handle_id(&self->grow_source, g_source_remove);
    g_clear_pointer(&self->order, gms_order_free);
    gtk_bitset_unref(self->selected);
    G_OBJECT_CLASS(gms_table_model_parent_class)->finalize(object);
}

static void gms_table_model_class_init(GmsTableModelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_table_model_finalize;
    reordered_signal = g_signal_new("reordered", GMS_TYPE_TABLE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
}

static void gms_table_model_init(GmsTableModel *self)
{
    self->selected = gtk_bitset_new_empty();
}

static GtkBitset *carry_selection(GmsTableModel *self, const GmsOrder *order)
{
    GtkBitset *positions = gtk_bitset_new_empty();

    if (!self->order || self->order->rows != order->rows)
        return positions;

    g_autoptr(GmsOrder) selected = gms_table_model_copy_order(self, TRUE);
    g_autofree guint8 *was_selected = g_new0(guint8, order->rows->rows->len);
    for (guint32 i = 0; i < selected->count; i++)
        was_selected[selected->indices[i]] = TRUE;
    for (guint32 i = 0; i < order->count; i++)
        if (was_selected[order->indices[i]])
            gtk_bitset_add(positions, i);
    return positions;
}

static gboolean grow(gpointer data)
{
    GmsTableModel *self = data;
    guint old = self->n_items, count = self->order->count;
    guint new = old < ROWS_WITH_WIDGETS ? MIN(old + ROWS_PER_TURN, count) : count;
    guint kept = MIN(old, new);

    self->n_items = new;
    if (new != old)
        g_list_model_items_changed(G_LIST_MODEL(self), kept, old - kept, new - kept);
    if (new < count)
        return G_SOURCE_CONTINUE;
    self->grow_source = 0;
    return G_SOURCE_REMOVE;
}

static void announce_selection(GmsTableModel *self)
{
    if (self->n_items > 0)
        gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(self), 0, self->n_items);
}

void gms_table_model_set_order(GmsTableModel *self, GmsOrder *order)
{
    GtkBitset *selected = carry_selection(self, order);

    gtk_bitset_unref(self->selected);
    self->selected = selected;
    g_clear_pointer(&self->order, gms_order_free);
    self->order = order;

    g_clear_handle_id(&self->grow_source, g_source_remove);
    if (grow(self) == G_SOURCE_CONTINUE)
        self->grow_source = g_idle_add(grow, self);
    announce_selection(self);
    g_signal_emit(self, reordered_signal, 0);
}

void gms_table_model_select(GmsTableModel *self, guint32 position)
{
    gtk_bitset_remove_all(self->selected);
    if (position != GMS_NONE)
        gtk_bitset_add(self->selected, position);
    announce_selection(self);
}

const GmsOrder *gms_table_model_get_order(GmsTableModel *self)
{
    return self->order;
}

const GmsRow *gms_table_model_get_row(GmsTableModel *self, guint position)
{
    if (!self->order || position >= self->order->count)
        return NULL;
    return gms_order_at(self->order, position);
}

guint32 gms_table_model_get_selected(GmsTableModel *self)
{
    return gtk_bitset_get_size(self->selected) == 1 ? gtk_bitset_get_minimum(self->selected)
                                                    : GMS_NONE;
}

GmsOrder *gms_table_model_copy_order(GmsTableModel *self, gboolean only_selected)
{
    GmsOrder *copy = gms_order_new(self->order->rows, self->order->count);

    for (guint32 i = 0; i < self->order->count; i++)
        if (!only_selected || gtk_bitset_contains(self->selected, i))
            copy->indices[copy->count++] = self->order->indices[i];
    return copy;
}
