#include "record/timer/sampler.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "base/installation.h"
#include "record/targets/usage.h"
#include "record/timer/channel.h"

#define LIBRARY_NAME "libgmonscope-preload.so"
#define BASE_SLOTS 128
#define SLOTS_PER_PROCESSOR 16

struct _GmsTimerSampler {
    GmsTargets *targets;
    char *library;
    int id;
    /* The recorded program can write all over the channel, so no size in it is trusted. */
    GmsChannel *channel;
    guint n_slots;
};

static gboolean create_channel(GmsTimerSampler *sampler, GError **error)
{
    struct stat pid_namespace = {0};

    /* Unlike a file, this needs no descriptor in the program and counts against no quota. */
    sampler->id = shmget(IPC_PRIVATE, sizeof(GmsChannel) + sampler->n_slots * sizeof(GmsMessage),
                         IPC_CREAT | SHM_NORESERVE | 0600);
    if (sampler->id < 0)
        return gms_fail_errno(error, _("shared memory"), errno);

    GmsChannel *channel = shmat(sampler->id, NULL, 0);
    int cause = errno;
    /* Linux lets others attach until the last has gone, so nothing is left behind by a kill. */
    shmctl(sampler->id, IPC_RMID, NULL);
    if ((gintptr)channel == -1)
        return gms_fail_errno(error, _("shared memory"), cause);

    stat("/proc/self/ns/pid", &pid_namespace);
    channel->key = (guint64)g_random_int() << 32 | g_random_int();
    channel->pid_namespace = pid_namespace.st_ino;
    channel->period = sampler->targets->period;
    channel->n_slots = sampler->n_slots;
    sampler->channel = channel;
    return TRUE;
}

/* The library's frames are no part of the program, and their file changes with each release. */
static void hide_library(const GmsTimerSampler *sampler)
{
    GmsTargets *targets = sampler->targets;
    g_autofree char *mapped_path = realpath(sampler->library, NULL);

    if (mapped_path)
        gms_unwinder_hide_module(targets->unwinder,
                                 gms_mapped_modules_find(targets->modules, mapped_path));
}

GmsTimerSampler *gms_timer_sampler_new(GmsTargets *targets, GError **error)
{
    g_autoptr(GmsTimerSampler) sampler = g_new0(GmsTimerSampler, 1);

    sampler->targets = targets;
    sampler->n_slots =
        MIN(BASE_SLOTS + SLOTS_PER_PROCESSOR * g_get_num_processors(), GMS_CHANNEL_MAX_SLOTS);
    sampler->library = gms_installation_find(LIBRARY_NAME, "preload", GMS_BIN_TO_PKGLIBDIR, error);
    if (!sampler->library || !create_channel(sampler, error))
        return NULL;
    hide_library(sampler);
    return g_steal_pointer(&sampler);
}

void gms_timer_sampler_free(GmsTimerSampler *sampler)
{
    if (sampler->channel) {
        sampler->channel->is_closed = TRUE;
        shmdt(sampler->channel);
    }
    g_free(sampler->library);
    g_free(sampler);
}

static GStrv append_to_list(GStrv environment, const char *variable, const char *item)
{
    const char *before = g_environ_getenv(environment, variable);
    g_autofree char *list = before && *before ? g_strjoin(":", before, item, NULL) : g_strdup(item);

    return g_environ_setenv(environment, variable, list, TRUE);
}

GStrv gms_timer_sampler_add_to_environment(const GmsTimerSampler *sampler, GStrv environment)
{
    g_autofree char *channel =
        g_strdup_printf("%d:%" G_GUINT64_FORMAT, sampler->id, sampler->channel->key);
    g_autofree char *folder = g_path_get_dirname(sampler->library);
    gboolean has_space = strchr(folder, ' ') != NULL;

    /* LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not. */
    if (has_space)
        environment = append_to_list(environment, "LD_LIBRARY_PATH", folder);
    environment =
        append_to_list(environment, "LD_PRELOAD", has_space ? LIBRARY_NAME : sampler->library);
    /* AddressSanitizer would otherwise refuse to start behind another library. */
    environment = append_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return g_environ_setenv(environment, GMS_CHANNEL_VARIABLE, channel, TRUE);
}

void gms_timer_sampler_sleep(GmsTimerSampler *sampler, const struct timespec *duration)
{
    syscall(SYS_futex, &sampler->channel->is_filling, FUTEX_WAIT, 0, duration, NULL, 0);
}

static gsize get_data_size(const GmsMessage *message)
{
    return MIN(message->size, sizeof message->data);
}

static void add_maps(GmsTargets *targets, GmsTargetProcess *target, const GmsMessage *message)
{
    gms_mapped_modules_add_maps(targets->modules, target->space, message->data,
                                get_data_size(message));
    target->space_time = message->time;
}

/* The first message that says what the process had mapped after a sample, or NULL. */
static const GmsMessage *find_later_maps(const GmsTimerSampler *sampler, const GmsMessage *sample)
{
    const GmsMessage *first = NULL;

    for (guint i = 0; i < sampler->n_slots; i++) {
        const GmsMessage *message = &sampler->channel->slots[i];
        if (sampler->channel->states[i] == GMS_SLOT_FULL && message->pid == sample->pid &&
            (message->kind == GMS_MESSAGE_MAPPINGS || message->kind == GMS_MESSAGE_EXEC) &&
            message->sequence > sample->sequence && (!first || message->sequence < first->sequence))
            first = message;
    }
    return first;
}

