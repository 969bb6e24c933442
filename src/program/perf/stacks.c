#include "program/perf/stacks.h"

#include <linux/perf_event.h>

#include "base/limits.h"

/* The locations of the frames that were not unwound, innermost first. */
typedef struct {
    const GmsPerfStacks *stacks;
    const GmsAddressSpace *space;
    guint32 locations[GMS_MAX_STACK_DEPTH];
    guint depth;
    guint n_user_frames; /* in mapped code */
    gboolean cut_short;
} Frames;

/* perf's numbers of the program counter. */
enum { PERF_X86_IP = 8, PERF_ARM64_PC = 32, PERF_X86_R8 = 16 };

static gboolean has_call_branches(const GmsPerfEvent *event)
{
    return (event->sample_type & PERF_SAMPLE_BRANCH_STACK) &&
           (event->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK);
}

gboolean gms_perf_event_has_stacks(const GmsPerfEvent *event)
{
    return (event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER)) ||
           has_call_branches(event);
}

/* A file that was cut short has lost the name of its machine, but each machine has its own set of
 * registers that perf asks for. */
static guint16 find_machine(const GmsPerfHeader *header, const GmsPerfEvent *event,
                            gboolean is_32_bit)
{
    const char *arch = header->arch;
    guint64 mask = event->user_registers;

    if (header->big_endian)
        return EM_NONE;
    if (arch ? g_str_equal(arch, "x86_64") || g_str_has_suffix(arch, "86") : mask == 0xff0fff)
        return is_32_bit ? EM_386 : EM_X86_64;
    if (arch ? g_str_equal(arch, "aarch64") || g_str_equal(arch, "arm64")
             : (mask & G_GUINT64_CONSTANT(0x3fffffffff)) == G_GUINT64_CONSTANT(0x1ffffffff))
        return is_32_bit ? EM_NONE : EM_AARCH64;
    return EM_NONE;
}

/* The DWARF number of one of perf's registers, or -1. */
static int to_dwarf_number(guint16 machine, guint number)
{
    /* perf's order is ax, bx, cx, dx, si, di, bp, sp. */
    static const guint8 x86_64[] = {0, 3, 2, 1, 4, 5, 6, 7}, x86[] = {0, 3, 1, 2, 6, 7, 5, 4};

    if (machine == EM_AARCH64)
        return number < PERF_ARM64_PC ? (int)number : -1;
    if (number < G_N_ELEMENTS(x86))
        return machine == EM_386 ? x86[number] : x86_64[number];
    if (machine == EM_X86_64 && number >= PERF_X86_R8 && number < PERF_X86_R8 + 8)
        return (int)number - PERF_X86_R8 + 8;
    return -1;
}

/* FALSE if the sample has nothing that can be unwound. */
static gboolean read_state(const GmsPerfHeader *header, const GmsPerfEvent *event,
                           const GmsPerfSample *sample, GmsThreadState *state)
{
    if (!(event->sample_type & PERF_SAMPLE_STACK_USER) || !gms_cursor_left(&sample->registers))
        return FALSE;

    guint16 machine = find_machine(header, event, sample->is_32_bit);
    guint pc = machine == EM_AARCH64 ? PERF_ARM64_PC : PERF_X86_IP;
    if (machine == EM_NONE || !(event->user_registers >> pc & 1))
        return FALSE;

    const guint8 *at = sample->registers.at;
    *state = (GmsThreadState){
        .machine = machine,
        .stack = sample->stack.at,
        .stack_size = gms_cursor_left(&sample->stack),
    };
    for (guint64 mask = event->user_registers; mask; mask &= mask - 1, at += 8) {
        guint number = __builtin_ctzll(mask);
        int dwarf_number = to_dwarf_number(machine, number);
        guint64 value = gms_read_word(at, machine == EM_386 ? 4 : 8, FALSE);
        if (number == pc)
            state->pc = value;
        else if (dwarf_number >= 0)
            gms_thread_state_set(state, dwarf_number, value);
    }
    return TRUE;
}

