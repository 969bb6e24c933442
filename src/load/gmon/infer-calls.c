/* mcount counts a call only if the callee was built with -pg and the caller lies in the same file.
 * The machine code of the functions that ran tells the rest: who calls code without -pg, who starts
 * an OpenMP region or a thread, and who hands out a callback. */
#include "load/gmon/infer-calls.h"

#include "base/parallel.h"
#include "model/gmon/gmon-source.h"
#include "program/uses.h"

#define FUNCTIONS_PER_TASK 512
/* A thread's or callback's function is among this many first entries of its object's vtable. */
#define MOST_VTABLE_ENTRIES 4

enum {
    RAN = 1 << 0,         /* it has samples or counted calls */
    COUNTED = 1 << 1,     /* calls to it were counted */
    ESCAPES = 1 << 2,     /* its address is taken or stored */
    QUEUED = 1 << 3,      /* its code is read, or soon will be */
    NEEDS_CALLER = 1 << 4 /* it ran, or leads to what did */
};

typedef enum {
    DIRECT,  /* a call that is not counted, or the start of an OpenMP region */
    STARTED, /* the address goes to a thread, or to a function that calls it at once */
    HANDED,  /* the address goes somewhere, and may be called at any time */
    TAKEN,   /* only tells that the function escapes */
} Link;

typedef struct {
    guint32 caller, callee; /* in the module */
    guint64 from, to;
    Link link;
} Candidate;

typedef struct {
    GmsProfile *profile;
    guint32 module;
    GmsProgram *program;
    guint8 *states, *traits; /* by the module's function */
    GArray *stored;          /* of GmsStoredAddress */
    GArray *queue;           /* of the functions to read, nearest to those that ran first */
    guint32 level_start, level_end;
    GPtrArray *found; /* by task, an array of Candidate */
    GArray *candidates;
} Inference;

static gboolean is_counted(const Inference *inference, const GmsPiece *piece)
{
    /* The loader counts only those calls in a library that go through a stub. */
    if (piece->flags & GMS_PIECE_OPENMP || gms_program_get_info(inference->program)->is_library)
        return FALSE;
    if (inference->states[piece->function] & COUNTED)
        return TRUE;
    return gms_program_function_kind(inference->program, piece->function) == GMS_FUNCTION_CODE &&
           gms_program_function_is_instrumented(inference->program, piece->function) == GMS_YES;
}

static void add_address(const Inference *inference, Candidate candidate, GArray *found)
{
    const GmsPiece *piece = gms_program_piece_at(inference->program, candidate.to);

    candidate.link = piece && piece->flags & GMS_PIECE_OPENMP ? DIRECT : HANDED;
    g_array_append_val(found, candidate);
}

/* The data at use's target may be a function's address, or a vtable that holds it. */
static void add_stored(const Inference *inference, guint32 caller, const GmsUse *use, GArray *found)
{
    const GmsStoredAddress *stored = (const GmsStoredAddress *)(void *)inference->stored->data;
    guint64 reach = MOST_VTABLE_ENTRIES * gms_program_get_info(inference->program)->pointer_size;
    guint low = 0, high = inference->stored->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (stored[middle].slot < use->target)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < inference->stored->len && stored[low].slot - use->target <= reach; low++) {
        guint32 callee = stored[low].function;
        guint64 entry = gms_program_function_entry(inference->program, callee)->start;

        if (!stored[low].for_runtime && callee != caller)
            add_address(inference, (Candidate){caller, callee, use->end, entry, HANDED}, found);
    }
}

static guint roles_of_calls(const Inference *inference, const GArray *uses)
{
    guint roles = 0;

    for (guint i = 0; i < uses->len; i++) {
        const GmsUse *use = &g_array_index(uses, GmsUse, i);

        if (use->kind == GMS_USE_IMPORT || (use->kind == GMS_USE_CALL && use->piece &&
                                            !(inference->states[use->piece->function] & COUNTED))) {
            g_autofree char *symbol = gms_program_use_symbol(inference->program, use);
            roles |= symbol ? gms_roles_of_symbol(symbol) : 0;
        }
    }
    return roles;
}

