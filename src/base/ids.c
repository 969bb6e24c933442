#include "base/ids.h"

#include <string.h>

guint32 *gms_ids_new(guint32 count)
{
    return memset(g_new(guint32, count + 1), 0xff, (count + 1) * sizeof(guint32));
}

char *gms_ids_to_text(const guint32 *ids, guint32 count, guint most_items)
{
    GString *text = g_string_new(NULL);

    for (guint32 first = 0, items = 0; first < count; first++, items++) {
        guint32 last = first;

        if (items > 0)
            g_string_append(text, ", ");
        if (most_items > 0 && items == most_items) {
            g_string_append(text, "…");
            break;
        }
        while (last + 1 < count && ids[last + 1] == ids[last] + 1)
            last++;
        g_string_append_printf(text, "%u", ids[first]);
        if (last > first + 1) {
            g_string_append_printf(text, "-%u", ids[last]);
            first = last;
        }
    }
    return g_string_free(text, FALSE);
}
