#include "load/gmon/library-calls.h"

#include "base/sort.h"
#include "model/gmon/gmon-source.h"
#include "program/loops/control-flow.h"
#include "program/names.h"
#include "program/uses.h"

/* A wider bin holds too much else to be a clue to one call. */
#define WIDEST_BIN 16
/* In a loop, this many instructions on each side of a call are clues if they always run with it. */
#define NEAR_STEPS 6
#define NEAR_BYTES 32
/* Bounds the time that decoding adds to loading. */
#define MOST_DECODED_STEPS 100000

typedef struct {
    char *symbol;
    guint32 bin, caller;
} Clue;

static void clear_clue(gpointer data)
{
    g_free(((Clue *)data)->symbol);
}

/* The executable's bin that holds address, or GMS_NONE. */
static guint32 find_bin(const GmsGmonData *gmon, guint64 address)
{
    guint32 low = 0, high = gmon->n_bins;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;

        if (gmon->bins[middle].module == 0 && gmon->bins[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == gmon->n_bins)
        return GMS_NONE;

    const GmsBin *bin = &gmon->bins[low];
    return bin->module == 0 && bin->start <= address && bin->end - bin->start <= WIDEST_BIN
               ? low
               : GMS_NONE;
}

static void add_clue(GArray *clues, const GmsProfile *profile, const GmsUse *use, guint32 caller,
                     guint64 address)
{
    guint32 bin = find_bin(profile->gmon, address);
    char *symbol =
        bin != GMS_NONE ? gms_program_use_symbol(profile->modules[0].program, use) : NULL;

    if (symbol)
        g_array_append_val(clues, ((Clue){symbol, bin, caller}));
}

static gboolean has_samples_near(const GmsGmonData *gmon, guint64 address)
{
    for (guint64 at = address - NEAR_BYTES; at != address + NEAR_BYTES; at += 4)
        if (find_bin(gmon, at) != GMS_NONE)
            return TRUE;
    return FALSE;
}

static int compare_address_to_step(const void *address, const void *step)
{
    return GMS_COMPARE(*(const guint64 *)address, ((const GmsStep *)step)->address);
}

/* A fast processor may never stop in the stub or at the return, but only beside them. */
static void add_loop_clues(GArray *clues, const GmsProfile *profile, const GmsControlFlow *flow,
                           const GmsUse *use, guint32 caller)
{
    const GmsStep *next =
        bsearch(&use->end, flow->steps, flow->n_steps, sizeof *next, compare_address_to_step);

    if (!next || next == flow->steps)
        return;

    guint32 call = next - 1 - flow->steps;
    const GmsBasicBlock *block = &flow->blocks[flow->steps[call].block];
    for (guint32 step = MAX(block->first, call - MIN(call, NEAR_STEPS));
         block->loop != GMS_NONE && step <= MIN(block->last, call + NEAR_STEPS); step++)
        add_clue(clues, profile, use, caller, flow->steps[step].address);
}

static void add_clues_of(GArray *clues, const GmsProfile *profile, guint32 function, GArray *uses,
                         guint64 *decoded_steps)
{
    GmsProgram *program = profile->modules[0].program;
    g_autoptr(GmsControlFlow) flow = NULL;
    gboolean may_decode = *decoded_steps < MOST_DECODED_STEPS;

    gms_program_list_uses(program, function, uses);
    for (guint i = 0; i < uses->len; i++) {
        const GmsUse *use = &g_array_index(uses, GmsUse, i);
        gboolean has_stub =
            use->kind == GMS_USE_CALL && use->piece &&
            gms_program_function_kind(program, use->piece->function) == GMS_FUNCTION_STUB;

        if (!has_stub && use->kind != GMS_USE_IMPORT)
            continue;
        add_clue(clues, profile, use, function, use->end);
        for (guint64 at = 0; has_stub && at < MIN(use->piece->end - use->piece->start, NEAR_BYTES);
             at += 4)
            add_clue(clues, profile, use, GMS_NONE, use->piece->start + at);
        if (may_decode && has_samples_near(profile->gmon, use->end)) {
            flow = gms_control_flow_new(program, function);
            *decoded_steps += flow ? flow->n_steps : 0;
            may_decode = FALSE;
        }
        if (flow)
            add_loop_clues(clues, profile, flow, use, function);
    }
}

/* A call that is made often enough to matter lies in a function that has samples. */
static GArray *list_clues(const GmsProfile *profile)
{
    const GmsProgram *program = profile->modules[0].program;
    guint32 count = gms_program_count_functions(program);
    g_autofree guint8 *is_read = g_new0(guint8, count);
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(GmsUse));
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(Clue));
    guint64 decoded_steps = 0;

    g_array_set_clear_func(clues, clear_clue);
    for (guint32 l = 0; l < profile->n_locations; l++) {
        guint32 function = profile->locations[l].function;

        if (function >= count || is_read[function] ||
            gms_program_function_kind(program, function) != GMS_FUNCTION_CODE)
            continue;
        is_read[function] = TRUE;
        add_clues_of(clues, profile, function, uses, &decoded_steps);
    }
    return clues;
}

/* A stub may lead to code that is sampled: a far function, or one in a profiled library. */
static void drop_sampled_symbols(const GmsProfile *profile, GHashTable *symbols)
{
    for (guint32 m = 0; m < profile->n_modules && g_hash_table_size(symbols) > 0; m++) {
        guint32 count;
        const GmsPiece *pieces = gms_program_get_pieces(profile->modules[m].program, &count);

        for (guint32 i = 0; i < count; i++)
            g_hash_table_remove(symbols, pieces[i].symbol);
    }
}

void gms_find_library_calls(GmsProfile *profile)
{
    GmsGmonData *gmon = profile->gmon;
    g_autoptr(GArray) clues = list_clues(profile);
    /* From each symbol to its first clue, whose place in calls is in call_of_clue. */
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint32 *call_of_clue = gms_ids_new(clues->len);
    Clue *all = (Clue *)(void *)clues->data;

    for (guint i = clues->len; i-- > 0;)
        g_hash_table_insert(symbols, all[i].symbol, &all[i]);
    drop_sampled_symbols(profile, symbols);

    gmon->library_calls = g_array_new(FALSE, FALSE, sizeof(GmsLibraryCall));
    gmon->library_call_of_bin = gms_ids_new(gmon->n_bins);
    for (guint i = 0; i < clues->len; i++) {
        const Clue *first = g_hash_table_lookup(symbols, all[i].symbol);

        if (first == &all[i]) {
            g_autofree char *whole = gms_name_demangle(first->symbol);
            g_autofree char *name = gms_name_shorten(whole);
            GmsLibraryCall call = {gms_profile_keep_text(profile, name), GMS_NONE};

            call_of_clue[i] = gmon->library_calls->len;
            g_array_append_val(gmon->library_calls, call);
        }
        if (!first)
            continue;
        gmon->library_call_of_bin[all[i].bin] = call_of_clue[first - all];
        if (all[i].caller != GMS_NONE)
            g_array_index(gmon->library_calls, GmsLibraryCall, call_of_clue[first - all]).caller =
                all[i].caller;
    }
}
