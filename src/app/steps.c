#include "app/steps.h"

#include "model/own/my-code.h"

#define MOST_STEPS 200
/* Each takes a search among all functions. */
#define MOST_CARRIED_STEPS 12

typedef struct {
    GmsSelection selection;
    GmsScope *scope;
} Step;

static void clear_step(gpointer step)
{
    gms_scope_free(((Step *)step)->scope);
}

GArray *gms_steps_new(void)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));

    g_array_set_clear_func(steps, clear_step);
    return steps;
}

static gboolean compares_runs(const GmsScope *scope)
{
    return scope->baseline && scope->baseline != scope->profile;
}

static GmsScope *copy_choices(const GmsScope *scope)
{
    GmsScope *copy = gms_scope_copy(scope);

    gms_scope_restore_whole(copy);
    if (compares_runs(copy))
        gms_scope_set_baseline(copy, NULL, NULL);
    return copy;
}

void gms_steps_push(GArray *steps, GmsSelection selection, const GmsScope *scope)
{
    g_array_append_val(steps, ((Step){selection, copy_choices(scope)}));
    if (steps->len > MOST_STEPS)
        g_array_remove_index(steps, 0);
}

GmsScope *gms_steps_pop(GArray *steps, const GmsScope *now, GmsSelection *selection)
{
    const Step *step = &g_array_index(steps, Step, steps->len - 1);
    /* Another profile is on its way, and its scope is left alone. */
    GmsScope *scope = gms_scope_copy(step->scope->profile == now->profile ? step->scope : now);

    if (compares_runs(now))
        gms_scope_set_baseline(scope, now->baseline, now->baseline_ranks);
    *selection = step->selection;
    g_array_remove_index(steps, steps->len - 1);
    return scope;
}

void gms_steps_carry_over(GArray *steps, const GmsAnalysis *old, const GmsAnalysis *analysis)
{
    GmsProfile *profile = gms_profile_get_whole(analysis->scope->profile);

    if (steps->len == 0 || gms_profile_get_whole(old->scope->profile) == profile)
        return;
    if (steps->len > MOST_CARRIED_STEPS)
        g_array_remove_range(steps, 0, steps->len - MOST_CARRIED_STEPS);
    for (guint i = 0; i < steps->len; i++) {
        Step *step = &g_array_index(steps, Step, i);
        g_autoptr(GmsScope) scope = step->scope;

        step->scope = gms_scope_carry_over(scope, profile);
        step->selection = gms_selection_carry_over(&step->selection, old, analysis);
    }
}

gboolean gms_steps_tell_apart(const GmsScope *a, const GmsScope *b)
{
    g_autoptr(GmsScope) first = copy_choices(a);
    g_autoptr(GmsScope) second = copy_choices(b);

    return first->profile == second->profile && !gms_scope_equal(first, second);
}
