#include "base/sort.h"

#include <string.h>

#define DIGIT_BITS 11
#define DIGITS (1 << DIGIT_BITS)
#define FEW_ITEMS 48

static void sort_by_insertion(GmsKeyed *items, gsize count)
{
    for (gsize i = 1; i < count; i++) {
        GmsKeyed item = items[i];
        gsize at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(const GmsKeyed *from, GmsKeyed *to, gsize count, guint shift)
{
    gsize starts[DIGITS + 1] = {0};

    for (gsize i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (guint digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (gsize i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void gms_sort_keyed(GmsKeyed *items, gsize count)
{
    guint64 varying = 0;
    gboolean sorted = TRUE;

    if (count <= FEW_ITEMS) {
        sort_by_insertion(items, count);
        return;
    }
    for (gsize i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
        sorted &= items[i - 1].key <= items[i].key;
    }
    if (sorted)
        return;

    g_autofree GmsKeyed *spare = g_new(GmsKeyed, count);
    GmsKeyed *from = items;
    for (guint shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        GmsKeyed *to = from == items ? spare : items;
        shift += __builtin_ctzll(varying >> shift);
        sort_by_digit(from, to, count, shift);
        from = to;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}

guint64 gms_sort_key_of_double(double value)
{
    const guint64 sign = G_GUINT64_CONSTANT(1) << 63;
    guint64 bits;

    value += 0.0; /* makes -0 equal to 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}
