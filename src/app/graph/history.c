#include "app/graph/history.h"

#define MOST_STEPS 200

void gms_filter_history_reset(GmsFilterHistory *history, GmsGraphFilter *filter)
{
    gms_filter_history_clear(history);
    history->steps = g_ptr_array_new_with_free_func((GDestroyNotify)gms_graph_filter_free);
    g_ptr_array_add(history->steps, filter);
}

void gms_filter_history_replace(GmsFilterHistory *history, GmsGraphFilter *filter)
{
    gms_graph_filter_free(history->steps->pdata[history->now]);
    history->steps->pdata[history->now] = filter;
}

void gms_filter_history_clear(GmsFilterHistory *history)
{
    g_clear_pointer(&history->steps, g_ptr_array_unref);
    *history = (GmsFilterHistory){0};
}

const GmsGraphFilter *gms_filter_history_get(const GmsFilterHistory *history)
{
    return history->steps->pdata[history->now];
}

void gms_filter_history_push(GmsFilterHistory *history, const GmsGraphFilter *filter,
                             gconstpointer control)
{
    GmsGraphFilter *copy = gms_graph_filter_copy(filter);
    gboolean continues = control && control == history->control;

    g_ptr_array_set_size(history->steps, history->now + !continues);
    if (history->steps->len == MOST_STEPS)
        g_ptr_array_remove_index(history->steps, 0);
    history->now = history->steps->len;
    history->control = control;
    g_ptr_array_add(history->steps, copy);
}

gboolean gms_filter_history_can_go(const GmsFilterHistory *history, int steps)
{
    return history->now + steps < history->steps->len;
}

void gms_filter_history_go(GmsFilterHistory *history, int steps)
{
    history->now += steps;
    history->control = NULL;
}

void gms_filter_history_move(GmsFilterHistory *history, const GmsProfile *from,
                             const GmsProfile *to)
{
    for (guint i = 0; i < history->steps->len; i++)
        gms_graph_filter_move(history->steps->pdata[i], from, to);
}
