/* Hot paths from stacks. Stacks through the same functions make one path, whatever lines they pass.
 * A path starts at main where it has that, and names a function that calls itself once. */
#include "model/samples/sample-source.h"

#include "base/sort.h"

/* Each of paths is a key of a shorter path, or GMS_NONE, and one more function. */
static GmsPath *make_path(const GmsKeyTable *paths, guint32 id, double cost)
{
    guint32 length = 0;

    for (guint32 at = id; at != GMS_NONE; at = paths->keys[at].first)
        length++;

    GmsPath *path = g_malloc(sizeof *path + length * sizeof(guint32));
    path->cost = cost;
    path->length = length;
    for (guint32 at = id; at != GMS_NONE; at = paths->keys[at].first)
        path->functions[--length] = paths->keys[at].second;
    return path;
}

/* Returns the self cost of each path. */
static double *number_paths(const GmsTally *tally, GmsKeyTable *paths)
{
    const GmsSampleData *data = tally->profile->samples;
    const GmsStackCost *costs = gms_tally_stack_costs(tally);
    guint32 main_function = gms_profile_main_function(tally->profile), below_main = 0;
    g_autofree guint32 *path_of = g_new0(guint32, data->n_stacks + 1);
    double *path_costs = g_new0(double, data->n_stacks + 1);

    for (guint32 s = 0; s < data->n_stacks; s++) {
        const GmsSampledStack *stack = &data->stacks[s];

        if (costs[s].total == 0)
            continue;
        if ((stack->function == main_function && gms_stack_is_outermost(data, s, &below_main)) ||
            stack->caller == GMS_NONE)
            path_of[s] = gms_key_table_add(paths, GMS_NONE, stack->function, 0);
        else if (stack->function == data->stacks[stack->caller].function)
            path_of[s] = path_of[stack->caller];
        else
            path_of[s] = gms_key_table_add(paths, path_of[stack->caller], stack->function, 0);
        path_costs[path_of[s]] += costs[s].self;
    }
    return path_costs;
}

GPtrArray *gms_samples_find_paths(const GmsTally *tally, guint count)
{
    GPtrArray *hottest = g_ptr_array_new_with_free_func(g_free);
    g_auto(GmsKeyTable) paths = {0};
    g_autofree double *costs = number_paths(tally, &paths);
    g_autofree GmsKeyed *order = g_new(GmsKeyed, paths.count + 1);
    guint32 n_sampled = 0;

    for (guint32 id = 0; id < paths.count; id++)
        if (costs[id] > 0)
            order[n_sampled++] = (GmsKeyed){~gms_sort_key_of_double(costs[id]), id};
    gms_sort_keyed(order, n_sampled);
    for (guint32 i = 0; i < MIN(count, n_sampled); i++)
        g_ptr_array_add(hottest, make_path(&paths, order[i].id, costs[order[i].id]));
    return hottest;
}
