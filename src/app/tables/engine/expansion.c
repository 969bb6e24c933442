#include "app/tables/engine/expansion.h"

struct _GmsExpansion {
    GmsOrder *all; /* each row after its holder */
    guint8 *leads_to_match;
    char *search;
    GHashTable *chosen; /* whether a row is open, by its key */
};

GmsExpansion *gms_expansion_new(void)
{
    GmsExpansion *self = g_new0(GmsExpansion, 1);

    self->chosen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return self;
}

static void clear_results(GmsExpansion *self)
{
    g_clear_pointer(&self->all, gms_order_free);
    g_clear_pointer(&self->leads_to_match, g_free);
    g_clear_pointer(&self->search, g_free);
}

void gms_expansion_free(GmsExpansion *self)
{
    clear_results(self);
    g_hash_table_unref(self->chosen);
    g_free(self);
}

void gms_expansion_forget(GmsExpansion *self)
{
    g_hash_table_remove_all(self->chosen);
}

void gms_expansion_take(GmsExpansion *self, GmsArrangement *arrangement)
{
    if (g_strcmp0(self->search, arrangement->search) != 0)
        gms_expansion_forget(self);
    clear_results(self);
    self->all = g_steal_pointer(&arrangement->order);
    self->leads_to_match = g_steal_pointer(&arrangement->leads_to_match);
    self->search = g_strdup(arrangement->search);
}

static gboolean is_open(const GmsExpansion *self, guint32 index)
{
    const GmsRow *row = gms_rows_at(self->all->rows, index);
    gpointer open;

    if (g_hash_table_lookup_extended(self->chosen, &row->branching.key, NULL, &open))
        return GPOINTER_TO_INT(open);
    return self->leads_to_match ? self->leads_to_match[index] : row->branching.starts_open;
}

GmsOrder *gms_expansion_make_order(const GmsExpansion *self)
{
    GmsOrder *order = gms_order_new(self->all->rows, self->all->count);
    g_autofree guint8 *shows_children = g_new0(guint8, self->all->rows->rows->len);

    for (guint32 i = 0; i < self->all->count; i++) {
        guint32 index = self->all->indices[i], holder = gms_order_at(self->all, i)->holder;

        if (holder != GMS_NONE && !shows_children[holder])
            continue;
        order->indices[order->count++] = index;
        shows_children[index] = is_open(self, index);
    }
    return order;
}

void gms_expansion_set_open(GmsExpansion *self, const GmsRow *row, gboolean open)
{
    g_hash_table_insert(self->chosen, g_memdup2(&row->branching.key, sizeof row->branching.key),
                        GINT_TO_POINTER(open));
}

guint32 gms_expansion_reveal(GmsExpansion *self, const GmsSelection *selection,
                             const GmsRow *preferred)
{
    const GmsRows *rows = self->all->rows;
    const GmsRow *best = NULL;
    guint best_fit = 0;

    for (guint32 i = 0; i < self->all->count; i++) {
        const GmsRow *row = gms_order_at(self->all, i);
        guint fit = rows->kind->fit(row, selection);

        if (fit > best_fit || (best && fit == best_fit && best != preferred &&
                               (row == preferred || row->total > best->total))) {
            best = row;
            best_fit = fit;
        }
    }
    if (!best)
        return GMS_NONE;
    for (guint32 at = best->holder; at != GMS_NONE; at = gms_rows_at(rows, at)->holder)
        gms_expansion_set_open(self, gms_rows_at(rows, at), TRUE);
    return best - gms_rows_at(rows, 0);
}

gboolean gms_order_is_open(const GmsOrder *order, guint32 position)
{
    return position + 1 < order->count &&
           gms_order_at(order, position + 1)->holder == order->indices[position];
}

guint32 gms_order_find(const GmsOrder *order, guint32 index)
{
    for (guint32 i = 0; i < order->count; i++)
        if (order->indices[i] == index)
            return i;
    return GMS_NONE;
}
