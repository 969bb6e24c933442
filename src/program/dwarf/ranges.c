#include "program/dwarf/ranges.h"

#include "base/sort.h"

GArray *gms_code_ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(GmsCodeRange));
}

void gms_code_ranges_sort(GArray *spans)
{
    GmsCodeRange *all = (GmsCodeRange *)spans->data;
    g_autofree GmsCodeRange *unsorted = g_memdup2(all, spans->len * sizeof *all);
    g_autofree GmsKeyed *order = g_new(GmsKeyed, spans->len);

    for (guint i = 0; i < spans->len; i++)
        order[i] = (GmsKeyed){all[i].start, i};
    gms_sort_keyed(order, spans->len);
    for (guint i = 0; i < spans->len; i++)
        all[i] = unsorted[order[i].id];
}

/* On bare metal real code may start at 0 as well. It is then the longest there that ends before
 * the next code starts. */
static const GmsCodeRange *choose_at_zero(const GmsCodeRange *spans, guint n_doubtful, guint count)
{
    const GmsCodeRange *best = NULL;

    for (guint i = 0; i < n_doubtful; i++)
        if (spans[i].start == 0 &&
            (n_doubtful == count || spans[i].end <= spans[n_doubtful].start) &&
            (!best || spans[i].end > best->end))
            best = &spans[i];
    return best;
}

void gms_code_ranges_settle(GArray *spans, const GmsObject *program)
{
    GmsCodeRange *all = (GmsCodeRange *)spans->data;
    guint count = 0, n_doubtful = 0, kept = 0;

    for (guint i = 0; i < spans->len; i++) {
        if (all[i].start < all[i].end && gms_object_code_section(program, all[i].start)) {
            n_doubtful += gms_code_range_is_doubtful(all[i].start);
            all[count++] = all[i];
        }
    }
    gms_code_ranges_sort(g_array_set_size(spans, count));

    const GmsCodeRange *at_zero = choose_at_zero(all, n_doubtful, count);
    if (at_zero)
        all[kept++] = *at_zero;
    for (guint i = n_doubtful; i < count; i++) {
        GmsCodeRange span = all[i];
        if (kept > 0)
            span.start = MAX(span.start, all[kept - 1].end);
        if (span.start < span.end)
            all[kept++] = span;
    }
    g_array_set_size(spans, kept);
}

const GmsCodeRange *gms_code_ranges_find(const GArray *spans, guint64 address)
{
    for (guint low = 0, high = spans->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const GmsCodeRange *span = &g_array_index(spans, GmsCodeRange, middle);
        if (address < span->start)
            high = middle;
        else if (address >= span->end)
            low = middle + 1;
        else
            return span;
    }
    return NULL;
}
