#include "program/unwind/unwinder.h"

#include "base/limits.h"
#include "program/unwind/frame-table.h"
#include "program/unwind/frame.h"

/* How many likely frame pointers are followed before a scan gives up. */
#define MAX_GUESSES 16

/* An instruction that a stack has passed through. */
typedef struct {
    const GmsFrameRule *rule; /* or NULL */
    guint32 location;         /* GMS_NONE until the trace has it */
} Site;

typedef struct {
    gboolean is_opened;
    GmsFrameTable *table; /* NULL if the module's file is missing */
} Module;

struct _GmsUnwinder {
    GmsTrace *trace;
    const GmsModuleSearch *search;
    GArray *modules;
    GmsKeyTable site_ids; /* by module, offset and machine */
    GArray *sites;
    guint32 hidden_module; /* or GMS_NONE */

    /* The last walk. */
    const GmsAddressSpace *space;
    guint32 path[GMS_MAX_STACK_DEPTH]; /* sites, innermost first; GMS_NONE for an unmapped one */
    guint depth;
    GmsUnwindOutcome outcome;
};

static void clear_module(gpointer module)
{
    gms_frame_table_free(((Module *)module)->table);
}

GmsUnwinder *gms_unwinder_new(GmsTrace *trace, const GmsModuleSearch *search)
{
    GmsUnwinder *unwinder = g_new0(GmsUnwinder, 1);

    unwinder->trace = trace;
    unwinder->search = search;
    unwinder->modules = g_array_new(FALSE, TRUE, sizeof(Module));
    g_array_set_clear_func(unwinder->modules, clear_module);
    unwinder->sites = g_array_new(FALSE, FALSE, sizeof(Site));
    unwinder->hidden_module = GMS_NONE;
    return unwinder;
}

void gms_unwinder_free(GmsUnwinder *unwinder)
{
    if (!unwinder)
        return;
    g_array_unref(unwinder->modules);
    gms_key_table_clear(&unwinder->site_ids);
    g_array_unref(unwinder->sites);
    g_free(unwinder);
}

void gms_unwinder_hide_module(GmsUnwinder *unwinder, guint32 module)
{
    unwinder->hidden_module = module;
}

static GmsObject *open_object(const GmsModuleSearch *search, const GmsTraceModule *module)
{
    if (module->image)
        return gms_object_new(module->image, module->path, NULL);
    if (module->kind != GMS_TRACE_MODULE_FILE && module->kind != GMS_TRACE_MODULE_VDSO)
        return NULL;

    g_autofree char *path = gms_module_search_find(search, module, NULL);
    return path ? gms_object_open(path, FALSE, NULL) : NULL;
}

static GmsFrameTable *get_table(GmsUnwinder *unwinder, guint32 number)
{
    if (number >= unwinder->modules->len)
        g_array_set_size(unwinder->modules, number + 1);

    Module *module = &g_array_index(unwinder->modules, Module, number);
    if (!module->is_opened) {
        GmsObject *object = open_object(
            unwinder->search, &g_array_index(unwinder->trace->modules, GmsTraceModule, number));
        *module = (Module){TRUE, object ? gms_frame_table_new(object) : NULL};
    }
    return module->table;
}

static guint32 find_site(GmsUnwinder *unwinder, const GmsUnwindMachine *machine, guint64 address)
{
    const GmsMapping *mapping = gms_address_space_find(unwinder->space, address);

    if (!mapping)
        return GMS_NONE;

    guint64 offset = gms_mapping_offset_of(mapping, address);
    guint32 id = gms_key_table_add(&unwinder->site_ids, mapping->module, offset,
                                   machine ? machine->number : EM_NONE);
    if (id == unwinder->sites->len) {
        GmsFrameTable *table = machine ? get_table(unwinder, mapping->module) : NULL;
        Site site = {table ? gms_frame_table_find(table, machine, offset) : NULL, GMS_NONE};
        g_array_append_val(unwinder->sites, site);
    }
    return id;
}

/* The last frame's own rule. Code without one may still keep a frame pointer. */
static const GmsFrameRule *get_last_rule(const GmsUnwinder *unwinder, const GmsUnwindFrame *frame)
{
    guint32 site = unwinder->path[unwinder->depth - 1];
    const GmsFrameRule *rule =
        site == GMS_NONE ? NULL : g_array_index(unwinder->sites, Site, site).rule;

    return rule ? rule : &frame->machine->through_frame_pointer;
}

/* Adds the callers of the path's last frame, and leaves frame at the last one added. */
static GmsUnwindOutcome add_callers(GmsUnwinder *unwinder, GmsUnwindFrame *frame)
{
    const GmsFrameRule *guess = &frame->machine->through_frame_pointer, *previous = NULL;
    guint frame_pointer = frame->machine->frame_pointer;

    for (;;) {
        const GmsFrameRule *rule = get_last_rule(unwinder, frame);
        gboolean ends_chain = rule == guess && previous == guess &&
                              gms_thread_state_knows(&frame->state, frame_pointer) &&
                              frame->state.registers[frame_pointer] == 0;
        if (rule->is_outermost || ends_chain)
            return 0;
        if (unwinder->depth == GMS_MAX_STACK_DEPTH || !gms_unwind_frame_step(frame, rule))
            return GMS_UNWIND_CUT_SHORT;
        if (frame->state.pc == 0)
            return rule == guess ? GMS_UNWIND_CUT_SHORT : 0;

        /* The byte before a return address lies in the call, which may end its function. */
        guint32 site =
            find_site(unwinder, frame->machine, frame->state.pc - !rule->is_signal_frame);
        if (site == GMS_NONE)
            return GMS_UNWIND_CUT_SHORT | GMS_UNWIND_UNMAPPED;
        unwinder->path[unwinder->depth++] = site;
        previous = rule;
    }
}

