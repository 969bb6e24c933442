#include "model/job/stacks.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sort.h"
#include "base/text.h"
#include "formats/job/core-file.h"
#include "model/job/loader.h"
#include "model/notice.h"
#include "program/names.h"

typedef struct {
    const GmsCoreThread *parsed;
    const guint64 *addresses;
    guint32 rank;
    gboolean first;
} Thread;

typedef struct {
    GmsJobLoader *loader;
    GmsProgram *program;
    GArray *threads;
    GArray *lookups; /* every guint64 address to decode, ascending */
    GmsFrames *decoded;
} Decoder;

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

static int compare_threads(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const Thread *)a)->rank, ((const Thread *)b)->rank);
}

static guint32 rank_of(const GmsJobFile *file, const GmsCoreThread *thread, guint32 fallback)
{
    guint32 rank = thread->rank != GMS_NONE ? thread->rank : gms_job_number_in_name(file->input);

    return rank != GMS_NONE ? rank : fallback;
}

/* owners maps each rank to its file. A file may hold many ranks, as after "cat core.*". */
static void add_threads(Decoder *decoder, GHashTable *owners, const GmsJobFile *file,
                        guint32 position)
{
    const GmsCoreFile *core = file->parsed;
    const GmsCoreThread *threads = (const GmsCoreThread *)(gpointer)core->threads->data;

    for (guint i = 0; i < core->threads->len; i++) {
        guint32 rank = rank_of(file, &threads[i], position);
        if (g_hash_table_contains(owners, GUINT_TO_POINTER(rank))) {
            gms_job_reject_because(decoder->loader, file->input,
                                   _("rank %u has a core file already"), rank);
            return;
        }
    }
    for (guint i = 0; i < core->threads->len; i++) {
        Thread thread = {
            .parsed = &threads[i],
            .addresses = &g_array_index(core->addresses, guint64, threads[i].first_address),
            .rank = rank_of(file, &threads[i], position),
        };
        thread.first = g_hash_table_add(owners, GUINT_TO_POINTER(thread.rank)) || threads[i].signal;
        g_array_append_val(decoder->threads, thread);
    }
    if (core->warning)
        gms_job_warn(decoder->loader, core->warning);
}

/* ARM marks Thumb code in an address's lowest bit. */
static guint64 strip_mode(const GmsProgram *program, guint64 address)
{
    return gms_program_get_info(program)->arch == GMS_ARCH_ARM ? address & ~(guint64)1 : address;
}

/* A return address belongs to whatever follows the call, so the byte before is looked up. */
static guint64 find_lookup(const Decoder *decoder, const Thread *thread, guint32 depth)
{
    guint64 address = strip_mode(decoder->program, thread->addresses[depth]);

    return depth == 0 && thread->parsed->has_fault ? address : address - 1;
}

static void list_lookups(Decoder *decoder)
{
    const GmsProgramInfo *info = gms_program_get_info(decoder->program);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);

    for (guint i = 0; i < decoder->threads->len; i++) {
        const Thread *thread = &g_array_index(decoder->threads, Thread, i);

        for (guint32 depth = 0; depth < thread->parsed->n_addresses; depth++) {
            guint64 lookup = find_lookup(decoder, thread, depth);
            if (!gms_program_info_has_code(info, lookup) || g_hash_table_contains(seen, &lookup))
                continue;
            g_hash_table_add(seen, g_memdup2(&lookup, sizeof lookup));
            g_array_append_val(decoder->lookups, lookup);
        }
    }
    g_array_sort(decoder->lookups, compare_addresses);
}

/* The frames' names are left for later, since most threads only join a stack that has them. */
static void decode(const Decoder *decoder, const Thread *thread, GArray *frames)
{
    g_array_set_size(frames, 0);
    for (guint32 depth = 0; depth < thread->parsed->n_addresses; depth++) {
        guint64 lookup = find_lookup(decoder, thread, depth);
        GmsStackFrame frame = {.address = thread->addresses[depth], .function = GMS_NONE};
        guint index;

        if (!g_array_binary_search(decoder->lookups, &lookup, compare_addresses, &index)) {
            g_array_append_val(frames, frame);
            continue;
        }
        frame.function = gms_program_function_at(decoder->program, lookup);
        for (guint32 i = decoder->decoded->first[index]; i < decoder->decoded->first[index + 1];
             i++) {
            frame.place = decoder->decoded->frames[i].place;
            frame.name = decoder->decoded->frames[i].inlined;
            frame.inlined = frame.name != NULL;
            g_array_append_val(frames, frame);
        }
    }
}

