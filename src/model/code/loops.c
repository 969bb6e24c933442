#include "model/code/loops.h"

#include <glib/gi18n.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/profile-private.h"
#include "model/range.h"
#include "program/loops/loops.h"

#define MOST_FUNCTIONS 100
#define LEAST_SHARE 0.001
/* Less of a loop's time than this on divisions, or on arithmetic, is not worth a word. */
#define NOTABLE_SHARE 0.2

typedef struct {
    guint32 function;
    const GmsCodeLoops *code; /* NULL if it cannot be decoded */
    guint32 *drafts;          /* by loop of code: the draft that gets its time, or GMS_NONE */
} Holder;

typedef struct {
    const GmsTally *tally;
    Holder *holders;
    GArray *drafts; /* of GmsLoop, outer ones first */
} Builder;

/* The control flow is the same for every tally, so the whole profile keeps it. */
static void decode(guint item, guint worker, gpointer data)
{
    const Builder *builder = data;
    const GmsProfile *profile = gms_profile_get_whole(builder->tally->profile);
    GmsProfilePrivate *priv = profile->priv;
    Holder *holder = &builder->holders[item];
    gpointer key = GUINT_TO_POINTER(holder->function);
    guint32 local = 0;
    GmsProgram *program = gms_profile_module_of(profile, holder->function, &local)->program;

    pthread_mutex_lock(&priv->loops_lock);
    holder->code = g_hash_table_lookup(priv->code_loops, key);
    pthread_mutex_unlock(&priv->loops_lock);
    if (holder->code)
        return;

    g_autoptr(GmsCodeLoops) code = gms_code_loops_new(program, local);
    pthread_mutex_lock(&priv->loops_lock);
    if (code && !g_hash_table_contains(priv->code_loops, key))
        g_hash_table_insert(priv->code_loops, key, g_steal_pointer(&code));
    holder->code = g_hash_table_lookup(priv->code_loops, key);
    pthread_mutex_unlock(&priv->loops_lock);
}

static GmsLoop *draft_of(const Builder *builder, const Holder *holder, guint32 loop)
{
    return loop != GMS_NONE && holder->drafts[loop] != GMS_NONE
               ? &g_array_index(builder->drafts, GmsLoop, holder->drafts[loop])
               : NULL;
}

/* With own, a loop of inlined library code counts as part of the own loop around it. */
static void add_drafts(Builder *builder, Holder *holder, GmsOwnCode *own)
{
    holder->drafts = g_new(guint32, holder->code->n_loops + 1);
    for (guint32 i = 0; i < holder->code->n_loops; i++) {
        const GmsCodeLoop *code = &holder->code->loops[i];
        const GmsLoop *parent = draft_of(builder, holder, code->parent);
        GmsLoop loop = {.function = holder->function,
                        .inlined = code->frames[0].inlined,
                        .place = code->frames[0].place,
                        .last_line = code->last_line,
                        .address = code->address,
                        .parent = parent ? holder->drafts[code->parent] : GMS_NONE,
                        .depth = parent ? parent->depth + 1 : 1};

        holder->drafts[i] = loop.parent;
        if (!own || gms_own_code_has_place(own, holder->function, loop.place)) {
            holder->drafts[i] = builder->drafts->len;
            g_array_append_val(builder->drafts, loop);
        }
    }
}

static void add_operation(GmsLoop *loop, GmsOperation operation, double cost)
{
    if (operation == GMS_OPERATION_VECTOR_DIVISION || operation == GMS_OPERATION_SCALAR_DIVISION ||
        operation == GMS_OPERATION_INTEGER_DIVISION)
        loop->division_cost += cost;
    if (operation == GMS_OPERATION_VECTOR_DIVISION || operation == GMS_OPERATION_VECTOR_ARITHMETIC)
        loop->vector_cost += cost;
    if (operation == GMS_OPERATION_SCALAR_DIVISION || operation == GMS_OPERATION_SCALAR_ARITHMETIC)
        loop->scalar_cost += cost;
}

static void add_location(const Builder *builder, const Holder *holder, guint32 id)
{
    const GmsLocation *location = &builder->tally->profile->locations[id];
    GmsAmount amount = builder->tally->locations[id];
    /* The last instruction that starts in the location's range, or else before it. */
    guint32 at = gms_code_loops_find_instruction(holder->code, MAX(location->end, 1) - 1);
    const GmsLoopInstruction *instruction = at != GMS_NONE ? &holder->code->instructions[at] : NULL;
    GmsLoop *loop = instruction ? draft_of(builder, holder, instruction->loop) : NULL;

    if (!loop)
        return;
    loop->self_cost += amount.cost;
    loop->total_cost += amount.cost;
    loop->total_samples += amount.samples;
    gms_range_add_location(&loop->self_range, builder->tally, id);
    loop->total_range = loop->self_range;
    /* An interrupt waits for a slow instruction to end, and so its sample lands on the next. */
    if (at > 0 && location->start < location->end)
        add_operation(loop, instruction[-1].operation, amount.cost);
}

static void add_costs(const Builder *builder, const guint32 *holder_of)
{
    const GmsProfile *profile = builder->tally->profile;
    GmsLoop *drafts = (GmsLoop *)(void *)builder->drafts->data;

    for (guint32 l = 0; l < profile->n_locations; l++) {
        guint32 holder = holder_of[profile->locations[l].function];

        if (holder != GMS_NONE && builder->tally->locations[l].cost > 0)
            add_location(builder, &builder->holders[holder], l);
    }
    for (guint i = builder->drafts->len; i-- > 0;) {
        if (drafts[i].parent != GMS_NONE) {
            GmsLoop *parent = &drafts[drafts[i].parent];

            parent->total_cost += drafts[i].total_cost;
            parent->total_samples += drafts[i].total_samples;
            parent->total_range.min += drafts[i].total_range.min;
            parent->total_range.max =
                MIN(parent->total_range.max + drafts[i].total_range.max,
                    gms_tally_self_range(builder->tally, parent->function).max);
        }
    }
}

