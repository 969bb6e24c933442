#pragma once

#include <glib.h>

/* Numbers distinct keys from 0, in order of arrival. For hundreds of thousands of keys, where
 * GHashTable would allocate each. */

typedef struct {
    guint64 first, second;
    guint32 third;
} GmsKey;

typedef struct {
    GmsKey *keys; /* by id */
    guint32 count;
    guint32 *slots; /* id + 1, or 0 */
    guint32 n_slots;
} GmsKeyTable;

/* A table starts zeroed. Reserving room for more keys is optional. */
void gms_key_table_reserve(GmsKeyTable *table, gsize more);
guint32 gms_key_table_add(GmsKeyTable *table, guint64 first, guint64 second, guint32 third);
void gms_key_table_clear(GmsKeyTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsKeyTable, gms_key_table_clear)
