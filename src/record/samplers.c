#include "record/samplers.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "record/command.h"
#include "record/messages.h"
#include "record/perf/events.h"
#include "record/perf/sampler.h"
#include "record/targets/usage.h"
#include "record/timer/sampler.h"

/* A process that uses this much CPU time and several periods without a sample has no timer. */
#define SILENT_TIME GMS_MILLISECONDS(30)
#define SILENT_PERIODS 3
/* Less unsampled time than either of these is not worth a word. */
#define NOTABLE_GAP GMS_MILLISECONDS(100)
#define NOTABLE_GAP_FRACTION 0.1

struct _GmsSamplers {
    GmsTargets *targets;
    const GmsRecordOptions *options;
    GmsTimerSampler *timer; /* or NULL */
    GmsPerfSampler *perf;   /* or NULL */
    GError *perf_error;     /* why perf_event could not stand in for the timer, or NULL */
    gboolean has_missed_process, shares_processors;
};

static gboolean choose_perf(GmsSamplers *samplers, GError **error)
{
    GmsTargets *targets = samplers->targets;

    samplers->perf = gms_perf_sampler_new(targets, samplers->options->events, error);
    if (!samplers->perf)
        return FALSE;
    targets->trace->method = g_strdup("perf");
    if (!gms_perf_sampler_sees_kernel(samplers->perf))
        gms_targets_get_metric(targets, targets->cpu_metric)->scope = GMS_TRACE_SCOPE_USER;
    return TRUE;
}

static gboolean choose_timer(GmsSamplers *samplers, GError **error)
{
    samplers->timer = gms_timer_sampler_new(samplers->targets, error);
    if (samplers->timer)
        samplers->targets->trace->method = g_strdup("timer");
    return samplers->timer != NULL;
}

static gboolean may_sample_kernel(void)
{
    GmsLiveEvent event = gms_live_event_for_cpu_time(GMS_SECOND);
    gboolean may = gms_live_event_probe(&event, NULL) && event.scope == GMS_TRACE_SCOPE_ALL;

    gms_live_event_clear(&event);
    return may;
}

static void add_what_still_works(GError **error, const GmsRecordOptions *options)
{
    if (!error || g_error_matches(*error, GMS_ERROR, GMS_ERROR_USAGE))
        return;

    char *cause = (*error)->message;
    (*error)->message = g_strdup_printf(
        "%s. %s", cause,
        options->pid      ? _("A command that record starts itself can still be recorded.")
        : options->events ? _("CPU and waiting time can still be recorded without --event.")
                          : _("--method timer still works, and needs no permission."));
    g_free(cause);
}

/* The timer sees time in the kernel without any permission, and copies stacks eight times as deep.
 * But it fires only at the scheduler's tick, when a rank that shares its processor has mostly done
 * its work and is spinning in MPI. */
static gboolean choose(GmsSamplers *samplers, GError **error)
{
    const GmsRecordOptions *options = samplers->options;

    if (options->method == GMS_METHOD_PERF || options->pid || options->events) {
        if (choose_perf(samplers, error))
            return TRUE;
        add_what_still_works(error, options);
        return FALSE;
    }

    gboolean prefers_perf = !gms_command_can_preload(options->command[0]) ||
                            (samplers->shares_processors && may_sample_kernel());
    if (options->method == GMS_METHOD_AUTO && prefers_perf &&
        choose_perf(samplers, &samplers->perf_error))
        return TRUE;
    return choose_timer(samplers, error);
}

GmsSamplers *gms_samplers_new(GmsTargets *targets, const GmsRecordOptions *options,
                              const GmsLaunch *launch, GError **error)
{
    g_autoptr(GmsSamplers) samplers = g_new0(GmsSamplers, 1);

    samplers->targets = targets;
    samplers->options = options;
    samplers->shares_processors = gms_launch_shares_processors(launch);
    return choose(samplers, error) ? g_steal_pointer(&samplers) : NULL;
}

void gms_samplers_free(GmsSamplers *samplers)
{
    g_clear_pointer(&samplers->timer, gms_timer_sampler_free);
    g_clear_pointer(&samplers->perf, gms_perf_sampler_free);
    g_clear_error(&samplers->perf_error);
    g_free(samplers);
}

GStrv gms_samplers_add_to_environment(const GmsSamplers *samplers, GStrv environment)
{
    return samplers->timer ? gms_timer_sampler_add_to_environment(samplers->timer, environment)
                           : environment;
}

/* Adds the children of a process that are not known yet. */
static void add_children(GmsTargets *targets, pid_t parent)
{
    g_autoptr(GArray) children = gms_proc_list_children(parent);

    for (guint i = 0; i < children->len; i++) {
        pid_t child = g_array_index(children, pid_t, i);
        if (!gms_targets_find(targets, child) && !gms_targets_is_stranger(targets, child))
            gms_targets_get(targets, child, parent, gms_record_now());
    }
}

/* All are listed before any is attached to, since a child that starts later inherits the events. */
static gboolean attach_to_family(GmsSamplers *samplers, GError **error)
{
    GmsTargets *targets = samplers->targets;

    for (guint i = 0; i < targets->all->len; i++) {
        const GmsTargetProcess *target = targets->all->pdata[i];
        if (target->pid != getpid())
            add_children(targets, target->pid);
    }
    for (guint i = 0; i < targets->all->len; i++) {
        GmsTargetProcess *target = targets->all->pdata[i];

        gms_usage_begin_now(target);
        /* The recorder itself is a child of the shell that it may be told to record. */
        if (target->pid == getpid())
            gms_usage_end(targets, target, target->start);
        else if (!gms_perf_sampler_attach(samplers->perf, target, FALSE, i == 0 ? error : NULL) &&
                 i == 0)
            return FALSE;
        gms_targets_update_space(targets, target);
    }
    return TRUE;
}

