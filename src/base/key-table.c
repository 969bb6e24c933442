#include "base/key-table.h"

static guint32 *find_slot(const GmsKeyTable *table, GmsKey key)
{
    const guint64 golden = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 hash =
        ((key.first * golden >> 29 ^ key.first) + key.second * golden + key.third) * golden;

    for (guint32 at = hash >> 32;; at++) {
        guint32 *slot = &table->slots[at & (table->n_slots - 1)];
        if (*slot == 0)
            return slot;
        const GmsKey *held = &table->keys[*slot - 1];
        if (held->first == key.first && held->second == key.second && held->third == key.third)
            return slot;
    }
}

void gms_key_table_reserve(GmsKeyTable *table, gsize more)
{
    if (table->count + more <= table->n_slots / 2)
        return;

    table->n_slots = 1U << g_bit_storage(MIN(2 * (table->count + more) + 15, G_MAXINT32));
    table->keys = g_renew(GmsKey, table->keys, table->n_slots / 2);
    g_free(table->slots);
    table->slots = g_new0(guint32, table->n_slots);
    for (guint32 id = 0; id < table->count; id++)
        *find_slot(table, table->keys[id]) = id + 1;
}

guint32 gms_key_table_add(GmsKeyTable *table, guint64 first, guint64 second, guint32 third)
{
    GmsKey key = {first, second, third};

    gms_key_table_reserve(table, 1);
    guint32 *slot = find_slot(table, key);
    if (*slot == 0) {
        table->keys[table->count] = key;
        *slot = ++table->count;
    }
    return *slot - 1;
}

void gms_key_table_clear(GmsKeyTable *table)
{
    g_free(table->keys);
    g_free(table->slots);
    *table = (GmsKeyTable){0};
}