/* mode is PERF_RECORD_MISC_KERNEL, _USER or that of something whose mappings are unknown. */
static void add_frame(Frames *frames, guint mode, guint64 address)
{
    GmsTrace *trace = frames->stacks->trace;
    const GmsMapping *mapping =
        mode == PERF_RECORD_MISC_USER ? gms_address_space_find(frames->space, address) : NULL;
    guint32 location;

    frames->n_user_frames += mapping != NULL;
    if (mode == PERF_RECORD_MISC_KERNEL) {
        location = gms_perf_kernel_locate(frames->stacks->kernel, address);
    } else if (mapping) {
        location = gms_trace_intern_location(trace, mapping->module,
                                             gms_mapping_offset_of(mapping, address));
    } else {
        /* Code without frame pointers leads the kernel through several words that are no code. */
        location = gms_trace_intern_mark(trace, GMS_TRACE_MARK_UNMAPPED);
        if (frames->depth > 0 && frames->locations[frames->depth - 1] == location)
            return;
    }
    if (frames->depth < GMS_MAX_STACK_DEPTH)
        frames->locations[frames->depth++] = location;
    else
        frames->cut_short = TRUE;
}

static void add_callchain(Frames *frames, const GmsPerfEvent *event, const GmsPerfRecord *record,
                          gboolean skip_user)
{
    GmsCursor chain = record->sample.callchain;
    guint mode = record->mode, count = 0;
    gboolean is_caller = FALSE;

    for (const guint8 *bytes; (bytes = gms_cursor_take(&chain, 8));) {
        guint64 address = gms_read_u64(bytes, chain.big_endian);

        if (address >= (guint64)PERF_CONTEXT_MAX) {
            mode = address == (guint64)PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
                   : address == (guint64)PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER
                                                           : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
            is_caller = FALSE;
            continue;
        }
        /* The first address of each mode is where it was interrupted, and the rest are returns. */
        if (address != 0 && !(skip_user && mode == PERF_RECORD_MISC_USER))
            add_frame(frames, mode, address - is_caller);
        is_caller = TRUE;
        count++;
    }
    frames->cut_short |= count >= event->max_callchain && !skip_user;
}

static void add_call_branches(Frames *frames, GmsCursor branches)
{
    for (const guint8 *bytes; (bytes = gms_cursor_take(&branches, 24));)
        add_frame(frames, PERF_RECORD_MISC_USER, gms_read_u64(bytes, branches.big_endian));
}

/* A function without any caller is one that kept no frame pointer, or is on a machine whose copied
 * stacks cannot be unwound. What the kernel found beyond it was no code. */
static void check_callers(Frames *frames, const GmsPerfSample *sample)
{
    const GArray *locations = frames->stacks->trace->locations;

    if (frames->n_user_frames > 1 ||
        (frames->n_user_frames == 0 && !gms_cursor_left(&sample->stack)))
        return;
    frames->cut_short = TRUE;
    if (frames->depth > 1 &&
        g_array_index(locations, GmsTraceLocation, frames->locations[frames->depth - 1]).mark)
        frames->depth--;
}

guint32 gms_perf_stacks_add(const GmsPerfStacks *stacks, const GmsPerfRecord *record,
                            const GmsAddressSpace *space)
{
    const GmsPerfEvent *event = gms_perf_header_get_event(stacks->header, record->event);
    const GmsPerfSample *sample = &record->sample;
    GmsThreadState state;
    gboolean unwinds = read_state(stacks->header, event, sample, &state);
    gboolean in_user = record->mode == PERF_RECORD_MISC_USER;
    Frames frames; /* too large to clear for each sample */

    frames.stacks = stacks;
    frames.space = space;
    frames.depth = frames.n_user_frames = 0;
    frames.cut_short = FALSE;

    /* A callchain starts with the sampled instruction, unless it leaves that mode out. */
    GmsCursor chain = sample->callchain;
    guint64 first = gms_cursor_uint(&chain, 8);
    if (!in_user && first == (guint64)PERF_CONTEXT_USER)
        add_frame(&frames, record->mode, sample->ip);
    add_callchain(&frames, event, record, unwinds);
    if (frames.depth == 0 && !(unwinds && in_user))
        add_frame(&frames, record->mode, sample->ip);

    if (!unwinds && has_call_branches(event))
        add_call_branches(&frames, sample->branches);
    if (!unwinds && gms_perf_event_has_stacks(event))
        check_callers(&frames, sample);

    GmsTrace *trace = stacks->trace;
    guint32 stack = GMS_NONE;
    if (frames.cut_short)
        stack = gms_trace_intern_stack(trace, GMS_NONE,
                                       gms_trace_intern_mark(trace, GMS_TRACE_MARK_CUT_SHORT));
    else if (unwinds)
        stack = gms_unwinder_unwind(stacks->unwinder, space, &state, NULL);
    while (frames.depth > 0)
        stack = gms_trace_intern_stack(trace, stack, frames.locations[--frames.depth]);
    return stack;
}