static void read_function(const Inference *inference, guint32 caller, GArray *uses, GArray *found)
{
    guint first = found->len;
    gboolean calls_unknown = FALSE;

    gms_program_list_uses(inference->program, caller, uses);
    for (guint i = 0; i < uses->len; i++) {
        const GmsUse *use = &g_array_index(uses, GmsUse, i);
        Candidate candidate = {caller, use->piece ? use->piece->function : GMS_NONE, use->end,
                               use->target, DIRECT};

        if (use->kind == GMS_USE_DATA) {
            add_stored(inference, caller, use, found);
        } else if (!use->piece) {
            calls_unknown = TRUE;
        } else if (use->kind == GMS_USE_ADDRESS) {
            candidate.to = use->piece->start;
            add_address(inference, candidate, found);
        } else if (!is_counted(inference, use->piece)) {
            calls_unknown = TRUE;
            g_array_append_val(found, candidate);
        }
    }

    guint roles = gms_program_get_roles(inference->program) ? roles_of_calls(inference, uses) : 0;
    gboolean starts = (roles & (GMS_ROLE_STARTS_THREAD | GMS_ROLE_CALLS_BACK)) != 0;
    if (inference->states[caller] & RAN)
        g_atomic_int_or(&inference->profile->gmon->roles, roles);
    for (guint i = first; i < found->len; i++) {
        Candidate *candidate = &g_array_index(found, Candidate, i);

        if (candidate->link == HANDED && starts)
            candidate->link = STARTED;
        else if (candidate->link == HANDED && inference->states[candidate->callee] & COUNTED)
            candidate->link = TAKEN;
    }

    const GmsProgramInfo *info = gms_program_get_info(inference->program);
    if (!calls_unknown && info->arch != GMS_ARCH_OTHER &&
        gms_program_function_kind(inference->program, caller) == GMS_FUNCTION_CODE)
        inference->traits[caller] |= GMS_TRAIT_CALLS_ONLY_KNOWN;
}

static void read_functions(guint task, guint worker, gpointer data)
{
    const Inference *inference = data;
    guint32 first = inference->level_start + task * FUNCTIONS_PER_TASK;
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(GmsUse));

    for (guint32 i = first; i < MIN(first + FUNCTIONS_PER_TASK, inference->level_end); i++)
        read_function(inference, g_array_index(inference->queue, guint32, i), uses,
                      inference->found->pdata[task]);
}

static void enqueue(Inference *inference, guint32 function)
{
    if (!(inference->states[function] & QUEUED))
        g_array_append_val(inference->queue, function);
    inference->states[function] |= QUEUED;
}

/* Reads the queued functions, and queues those that may have run without leaving a trace. */
static void read_level(Inference *inference)
{
    guint32 count = inference->queue->len - inference->level_end;
    guint n_tasks = (count + FUNCTIONS_PER_TASK - 1) / FUNCTIONS_PER_TASK;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (guint i = 0; i < n_tasks; i++)
        g_ptr_array_add(found, g_array_new(FALSE, FALSE, sizeof(Candidate)));
    inference->found = found;
    inference->level_start = inference->level_end;
    inference->level_end = inference->queue->len;
    gms_parallel_for(n_tasks, read_functions, inference);

    for (guint i = 0; i < n_tasks; i++) {
        const GArray *part = found->pdata[i];

        for (guint c = 0; c < part->len; c++) {
            const Candidate *candidate = &g_array_index(part, Candidate, c);

            if (candidate->link != DIRECT)
                inference->states[candidate->callee] |= ESCAPES;
            if (candidate->link == STARTED)
                inference->traits[candidate->callee] |= GMS_TRAIT_STARTED;
            if (candidate->link <= STARTED)
                enqueue(inference, candidate->callee);
            if (candidate->link != TAKEN)
                g_array_append_val(inference->candidates, *candidate);
        }
    }
    inference->found = NULL;
}

static void note_what_ran(Inference *inference, guint32 count)
{
    const GmsProfile *profile = inference->profile;
    guint32 base = profile->modules[inference->module].first_function;
    guint32 main_function = gms_program_get_info(inference->program)->main_function;

    for (guint32 l = 0; l < profile->n_locations; l++)
        if (profile->locations[l].function - base < count)
            inference->states[profile->locations[l].function - base] |= RAN | NEEDS_CALLER;
    for (const GmsCallSite *site = profile->sites; site < profile->sites + profile->n_sites;
         site++) {
        if (site->module != inference->module || site->kind == GMS_CALL_BLOCK)
            continue;
        inference->states[site->callee - base] |= RAN | NEEDS_CALLER;
        if (site->kind == GMS_CALL_ARC)
            inference->states[site->callee - base] |= COUNTED;
        if (site->caller != GMS_NONE)
            inference->states[site->caller - base] |= RAN | NEEDS_CALLER;
    }
    if (main_function != GMS_NONE)
        inference->states[main_function] |= RAN;
    for (guint32 f = 0; f < count; f++)
        if (inference->states[f] & RAN)
            enqueue(inference, f);

    for (guint i = 0; i < inference->stored->len; i++) {
        const GmsStoredAddress *stored = &g_array_index(inference->stored, GmsStoredAddress, i);

        if (stored->for_runtime)
            inference->traits[stored->function] |= GMS_TRAIT_RUN_BY_SYSTEM;
        else
            inference->states[stored->function] |= ESCAPES;
    }
}

