#pragma once

#include <glib.h>

/* Things in flat arrays are known by a guint32 id. */

/* Stands for "no such thing" wherever an id is expected. */
#define GMS_NONE G_MAXUINT32

/* count ids that are all GMS_NONE. */
guint32 *gms_ids_new(guint32 count);

/* Ascending numbers as "0-4, 6, 7", ending in "…" past most_items items; 0 lists all. */
char *gms_ids_to_text(const guint32 *ids, guint32 count, guint most_items);