/* Whether caller's frame, in the same module, called the path's last frame directly. */
static gboolean calls_last_frame(GmsUnwinder *unwinder, guint64 return_address)
{
    const GmsMapping *mapping = gms_address_space_find(unwinder->space, return_address);
    guint32 site = unwinder->path[unwinder->depth - 1];

    if (!mapping || site == GMS_NONE || mapping->module != unwinder->site_ids.keys[site].first)
        return FALSE;
    GmsFrameTable *table = get_table(unwinder, mapping->module);
    return table &&
           gms_frame_table_is_call_to(table, gms_mapping_offset_of(mapping, return_address),
                                      unwinder->site_ids.keys[site].second);
}

/* Takes each slot of the stack for the frame pointer, until the walk from one reaches the root. */
static gboolean scan(GmsUnwinder *unwinder, const GmsUnwindFrame *stuck, gboolean only_direct_calls)
{
    const GmsUnwindMachine *machine = stuck->machine;
    guint depth = unwinder->depth, guesses = 0, word = machine->word_size;
    guint64 return_address;

    for (guint64 slot = stuck->state.registers[machine->stack_pointer];
         guesses < MAX_GUESSES && gms_unwind_frame_read(stuck, slot + word, word, &return_address);
         slot += word) {
        return_address &= stuck->code_mask;
        if (only_direct_calls ? !calls_last_frame(unwinder, return_address)
                              : !gms_address_space_find(unwinder->space, return_address))
            continue;

        GmsUnwindFrame frame = *stuck;
        gms_thread_state_set(&frame.state, machine->frame_pointer, slot);
        if (add_callers(unwinder, &frame) == 0 && unwinder->depth > depth)
            return TRUE;
        unwinder->depth = depth;
        guesses++;
    }
    return FALSE;
}

/* An authentication code takes the bits above the process's address space, whose size varies. */
static guint64 find_code_mask(const GmsAddressSpace *space, guint64 stack_pointer)
{
    guint64 top = gms_address_space_get_top(space) | stack_pointer;

    return G_MAXUINT64 >> __builtin_clzll(top | 1);
}

GmsUnwindOutcome gms_unwinder_walk(GmsUnwinder *unwinder, const GmsAddressSpace *space,
                                   const GmsThreadState *state)
{
    const GmsUnwindMachine *machine = gms_unwind_machine_find(state->machine);

    unwinder->space = space;
    unwinder->path[0] = find_site(unwinder, machine, state->pc);
    unwinder->depth = 1;
    unwinder->outcome = unwinder->path[0] == GMS_NONE ? GMS_UNWIND_UNMAPPED : 0;
    if (!machine || !gms_thread_state_knows(state, machine->stack_pointer))
        return unwinder->outcome |= GMS_UNWIND_CUT_SHORT;

    guint64 sp = state->registers[machine->stack_pointer];
    GmsUnwindFrame frame = {
        .state = *state,
        .machine = machine,
        .stack_start = sp,
        .code_mask = machine->signs_return_addresses ? find_code_mask(space, sp) : G_MAXUINT64,
    };
    GmsUnwindOutcome outcome = add_callers(unwinder, &frame);

    /* A frame's variables may hold return addresses left by earlier calls, so a slot that is known
     * to lead to the right function is tried first. */
    if (outcome == GMS_UNWIND_CUT_SHORT &&
        !gms_thread_state_knows(&frame.state, machine->frame_pointer) &&
        (scan(unwinder, &frame, TRUE) || scan(unwinder, &frame, FALSE)))
        outcome = GMS_UNWIND_GUESSED;
    return unwinder->outcome |= outcome;
}

static guint32 intern_site(GmsUnwinder *unwinder, guint32 id)
{
    if (id == GMS_NONE)
        return gms_trace_intern_mark(unwinder->trace, GMS_TRACE_MARK_UNMAPPED);

    Site *site = &g_array_index(unwinder->sites, Site, id);
    if (site->location == GMS_NONE) {
        /* A handler returns to the first byte of the signal trampoline, which no call precedes. */
        const GmsKey *key = &unwinder->site_ids.keys[id];
        guint64 offset = key->second + (site->rule && site->rule->is_signal_frame);
        site->location = gms_trace_intern_location(unwinder->trace, key->first, offset);
    }
    return site->location;
}

guint32 gms_unwinder_intern(GmsUnwinder *unwinder)
{
    GmsTrace *trace = unwinder->trace;
    guint32 stack = GMS_NONE;

    if (unwinder->outcome & GMS_UNWIND_CUT_SHORT)
        stack = gms_trace_intern_stack(trace, GMS_NONE,
                                       gms_trace_intern_mark(trace, GMS_TRACE_MARK_CUT_SHORT));
    for (guint i = unwinder->depth; i-- > 0;) {
        guint32 site = unwinder->path[i];
        gboolean is_hidden =
            site != GMS_NONE && unwinder->site_ids.keys[site].first == unwinder->hidden_module;

        /* Every stack needs a frame, so the outermost is kept. */
        if (!is_hidden || stack == GMS_NONE)
            stack = gms_trace_intern_stack(trace, stack, intern_site(unwinder, site));
    }
    return stack;
}

guint32 gms_unwinder_unwind(GmsUnwinder *unwinder, const GmsAddressSpace *space,
                            const GmsThreadState *state, GmsUnwindOutcome *outcome)
{
    GmsUnwindOutcome result = gms_unwinder_walk(unwinder, space, state);

    if (outcome)
        *outcome = result;
    return gms_unwinder_intern(unwinder);
}