/* What the candidates of one callee add up to. */
typedef struct {
    guint32 first_caller; /* the one nearest to what ran, of those that call or start it */
    guint32 taker;        /* the last that hands out its address */
    guint32 n_takers;
    gboolean is_started;
} Callers;

static Callers *sum_up_callers(const Inference *inference, guint32 count)
{
    Callers *all = g_new(Callers, count);

    for (guint32 f = 0; f < count; f++)
        all[f] = (Callers){GMS_NONE, GMS_NONE, 0, FALSE};
    for (guint i = 0; i < inference->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(inference->candidates, Candidate, i);
        Callers *callers = &all[candidate->callee];

        callers->is_started |= candidate->link == STARTED;
        if (candidate->link != HANDED && callers->first_caller == GMS_NONE)
            callers->first_caller = candidate->caller;
        if (candidate->link == HANDED && callers->taker != candidate->caller) {
            callers->taker = candidate->caller;
            callers->n_takers++;
        }
    }
    return all;
}

/* Code that left no trace may never have run, so it joins only by the shortest way to a function
 * that would else have no caller. */
static gboolean is_believed(const Inference *inference, const Candidate *candidate,
                            const Callers *callers)
{
    gboolean caller_ran = (inference->states[candidate->caller] & RAN) != 0;

    if (candidate->link == HANDED)
        return caller_ran && callers->n_takers == 1 && callers->first_caller == GMS_NONE;
    return caller_ran || (candidate->caller == callers->first_caller &&
                          !(inference->states[candidate->callee] & COUNTED));
}

static void add_sites(Inference *inference, guint32 count, GArray *sites)
{
    guint32 base = inference->profile->modules[inference->module].first_function;
    guint32 main_function = gms_program_get_info(inference->program)->main_function;
    g_autofree Callers *callers = sum_up_callers(inference, count);

    /* Going backward meets a function's own calls before its first caller. */
    for (guint i = inference->candidates->len; i-- > 0;) {
        const Candidate *candidate = &g_array_index(inference->candidates, Candidate, i);
        guint32 callee = candidate->callee;

        if (!(inference->states[callee] & NEEDS_CALLER) || callee == main_function)
            continue;
        if (!is_believed(inference, candidate, &callers[callee])) {
            if (candidate->link != HANDED)
                inference->traits[callee] |= GMS_TRAIT_HAS_UNKNOWN_CALLERS;
            continue;
        }
        inference->states[candidate->caller] |= NEEDS_CALLER;
        if ((inference->states[callee] & (ESCAPES | COUNTED)) == ESCAPES &&
            !callers[callee].is_started)
            inference->traits[callee] |= GMS_TRAIT_HAS_UNKNOWN_CALLERS;
        if (gms_profile_find_arc(inference->profile, base + candidate->caller, base + callee) !=
            GMS_NONE)
            continue;

        GmsCallSite site = {.from = candidate->from,
                            .to = candidate->to,
                            .caller = base + candidate->caller,
                            .callee = base + callee,
                            .module = inference->module,
                            .kind = GMS_CALL_ARC,
                            .inferred = TRUE,
                            .slack = 1};
        g_array_append_val(sites, site);
    }
}

static void infer_in_module(GmsProfile *profile, guint32 module, GArray *sites)
{
    GmsProgram *program = profile->modules[module].program;
    guint32 count = gms_program_count_functions(program);
    g_autofree guint8 *states = g_new0(guint8, count);
    g_autoptr(GArray) stored = gms_program_list_stored_addresses(program);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Inference inference = {
        .profile = profile,
        .module = module,
        .program = program,
        .states = states,
        .traits = profile->gmon->traits + profile->modules[module].first_function,
        .stored = stored,
        .queue = queue,
        .candidates = candidates,
    };

    note_what_ran(&inference, count);
    while (inference.level_end < queue->len)
        read_level(&inference);
    /* Without any counted call, a graph of possible calls alone would be mere conjecture. */
    if (profile->n_sites > 0)
        add_sites(&inference, count, sites);
}

void gms_infer_calls(GmsProfile *profile)
{
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(GmsCallSite));

    profile->gmon->traits = g_new0(guint8, profile->n_functions + 1);
    for (guint32 module = 0; module < profile->n_modules; module++)
        infer_in_module(profile, module, sites);
    if (sites->len == 0)
        return;

    profile->sites = g_renew(GmsCallSite, profile->sites, profile->n_sites + sites->len + 1);
    memcpy(profile->sites + profile->n_sites, sites->data, sites->len * sizeof(GmsCallSite));
    profile->n_sites += sites->len;
    gms_profile_make_arcs(profile);
}