/* Threads are alike if they are on the same lines. Without lines, a call is known by its address,
 * but not the innermost frame, which a loop moves. Libraries lie elsewhere in each process. */
static GBytes *make_key(const Thread *thread, const GArray *frames)
{
    GByteArray *key = g_byte_array_new();
    guint32 head[] = {thread->first, thread->parsed->signal};

    g_byte_array_append(key, (const guint8 *)head, sizeof head);
    for (guint i = 0; i < frames->len; i++) {
        const GmsStackFrame *frame = &g_array_index(frames, GmsStackFrame, i);
        gboolean by_address = !frame->place.file && frame->function != GMS_NONE && i > 0;
        guint64 words[] = {frame->function, (guintptr)frame->name, (guintptr)frame->place.file,
                           by_address ? frame->address : frame->place.line};

        g_byte_array_append(key, (const guint8 *)words, sizeof words);
    }
    return g_byte_array_free_to_bytes(key);
}

static GmsStack start_stack(const Decoder *decoder, const Thread *thread, const GArray *frames)
{
    const char *signal_name = thread->parsed->signal_name;
    GmsStack stack = {
        .n_frames = frames->len,
        .frames = g_memdup2(frames->data, frames->len * sizeof(GmsStackFrame)),
        .first_thread = thread->first,
        .signal = thread->parsed->signal,
        .signal_name = *signal_name ? gms_text_intern(signal_name) : NULL,
    };

    for (guint32 i = 0; i < stack.n_frames; i++) {
        GmsStackFrame *frame = &stack.frames[i];

        if (frame->inlined) {
            g_autofree char *short_name = gms_name_shorten(frame->name);
            frame->short_name = gms_text_intern(short_name);
        } else if (frame->function != GMS_NONE) {
            frame->name = gms_program_function_name(decoder->program, frame->function);
            frame->short_name = gms_program_function_short_name(decoder->program, frame->function);
        }
    }
    return stack;
}

/* Threads come in the order of their ranks. The array doubles when its length is a power of two. */
static void join_stack(GmsStack *stack, guint32 rank)
{
    stack->n_threads++;
    if (stack->n_ranks > 0 && stack->ranks[stack->n_ranks - 1] == rank)
        return;
    if ((stack->n_ranks & (stack->n_ranks - 1)) == 0)
        stack->ranks = g_renew(guint32, stack->ranks, MAX(2 * (gsize)stack->n_ranks, 1));
    stack->ranks[stack->n_ranks++] = rank;
}

static GmsStacks *merge(const Decoder *decoder, guint32 n_ranks)
{
    g_autoptr(GHashTable) indices =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(GmsStackFrame));
    GArray *merged = g_array_new(FALSE, FALSE, sizeof(GmsStack));

    g_array_sort(decoder->threads, compare_threads);
    for (guint i = 0; i < decoder->threads->len; i++) {
        const Thread *thread = &g_array_index(decoder->threads, Thread, i);
        gpointer index;

        decode(decoder, thread, frames);
        g_autoptr(GBytes) key = make_key(thread, frames);
        if (!g_hash_table_lookup_extended(indices, key, NULL, &index)) {
            GmsStack stack = start_stack(decoder, thread, frames);
            index = GUINT_TO_POINTER(merged->len);
            g_hash_table_insert(indices, g_steal_pointer(&key), index);
            g_array_append_val(merged, stack);
        }
        join_stack(&g_array_index(merged, GmsStack, GPOINTER_TO_UINT(index)), thread->rank);
    }

    GmsStacks *stacks = g_new(GmsStacks, 1);
    stacks->n_ranks = n_ranks;
    stacks->n_stacks = merged->len;
    stacks->stacks = (GmsStack *)(gpointer)g_array_free(merged, FALSE);
    gms_stacks_order(stacks);
    return stacks;
}