/* The sort is stable, so a loop comes before an inner one that holds all of its time. */
static void order_loops(GmsLoops *loops, const GArray *drafts)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, drafts->len + 1);
    g_autofree guint32 *position = g_new(guint32, drafts->len + 1);

    for (guint32 i = 0; i < drafts->len; i++) {
        double cost = g_array_index(drafts, GmsLoop, i).total_cost;
        if (cost > 0)
            order[loops->n_loops++] = (GmsKeyed){~gms_sort_key_of_double(cost), i};
    }
    gms_sort_keyed(order, loops->n_loops);
    loops->loops = g_new(GmsLoop, loops->n_loops + 1);
    for (guint32 i = 0; i < loops->n_loops; i++) {
        GmsLoop *loop = &loops->loops[i];

        *loop = g_array_index(drafts, GmsLoop, order[i].id);
        position[order[i].id] = i;
        if (loop->parent != GMS_NONE)
            loop->parent = position[loop->parent];
    }
}

static guint32 choose_holders(const GmsTally *tally, Holder *holders)
{
    guint32 count = 0;

    for (guint32 i = 0; i < tally->n_active && count < MOST_FUNCTIONS; i++) {
        guint32 function = tally->active[i];

        if (gms_tally_share(tally, tally->functions[function].self_cost) < LEAST_SHARE)
            break;
        if (gms_profile_function_kind(tally->profile, function) == GMS_FUNCTION_CODE)
            holders[count++] = (Holder){.function = function};
    }
    return count;
}

GmsLoops *gms_loops_new(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GmsOwnCode) own = gms_profile_is_my_code(profile)
                                    ? gms_own_code_new(profile, gms_my_code_get_rules(profile))
                                    : NULL;
    g_autoptr(GArray) drafts = g_array_new(FALSE, FALSE, sizeof(GmsLoop));
    g_autofree guint32 *holder_of = gms_ids_new(profile->n_functions);
    Holder holders[MOST_FUNCTIONS];
    guint32 count = choose_holders(tally, holders);
    Builder builder = {tally, holders, drafts};
    GmsLoops *loops = g_new0(GmsLoops, 1);

    gms_parallel_for(count, decode, &builder);
    for (guint32 i = 0; i < count; i++) {
        const GmsModule *module = gms_profile_module_of(profile, holders[i].function, NULL);

        if (holders[i].code) {
            holder_of[holders[i].function] = i;
            add_drafts(&builder, &holders[i], own);
        } else if (module == profile->modules) {
            loops->undecoded_machine = gms_program_get_info(module->program)->arch_name;
        }
    }
    if (drafts->len > 0)
        loops->undecoded_machine = NULL;
    add_costs(&builder, holder_of);
    order_loops(loops, drafts);
    for (guint32 i = 0; i < count; i++)
        g_free(holders[i].drafts);
    return loops;
}

void gms_loops_free(GmsLoops *loops)
{
    g_free(loops->loops);
    g_free(loops);
}

const GmsLoop *gms_loops_hottest_in(const GmsLoops *loops, guint32 function, const char *file)
{
    for (const GmsLoop *loop = loops->loops; loop < loops->loops + loops->n_loops; loop++)
        if (loop->function == function && loop->place.file && (!file || loop->place.file == file))
            return loop;
    return NULL;
}

GmsArithmetic gms_loop_get_arithmetic(const GmsLoop *loop)
{
    if (loop->vector_cost + loop->scalar_cost < NOTABLE_SHARE * loop->total_cost)
        return GMS_ARITHMETIC_NONE;
    return loop->vector_cost > loop->scalar_cost ? GMS_ARITHMETIC_VECTOR : GMS_ARITHMETIC_SCALAR;
}

char *gms_loop_to_text(const GmsLoop *loop)
{
    g_autofree char *start = gms_place_to_text(loop->place);

    if (!start)
        return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", loop->address);
    return loop->last_line > loop->place.line ? g_strdup_printf("%s–%u", start, loop->last_line)
                                              : g_steal_pointer(&start);
}

char *gms_loop_describe_code(const GmsLoop *loop)
{
    GmsArithmetic arithmetic = gms_loop_get_arithmetic(loop);
    double division = loop->division_cost / loop->total_cost;
    const char *width = arithmetic == GMS_ARITHMETIC_VECTOR   ? C_("loop", "vector")
                        : arithmetic == GMS_ARITHMETIC_SCALAR ? C_("loop", "scalar")
                                                              : "";

    if (division < NOTABLE_SHARE)
        return g_strdup(width);
    /* Translators: the share of a loop's time that goes to dividing. Keep it short. */
    g_autofree char *divisions =
        g_strdup_printf(_("%s division"), gms_format_percent(division).text);
    return *width ? g_strjoin(", ", width, divisions, NULL) : g_steal_pointer(&divisions);
}

char *gms_loops_explain_gaps(const GmsLoops *loops)
{
    if (!loops->undecoded_machine)
        return NULL;
    /* Translators: %s is a processor architecture, such as RISC-V. */
    return g_strdup_printf(_("Loops are found in the machine code, and this %s code cannot be "
                             "decoded."),
                           loops->undecoded_machine);
}
