#include "graph/prune/filter.h"

#include <string.h>

#include "model/diff/counterparts.h"

static GArray *new_function_array(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint32));
}

GmsGraphFilter *gms_graph_filter_new(void)
{
    GmsGraphFilter *filter = g_new(GmsGraphFilter, 1);

    *filter = (GmsGraphFilter){
        .nodes = GMS_GRAPH_DEFAULT_NODES,
        .row_length = 6,
        .pinned = new_function_array(),
        .path = new_function_array(),
        .focus = GMS_NONE,
        .cycle_of = GMS_NONE,
        .hidden = new_function_array(),
        .hidden_subtrees = new_function_array(),
        .hide_patterns = g_ptr_array_new_with_free_func(g_free),
        .toggled_clusters = g_ptr_array_new_with_free_func(g_free),
    };
    return filter;
}

static gpointer copy_string(gconstpointer text, gpointer unused)
{
    return g_strdup(text);
}

GmsGraphFilter *gms_graph_filter_copy(const GmsGraphFilter *filter)
{
    GmsGraphFilter *copy = g_memdup2(filter, sizeof *filter);

    copy->pinned = g_array_copy(filter->pinned);
    copy->path = g_array_copy(filter->path);
    copy->pattern = g_strdup(filter->pattern);
    copy->hidden = g_array_copy(filter->hidden);
    copy->hidden_subtrees = g_array_copy(filter->hidden_subtrees);
    copy->hide_patterns = g_ptr_array_copy(filter->hide_patterns, copy_string, NULL);
    copy->toggled_clusters = g_ptr_array_copy(filter->toggled_clusters, copy_string, NULL);
    return copy;
}

void gms_graph_filter_free(GmsGraphFilter *filter)
{
    g_array_unref(filter->pinned);
    g_array_unref(filter->path);
    g_free(filter->pattern);
    g_array_unref(filter->hidden);
    g_array_unref(filter->hidden_subtrees);
    g_ptr_array_unref(filter->hide_patterns);
    g_ptr_array_unref(filter->toggled_clusters);
    g_free(filter);
}

static gboolean same_functions(const GArray *a, const GArray *b)
{
    return a->len == b->len &&
           (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(guint32)) == 0);
}

static gboolean same_strings(const GPtrArray *a, const GPtrArray *b)
{
    guint i = 0;

    while (i < a->len && i < b->len && g_str_equal(a->pdata[i], b->pdata[i]))
        i++;
    return i == a->len && i == b->len;
}

gboolean gms_graph_filter_equal(const GmsGraphFilter *a, const GmsGraphFilter *b)
{
    return a->nodes == b->nodes && same_functions(a->pinned, b->pinned) &&
           same_functions(a->path, b->path) && a->focus == b->focus &&
           a->direction == b->direction && a->depth == b->depth && a->cycle_of == b->cycle_of &&
           g_strcmp0(a->pattern, b->pattern) == 0 && a->min_share == b->min_share &&
           a->min_calls == b->min_calls && same_functions(a->hidden, b->hidden) &&
           same_functions(a->hidden_subtrees, b->hidden_subtrees) &&
           same_strings(a->hide_patterns, b->hide_patterns) &&
           a->hide_libraries == b->hide_libraries && a->cluster_by == b->cluster_by &&
           a->collapse_clusters == b->collapse_clusters &&
           same_strings(a->toggled_clusters, b->toggled_clusters) &&
           a->collapse_cycles == b->collapse_cycles && a->merge_templates == b->merge_templates &&
           a->left_to_right == b->left_to_right && a->sized_boxes == b->sized_boxes &&
           a->color_by_total == b->color_by_total && a->row_length == b->row_length &&
           a->hot_path == b->hot_path && a->spread == b->spread;
}

static guint32 move_function(guint32 function, const GmsProfile *from, const GmsProfile *to)
{
    return function == GMS_NONE ? GMS_NONE : gms_profile_find_like(to, from, function);
}

void gms_function_set_move(GArray *set, const GmsProfile *from, const GmsProfile *to)
{
    guint kept = 0;

    for (guint i = 0; i < set->len; i++) {
        guint32 function = move_function(g_array_index(set, guint32, i), from, to);
        if (function != GMS_NONE)
            g_array_index(set, guint32, kept++) = function;
    }
    g_array_set_size(set, kept);
}

void gms_graph_filter_move(GmsGraphFilter *filter, const GmsProfile *from, const GmsProfile *to)
{
    filter->focus = move_function(filter->focus, from, to);
    filter->cycle_of = move_function(filter->cycle_of, from, to);
    gms_function_set_move(filter->pinned, from, to);
    gms_function_set_move(filter->path, from, to);
    gms_function_set_move(filter->hidden, from, to);
    gms_function_set_move(filter->hidden_subtrees, from, to);
}

static guint find_in_set(const GArray *set, guint32 function)
{
    guint i = 0;

    while (i < set->len && g_array_index(set, guint32, i) != function)
        i++;
    return i;
}

gboolean gms_function_set_has(const GArray *set, guint32 function)
{
    return find_in_set(set, function) < set->len;
}

void gms_function_set_put(GArray *set, guint32 function, gboolean present)
{
    guint index = find_in_set(set, function);

    if (present && index == set->len)
        g_array_append_val(set, function);
    else if (!present && index < set->len)
        g_array_remove_index(set, index);
}