/* /proc is read first: if it was already too late for that, the process has said so by then. */
static void update_space(GmsTimerSampler *sampler, GmsTargetProcess *target,
                         const GmsMessage *sample)
{
    gint64 now = gms_record_now();
    g_autoptr(GString) maps = gms_target_read_maps(target);
    const GmsMessage *later = find_later_maps(sampler, sample);

    target->space_time = later ? later->time : now;
    target->space_unloads = sample->unloads;
    if (later && later->kind == GMS_MESSAGE_MAPPINGS)
        add_maps(sampler->targets, target, later);
    else if (!later && maps)
        gms_mapped_modules_add_maps(sampler->targets->modules, target->space, maps->str, maps->len);
}

static void take_sample(GmsTimerSampler *sampler, GmsTargetProcess *target,
                        const GmsMessage *message)
{
    GmsTargets *targets = sampler->targets;
    GmsThreadState state = {
        .machine = GMS_CHANNEL_MACHINE,
        .pc = message->sample.pc,
        .stack = (const guint8 *)message->data,
        .stack_size = get_data_size(message),
    };

    for (guint i = 0; i < GMS_CHANNEL_USED_REGISTERS; i++)
        gms_thread_state_set(&state, i, message->sample.registers[i]);

    /* Another library may now lie where one was unloaded. */
    if (message->unloads != target->space_unloads)
        update_space(sampler, target, message);
    if (gms_unwinder_walk(targets->unwinder, target->space, &state) & GMS_UNWIND_UNMAPPED &&
        message->time > target->space_time) {
        update_space(sampler, target, message);
        gms_unwinder_walk(targets->unwinder, target->space, &state);
    }
    gms_targets_add_sample(targets, target, message->tid, targets->cpu_metric, message->time,
                           message->sample.periods * targets->period,
                           gms_unwinder_intern(targets->unwinder));
}

static void take_exec(GmsTargets *targets, GmsTargetProcess *target, const GmsMessage *message)
{
    gms_targets_reset_space(targets, target, NULL);
    add_maps(targets, target, message);

    const GmsMapping *entry = gms_address_space_find(target->space, message->start.entry);
    gms_targets_get_record(targets, target)->executable = entry ? entry->module : GMS_NONE;
}

static void take_exit(GmsTargets *targets, GmsTargetProcess *target, const GmsMessage *message)
{
    g_autofree char *status = g_strndup(message->data, get_data_size(message));
    GmsUsage usage = {message->exit.user_nanoseconds, message->exit.system_nanoseconds,
                      message->exit.minor_faults, message->exit.major_faults};

    gms_usage_take_last(targets, target, &usage, status, message->time);
}

static void take_message(GmsTimerSampler *sampler, const GmsMessage *message)
{
    GmsTargets *targets = sampler->targets;
    gboolean starts = message->kind == GMS_MESSAGE_EXEC || message->kind == GMS_MESSAGE_FORK;
    pid_t parent = starts ? message->start.parent : 0;
    GmsTargetProcess *target = gms_targets_get(targets, message->pid, parent, message->time);

    target->has_timer = TRUE;
    if (message->kind == GMS_MESSAGE_SAMPLE) {
        target->has_new_samples = TRUE;
        take_sample(sampler, target, message);
        return;
    }
    gms_targets_name_thread(targets, target, message->tid, message->name);
    if (message->kind == GMS_MESSAGE_EXEC)
        take_exec(targets, target, message);
    else if (message->kind == GMS_MESSAGE_FORK)
        gms_targets_reset_space(targets, target, gms_targets_find(targets, parent));
    else if (message->kind == GMS_MESSAGE_EXIT)
        take_exit(targets, target, message);
}

static int compare_sequences(gconstpointer a, gconstpointer b)
{
    guint64 first = (*(GmsMessage *const *)a)->sequence;
    guint64 second = (*(GmsMessage *const *)b)->sequence;

    return (first > second) - (first < second);
}

void gms_timer_sampler_read(GmsTimerSampler *sampler)
{
    GmsChannel *channel = sampler->channel;
    g_autoptr(GPtrArray) messages = g_ptr_array_new();

    channel->is_filling = FALSE;
    /* A later message waits for the next time, since the search may miss the one before it. */
    guint64 end = channel->next_sequence;
    for (guint i = 0; i < sampler->n_slots; i++) {
        int state = channel->states[i];
        if (state == GMS_SLOT_FULL && channel->slots[i].sequence < end)
            g_ptr_array_add(messages, &channel->slots[i]);
        else if (state > 0 && kill(state, 0) != 0 && errno == ESRCH)
            atomic_compare_exchange_strong(&channel->states[i], &state, GMS_SLOT_FREE);
    }

    g_ptr_array_sort(messages, compare_sequences);
    for (guint i = 0; i < messages->len; i++) {
        const GmsMessage *message = messages->pdata[i];
        take_message(sampler, message);
        channel->states[message - channel->slots] = GMS_SLOT_FREE;
    }
    gms_targets_get_metric(sampler->targets, sampler->targets->cpu_metric)->lost +=
        atomic_exchange(&channel->lost_samples, 0);
}