/* A rebuilt program has code at the same addresses, but seldom a call just before each. */
static gboolean follow_calls(GmsProgram *program, const GmsStacks *stacks)
{
    enum { MOST_CHECKED = 1000 };
    guint good = 0, bad = 0;

    for (guint32 i = 0; i < stacks->n_stacks; i++) {
        const GmsStackFrame *frames = stacks->stacks[i].frames;

        for (guint32 j = 1; j < stacks->stacks[i].n_frames && good + bad < MOST_CHECKED; j++) {
            guint64 address = strip_mode(program, frames[j].address), found;

            if (frames[j].function == GMS_NONE || frames[j - 1].function == GMS_NONE ||
                frames[j - 1].inlined)
                continue;
            if (gms_program_find_return(program, address, address + 1, frames[j - 1].function,
                                        &found))
                good++;
            else
                bad++;
        }
    }
    return bad <= good || gms_program_get_info(program)->arch == GMS_ARCH_OTHER;
}

static void reject_all(const Decoder *decoder, const GArray *files)
{
    const GmsProgramInfo *info = gms_program_get_info(decoder->program);

    for (guint i = 0; i < files->len; i++) {
        const GmsInput *input = g_array_index(files, GmsJobFile, i).input;
        g_autoptr(GError) problem = NULL;

        gms_fail(&problem, GMS_ERROR_MISMATCH, input->name,
                 info->is_relocatable
                     ? _("none of its addresses is in %s; that is another program, or was loaded "
                         "at another address since it was not linked with -no-pie")
                     : _("none of its addresses is in %s, so another program wrote it"),
                 info->name);
        gms_job_reject(decoder->loader, input, problem);
    }
}

void gms_job_load_stacks(GmsJobLoader *loader)
{
    const GmsProfile *profile = loader->profile;
    g_autoptr(GArray) files =
        gms_job_read_files(loader, GMS_KIND_CORE, (GmsJobParser)gms_core_file_parse,
                           (GDestroyNotify)gms_core_file_free);
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    g_autoptr(GArray) lookups = g_array_new(FALSE, FALSE, sizeof(guint64));
    Decoder decoder = {loader, profile->modules[0].program, threads, lookups, NULL};

    if (files->len == 0)
        return;
    for (guint i = 0; i < files->len; i++)
        add_threads(&decoder, owners, &g_array_index(files, GmsJobFile, i), i);
    list_lookups(&decoder);
    if (lookups->len == 0 && !profile->options->force) {
        reject_all(&decoder, files);
        return;
    }

    g_autoptr(GmsFrames) decoded = gms_program_locate(
        decoder.program, (const guint64 *)(gpointer)lookups->data, lookups->len, loader->progress);
    if (!decoded)
        return;
    decoder.decoded = decoded;
    loader->job->stacks = merge(&decoder, g_hash_table_size(owners));
    loader->job->has_stacks = TRUE;
    if (!follow_calls(decoder.program, loader->job->stacks))
        gms_notices_add(loader->notices, "stacks-mismatch", GMS_NOTICE_WARNING,
                        _("Use the executable that wrote the core files."),
                        _("Most return addresses in the stacks follow no call in %s. It may have "
                          "been rebuilt, and then the names and lines are wrong."),
                        profile->name);
}

void gms_stacks_free(GmsStacks *stacks)
{
    for (guint32 i = 0; i < stacks->n_stacks; i++) {
        g_free(stacks->stacks[i].frames);
        g_free(stacks->stacks[i].ranks);
    }
    g_free(stacks->stacks);
    g_free(stacks);
}

char *gms_stack_ranks_to_text(const GmsStack *stack, guint most_items)
{
    return gms_ids_to_text(stack->ranks, stack->n_ranks, most_items);
}

GArray *gms_stack_list_functions(const GmsStack *stack)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 last = GMS_NONE;

    for (guint32 i = stack->n_frames; i-- > 0;) {
        guint32 function = stack->frames[i].function;

        if (function != GMS_NONE && function != last) {
            g_array_append_val(functions, function);
            last = function;
        }
    }
    return functions;
}

guint32 gms_stack_find_main_frame(const GmsStack *stack)
{
    for (guint32 i = 0; i < stack->n_frames; i++)
        if (stack->frames[i].place.file)
            return i;
    for (guint32 i = 0; i < stack->n_frames; i++)
        if (stack->frames[i].function != GMS_NONE)
            return i;
    return 0;
}
