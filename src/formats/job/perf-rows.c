#include "formats/job/perf-rows.h"

#include <math.h>

#include "formats/job/scan.h"

/* Percentages are rounded, so shares of one whole may add up to a little more. */
#define MOST_PERCENT 101

/* The rows of one event in one interval and place. */
typedef struct {
    guint n_rows, n_counted;
    double percent;
    guint sum; /* the index of the row with their sum, once it has one */
    gboolean has_sum;
} Group;

/* The length of "cpu_atom" in "cpu_atom/cycles/u", or 0 if no kind of core is named. */
static int measure_kind(const char *event)
{
    gboolean is_core =
        gms_scan(event, "cpu_") || gms_scan(event, "armv") || gms_scan(event, "apple_");
    const char *slash = is_core ? strchr(event, '/') : NULL;

    return slash ? (int)(slash - event) : 0;
}

/* "cycles:u" for "cpu_atom/cycles/u" and for "cpu_atom/cycles:u/". */
static char *name_without_kind(const char *event)
{
    char *name = g_strdup(event + measure_kind(event) + 1);

    if (g_str_has_suffix(name, "/"))
        name[strlen(name) - 1] = '\0';
    return g_strdelimit(name, "/", ':');
}

static Group *ensure_group(GHashTable *groups, const GmsPerfRow *row)
{
    g_autofree char *key =
        g_strdup_printf("%a %s %s", row->time, row->place, row->event + measure_kind(row->event));
    Group *group = g_hash_table_lookup(groups, key);

    if (!group) {
        group = g_new0(Group, 1);
        g_hash_table_insert(groups, g_steal_pointer(&key), group);
    }
    return group;
}

static char *key_of_kind(const GmsPerfRow *row)
{
    return g_strdup_printf("%a %s %.*s", row->time, row->place, measure_kind(row->event),
                           row->event);
}

/* The share of the time spent on the row's kind of core, or NAN if its group does not tell.
 * Dividing by the group's sum keeps the scaling that makes up for counters taking turns. Counters
 * of the whole system all run all the time, and were not scaled. */
static double share_in(const Group *group, const GmsPerfRow *row)
{
    if (group->n_counted < 2 || group->percent <= 0 || isnan(row->value))
        return NAN;
    return group->percent > MOST_PERCENT ? 1 : row->percent / group->percent;
}

static void add_to_sum(GArray *joined, Group *group, const GmsPerfRow *row, GStringChunk *strings)
{
    if (!group->has_sum) {
        g_autofree char *name = name_without_kind(row->event);
        GmsPerfRow sum = *row;

        sum.event = g_string_chunk_insert_const(strings, name);
        group->has_sum = TRUE;
        group->sum = joined->len;
        g_array_append_val(joined, sum);
    } else if (!isnan(row->value)) {
        double *sum = &g_array_index(joined, GmsPerfRow, group->sum).value;
        *sum = (isnan(*sum) ? 0 : *sum) + row->value;
    }
}

GArray *gms_perf_join_core_kinds(const GArray *rows, GStringChunk *strings)
{
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) shares = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree Group **group_of = g_new0(Group *, rows->len);
    GArray *joined = g_array_sized_new(FALSE, FALSE, sizeof(GmsPerfRow), rows->len);

    for (guint i = 0; i < rows->len; i++) {
        const GmsPerfRow *row = &g_array_index(rows, GmsPerfRow, i);
        if (measure_kind(row->event) == 0)
            continue;
        group_of[i] = ensure_group(groups, row);
        group_of[i]->n_rows++;
        group_of[i]->n_counted += !isnan(row->value);
        group_of[i]->percent += isnan(row->value) ? 0 : row->percent;
    }
    /* An event that only one kind of core has takes that kind's share from another event. */
    for (guint i = 0; i < rows->len; i++) {
        const GmsPerfRow *row = &g_array_index(rows, GmsPerfRow, i);
        double share = group_of[i] ? share_in(group_of[i], row) : NAN;
        if (!isnan(share))
            g_hash_table_insert(shares, key_of_kind(row), g_memdup2(&share, sizeof share));
    }
    for (guint i = 0; i < rows->len; i++) {
        GmsPerfRow row = g_array_index(rows, GmsPerfRow, i);

        if (group_of[i]) {
            g_autofree char *kind = key_of_kind(&row);
            const double *other = g_hash_table_lookup(shares, kind);
            double share = share_in(group_of[i], &row);

            if (!isnan(share) || other)
                row.value = round(row.value * (isnan(share) ? *other : share));
            if (group_of[i]->n_rows > 1)
                add_to_sum(joined, group_of[i], &row, strings);
        }
        g_array_append_val(joined, row);
    }
    return joined;
}
