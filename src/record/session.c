#include "record/session.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/text.h"
#include "record/command.h"
#include "record/destination.h"
#include "record/messages.h"
#include "record/samplers.h"
#include "record/signals.h"
#include "record/targets/usage.h"
#include "record/waits.h"

#define POLL_INTERVAL GMS_MILLISECONDS(20)
/* A poll costs by the thread, so more threads than this are polled less often. */
#define THREADS_PER_INTERVAL 16
#define LONGEST_POLL_INTERVAL GMS_MILLISECONDS(400)
#define USAGE_INTERVAL GMS_MILLISECONDS(100)
#define WRITE_INTERVAL GMS_MILLISECONDS(500)
/* How long a program that was interrupted is still recorded while it cleans up. */
#define TIME_TO_END GMS_SECOND

typedef struct {
    const GmsRecordOptions *options;
    GmsTargets *targets;
    GmsWaitSampler *waits;
    GmsSamplers *samplers;
    GmsDestination *destination;
    GmsCommand command; /* its pid is 0 when a running process is recorded */
    gint64 deadline;
} Session;

static void clear_session(Session *session)
{
    g_clear_pointer(&session->destination, gms_destination_free);
    g_clear_pointer(&session->samplers, gms_samplers_free);
    g_clear_pointer(&session->waits, gms_wait_sampler_free);
    g_clear_pointer(&session->targets, gms_targets_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, clear_session)

static void describe_run(GmsTrace *trace, const GmsRecordOptions *options, const GmsLaunch *launch)
{
    trace->rank = launch->rank;
    trace->rank_count = launch->rank_count;
    trace->job = g_strdup(launch->job);
    trace->host = g_strdup(g_get_host_name());
    trace->command =
        options->command ? g_strdupv(options->command) : gms_proc_read_command(options->pid);
}

static gboolean start_command(Session *session, GError **error)
{
    GmsCommand *command = &session->command;
    g_auto(GStrv) environment = gms_samplers_add_to_environment(session->samplers, g_get_environ());

    environment = g_environ_setenv(environment, "GMON_OUT_PREFIX",
                                   gms_destination_get_gmon_prefix(session->destination), TRUE);
    if (!gms_command_prepare(command, session->options->command, environment, error))
        return FALSE;

    GmsTargetProcess *target = gms_targets_get(session->targets, command->pid, 0, gms_record_now());
    if (!gms_samplers_start(session->samplers, target, error)) {
        gms_command_cancel(command);
        return FALSE;
    }
    return gms_command_run(command, error);
}

static gboolean attach(Session *session, GError **error)
{
    GmsTargetProcess *target = gms_targets_get(
        session->targets, gms_proc_find_process(session->options->pid), 0, gms_record_now());

    return gms_samplers_start(session->samplers, target, error);
}

static gboolean start(Session *session, const GmsLaunch *launch, const char *folder, GError **error)
{
    session->samplers = gms_samplers_new(session->targets, session->options, launch, error);
    if (!session->samplers)
        return FALSE;
    session->waits = gms_wait_sampler_new(session->targets);
    session->destination = gms_destination_new(folder, session->targets->trace, error);
    if (!session->destination)
        return FALSE;
    if (session->options->command ? start_command(session, error) : attach(session, error))
        return TRUE;
    gms_destination_discard(session->destination);
    return FALSE;
}

/* Whoever is at the other end of a pipe must see it close when the program closes it. */
static void release_input_and_output(void)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);

    for (int stream = STDIN_FILENO; stream <= STDOUT_FILENO; stream++)
        /* If the stream was closed from the start, its number is now one of our own files. */
        if (fcntl(stream, F_GETFD) == 0)
            dup2(null, stream);
    close(null);
}

static gboolean goes_on(Session *session, gint64 now)
{
    GmsCommand *command = &session->command;
    gboolean any_runs = command->pid != 0 ? gms_command_reap(command, session->targets)
                                          : session->targets->running->len > 0;

    if (gms_signals_ask_to_stop()) {
        gboolean may_end_soon = command->pid != 0 && !command->has_ended;
        session->deadline = MIN(session->deadline, may_end_soon ? now + TIME_TO_END : now);
    }
    return any_runs && now < session->deadline;
}

/* It varies, so as not to keep step with the program. */
static gint64 choose_poll_interval(guint n_threads)
{
    gint64 mean = CLAMP(POLL_INTERVAL * n_threads / THREADS_PER_INTERVAL, POLL_INTERVAL,
                        LONGEST_POLL_INTERVAL);

    return (gint64)((double)mean * g_random_double_range(0.75, 1.25));
}

static gboolean record(Session *session, GError **error)
{
    GmsTargets *targets = session->targets;
    gint64 now = gms_record_now(), duration = session->options->duration;
    gint64 next_poll = now + choose_poll_interval(1);
    gint64 next_usage = now, next_write = now + USAGE_INTERVAL;

    session->deadline = duration ? now + duration : G_MAXINT64;
    while (goes_on(session, now)) {
        gint64 until = MIN(next_poll, session->deadline);

        gms_samplers_sleep(session->samplers, MIN(until - gms_record_now(), 2 * POLL_INTERVAL));
        gms_samplers_read(session->samplers);
        now = gms_record_now();
        if (now < next_poll)
            continue;

        guint n_threads = gms_wait_sampler_poll(session->waits, now);
        next_poll = gms_record_now() + choose_poll_interval(n_threads);
        if (now >= next_usage) {
            gms_usage_poll(targets, now);
            gms_samplers_cover_missed_processes(session->samplers);
            next_usage = now + USAGE_INTERVAL;
        }
        if (now >= next_write) {
            if (!gms_destination_write(session->destination, FALSE, error))
                return FALSE;
            next_write = now + WRITE_INTERVAL;
        }
    }

    gms_samplers_finish(session->samplers);
    gms_wait_sampler_finish(session->waits);
    gms_usage_finish(targets, session->command.reaped_nanoseconds, gms_record_now());
    return gms_destination_write(session->destination, TRUE, error);
}

static void tell_result(const Session *session, const char *folder)
{
    const GmsTargets *targets = session->targets;
    gint64 total = targets->sampled_nanoseconds + targets->unsampled_nanoseconds;
    g_autofree char *denial = gms_wait_sampler_explain_denial(session->waits);

    if (denial)
        gms_record_tell("%s", denial);
    gms_samplers_tell_gaps(session->samplers);
    if (targets->trace->rank >= 0)
        gms_record_tell(_("Each rank's recording is in %s."), folder);
    else
        gms_record_tell(_("Recorded %s of CPU time in %s."),
                        gms_format_seconds((double)total / GMS_SECOND).text, folder);
}

int gms_session_record(const GmsRecordOptions *options, const GmsLaunch *launch, const char *folder,
                       gboolean is_last)
{
    g_auto(Session)
        session = {.options = options, .targets = gms_targets_new(GMS_SECOND / options->rate)};
    g_autoptr(GError) error = NULL;
    GmsCommand *command = &session.command;

    describe_run(session.targets->trace, options, launch);
    if (!start(&session, launch, folder, &error)) {
        gms_record_print_error(error);
        return command->has_ended ? command->status : GMS_EXIT_RECORDER_FAILED;
    }
    if (is_last)
        release_input_and_output();
    if (record(&session, &error))
        tell_result(&session, folder);
    else
        gms_record_print_error(error);
    clear_session(&session);

    if (command->pid != 0 && !command->has_ended) {
        gms_record_tell(_("Recording has stopped, and the program runs on."));
        gms_command_wait(command);
    }
    return command->status == 0 && error ? GMS_EXIT_RECORDER_FAILED : command->status;
}
