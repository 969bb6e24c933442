#include "base/sort.h"
#include "model/job/loader.h"
#include "model/job/stacks.h"

/* Ranks that are stopped in full flight scatter over many lines, and then no line is odd. */
enum { MOST_ODD_PLACES = 3 };

/* A few, or one in twenty, beside a group at least three times as large. */
static gboolean is_rare(guint32 count, guint32 largest, guint32 n_ranks)
{
    return count <= MAX(2, n_ranks / 20) && 3 * (guint64)count <= largest;
}

static guint32 count_with_signal(GHashTable *by_signal, const GmsStack *stack)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(by_signal, GUINT_TO_POINTER(stack->signal)));
}

/* The rank that crashed differs by its signal from those that were then killed. */
static gboolean mark_odd_signals(GmsStacks *stacks)
{
    g_autoptr(GHashTable) by_signal = g_hash_table_new(NULL, NULL);
    guint32 largest = 0;
    gboolean any = FALSE;

    for (guint32 i = 0; i < stacks->n_stacks; i++) {
        const GmsStack *stack = &stacks->stacks[i];
        guint32 count = count_with_signal(by_signal, stack) + stack->n_ranks;

        if (!stack->first_thread)
            continue;
        g_hash_table_insert(by_signal, GUINT_TO_POINTER(stack->signal), GUINT_TO_POINTER(count));
        largest = MAX(largest, count);
    }
    for (guint32 i = 0; i < stacks->n_stacks; i++) {
        GmsStack *stack = &stacks->stacks[i];
        guint32 count = count_with_signal(by_signal, stack);

        stack->odd = stack->signal != 0 &&
                     (is_rare(count, largest, stacks->n_ranks) || (count == 1 && largest > 1));
        any |= stack->odd;
    }
    return any;
}

static void mark_odd_places(GmsStacks *stacks)
{
    guint32 largest = 0, n_odd = 0;

    for (guint32 i = 0; i < stacks->n_stacks; i++)
        if (stacks->stacks[i].first_thread)
            largest = MAX(largest, stacks->stacks[i].n_ranks);
    for (guint32 i = 0; i < stacks->n_stacks; i++) {
        GmsStack *stack = &stacks->stacks[i];

        stack->odd = stack->first_thread && is_rare(stack->n_ranks, largest, stacks->n_ranks);
        n_odd += stack->odd;
    }
    for (guint32 i = 0; n_odd > MOST_ODD_PLACES && i < stacks->n_stacks; i++)
        stacks->stacks[i].odd = FALSE;
}

static int compare_stacks(gconstpointer a, gconstpointer b, gpointer unused)
{
    const GmsStack *x = a, *y = b;

    if (x->odd != y->odd)
        return y->odd - x->odd;
    if (x->first_thread != y->first_thread)
        return y->first_thread - x->first_thread;
    return GMS_COMPARE(x->n_ranks, y->n_ranks);
}

void gms_stacks_order(GmsStacks *stacks)
{
    if (!mark_odd_signals(stacks))
        mark_odd_places(stacks);
    /* The sort is stable, so equals stay in the order of their lowest ranks. */
    g_qsort_with_data(stacks->stacks, (gint)stacks->n_stacks, sizeof(GmsStack), compare_stacks,
                      NULL);
}
