#include "app/tables/engine/rows.h"

#include <math.h>

GmsRows *gms_rows_new(const GmsTableKind *kind, GmsAnalysis *analysis, guint32 subject,
                      gboolean option)
{
    GmsRows *rows = g_atomic_rc_box_new0(GmsRows);

    rows->kind = kind;
    rows->analysis = gms_analysis_ref(analysis);
    rows->subject = subject;
    rows->option = option;
    rows->rows = g_array_new(FALSE, FALSE, sizeof(GmsRow));
    rows->values = g_ptr_array_new_with_free_func(g_free);
    return rows;
}

GmsRows *gms_rows_ref(GmsRows *rows)
{
    return g_atomic_rc_box_acquire(rows);
}

static void clear_rows(gpointer data)
{
    GmsRows *rows = data;

    g_clear_pointer(&rows->line_diff, gms_line_diff_free);
    g_free(rows->changes);
    g_ptr_array_unref(rows->values);
    g_array_unref(rows->rows);
    gms_analysis_unref(rows->analysis);
}

void gms_rows_unref(GmsRows *rows)
{
    g_atomic_rc_box_release_full(rows, clear_rows);
}

GmsRow *gms_rows_add(GmsRows *rows)
{
    guint index = rows->rows->len;

    g_array_set_size(rows->rows, index + 1);
    GmsRow *row = &g_array_index(rows->rows, GmsRow, index);
    *row = (GmsRow){
        .function = GMS_NONE,
        .caller = GMS_NONE,
        .holder = GMS_NONE,
        .rank = GMS_NONE,
        .self = NAN,
        .total = NAN,
        .calls = NAN,
        .before_calls = NAN,
    };
    return row;
}

GmsRow *gms_rows_add_values(GmsRows *rows, const char *name, const double *values, guint count)
{
    GmsRow *row = gms_rows_add(rows);
    double *copy = g_memdup2(values, count * sizeof *values);

    g_ptr_array_add(rows->values, copy);
    row->name = row->whole_name = name;
    row->values = copy;
    return row;
}

GmsOrder *gms_order_new(GmsRows *rows, guint32 room)
{
    GmsOrder *order = g_malloc(sizeof(GmsOrder) + room * sizeof(guint32));

    order->rows = gms_rows_ref(rows);
    order->count = 0;
    return order;
}

void gms_order_free(GmsOrder *order)
{
    gms_rows_unref(order->rows);
    g_free(order);
}