gboolean gms_samplers_start(GmsSamplers *samplers, GmsTargetProcess *target, GError **error)
{
    if (samplers->options->pid)
        return attach_to_family(samplers, error);
    return !samplers->perf || gms_perf_sampler_attach(samplers->perf, target, TRUE, error);
}

void gms_samplers_sleep(GmsSamplers *samplers, gint64 nanoseconds)
{
    struct timespec duration = {0, CLAMP(nanoseconds, 0, GMS_SECOND - 1)};

    /* With both, the rings are the ones that fill up first. */
    if (samplers->perf)
        gms_perf_sampler_sleep(samplers->perf, &duration);
    else
        gms_timer_sampler_sleep(samplers->timer, &duration);
}

void gms_samplers_read(GmsSamplers *samplers)
{
    if (samplers->timer)
        gms_timer_sampler_read(samplers->timer);
    if (samplers->perf)
        gms_perf_sampler_read(samplers->perf);
}

/* Whether the process has run for a while with no sample, by the last polls of its usage. */
static gboolean is_silent(const GmsTargets *targets, GmsTargetProcess *target)
{
    gint64 used = gms_usage_get_nanoseconds(targets, target);

    if (target->has_new_samples)
        target->used_at_last_sample = used;
    target->has_new_samples = FALSE;
    return used - target->used_at_last_sample >= MAX(SILENT_TIME, SILENT_PERIODS * targets->period);
}

static void cover(GmsSamplers *samplers, GmsTargetProcess *target)
{
    samplers->has_missed_process = TRUE;
    if (samplers->options->method == GMS_METHOD_TIMER || samplers->perf_error)
        return;
    if (!samplers->perf)
        samplers->perf = gms_perf_sampler_new(samplers->targets, NULL, &samplers->perf_error);
    if (!samplers->perf || (target->has_perf && !target->has_timer))
        return;
    if (!target->has_perf)
        gms_perf_sampler_attach(samplers->perf, target, FALSE, NULL);
    target->has_timer = FALSE;
    gms_targets_update_space(samplers->targets, target);
}

void gms_samplers_cover_missed_processes(GmsSamplers *samplers)
{
    GmsTargets *targets = samplers->targets;

    if (!samplers->timer)
        return;
    /* A daemon has become the recorder's own child. */
    add_children(targets, getpid());
    for (guint i = 0; i < targets->running->len; i++) {
        GmsTargetProcess *target = targets->running->pdata[i];

        add_children(targets, target->pid);
        if (is_silent(targets, target))
            cover(samplers, target);
    }
}

void gms_samplers_finish(GmsSamplers *samplers)
{
    if (samplers->timer)
        gms_timer_sampler_read(samplers->timer);
    if (samplers->perf)
        gms_perf_sampler_finish(samplers->perf);
}

static char *explain_gap(const GmsSamplers *samplers)
{
    const GmsTargets *targets = samplers->targets;

    if (gms_targets_get_metric(targets, targets->cpu_metric)->lost > 0)
        return g_strdup(_("The recorder could not keep up, so try a lower --rate."));
    if (samplers->perf && !gms_perf_sampler_sees_kernel(samplers->perf))
        return g_strdup(_("perf_event sees no time in the kernel unless "
                          "kernel.perf_event_paranoid is 1 or less."));
    if (samplers->perf_error && samplers->has_missed_process)
        /* Translators: %s is an error, such as "perf_event: this kernel was built without…". */
        return g_strdup_printf(_("A static program, or one started without LD_PRELOAD, needs "
                                 "perf_event, which failed (%s). Its waiting time and memory were "
                                 "recorded."),
                               samplers->perf_error->message);
    if (samplers->has_missed_process && !samplers->perf)
        return g_strdup(_("A static program, or one started without LD_PRELOAD, needs --method "
                          "perf."));
    if (samplers->timer)
        return g_strdup(_("The timer misses the start of each process, and very short threads; "
                          "--method perf sees more of them."));
    return g_strdup(_("perf_event misses switches between threads, and any thread that ends before "
                      "its first sample. A higher --rate catches more of the latter."));
}

void gms_samplers_tell_gaps(const GmsSamplers *samplers)
{
    const GmsTargets *targets = samplers->targets;
    gint64 missing = targets->unsampled_nanoseconds;
    double fraction = (double)missing / (double)MAX(missing + targets->sampled_nanoseconds, 1);

    if (missing >= NOTABLE_GAP && fraction >= NOTABLE_GAP_FRACTION) {
        g_autofree char *cause = explain_gap(samplers);
        /* Translators: the second %s is a sentence that gives the cause. */
        gms_record_tell(_("No sample caught %s of the CPU time. %s"),
                        gms_format_percent(fraction).text, cause);
    }
    if (samplers->timer && samplers->shares_processors)
        gms_record_tell(_("The ranks had to share processors, so the timer may have counted some "
                          "of their work as time in MPI. Give each a processor, or use --method "
                          "perf."));
    if (samplers->perf && gms_perf_sampler_lacks_kernel_names(samplers->perf))
        gms_record_tell(_("Kernel functions have no names, because kernel.kptr_restrict hides "
                          "their addresses."));
}
