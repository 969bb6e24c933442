#include "app/record/run.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <pty.h>

#include "app/record/output.h"
#include "base/error.h"
#include "base/installation.h"

/* Enough to empty a terminal's buffer, yet a process that lives on cannot hold up the window. */
#define MOST_LAST_READS 64

struct _GmsRecordRun {
    GObject parent_instance;

    GmsRecordState state;
    GPid group; /* of the recorder and all that it starts; 0 once it has ended */
    int terminal;
    guint reading;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(GmsRecordRun, gms_record_run, G_TYPE_OBJECT)

static guint ended_signal;

static gssize read_output(GmsRecordRun *self)
{
    char bytes[8192];
    gssize size = read(self->terminal, bytes, sizeof bytes);

    if (size > 0) {
        gms_output_append(self->state.output, bytes, size);
        self->state.output_bytes += size;
    }
    return size;
}

static gboolean on_output(int terminal, GIOCondition condition, gpointer data)
{
    GmsRecordRun *self = data;
    gssize size = read_output(self);

    if (size > 0 || (size < 0 && errno == EAGAIN))
        return G_SOURCE_CONTINUE;
    self->reading = 0;
    return G_SOURCE_REMOVE;
}

static void on_exit_of_recorder(GObject *source, GAsyncResult *result, gpointer data)
{
    GSubprocess *process = G_SUBPROCESS(source);
    GmsRecordRun *self = data;

    /* FALSE when cancelled, and then self is gone. */
    if (!g_subprocess_wait_finish(process, result, NULL))
        return;
    for (guint i = 0; i < MOST_LAST_READS && read_output(self) > 0; i++)
        ;
    self->group = 0;
    self->state.ended = TRUE;
    self->state.status = g_subprocess_get_if_exited(process)
                             ? g_subprocess_get_exit_status(process)
                             : 128 + g_subprocess_get_term_sig(process);
    /* Only an empty folder can be removed. */
    self->state.has_recording = g_rmdir(self->state.path) != 0;
    g_signal_emit(self, ended_signal, 0);
}

/* A session of its own lets one signal reach all of the program's processes, and not the window. */
static void set_up_child(gpointer data)
{
    setsid();
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
}

/* The program writes to a terminal, since the C library holds back what goes to a pipe. */
static gboolean spawn(GmsRecordRun *self, const char *line, const char *folder, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
    /* env lets the line start with variables, which exec alone does not. */
    g_autofree char *script = g_strconcat("exec env ", line, NULL);
    g_autoptr(GSubprocess) process = NULL;
    int other_end;

    if (openpty(&self->terminal, &other_end, NULL, NULL, NULL) != 0)
        return gms_fail_errno(error, "/dev/ptmx", errno);
    g_subprocess_launcher_take_stdout_fd(launcher, other_end);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_setenv(launcher, "TERM", "dumb", TRUE);
    g_subprocess_launcher_set_child_setup(launcher, set_up_child, NULL, NULL);
    process = g_subprocess_launcher_spawn(launcher, error, "/bin/sh", "-c", script, NULL);
    if (!process)
        return FALSE;

    /* There is no identifier if it has ended already. */
    const char *pid = g_subprocess_get_identifier(process);
    self->group = pid ? (GPid)g_ascii_strtoll(pid, NULL, 10) : 0;
    g_unix_set_fd_nonblocking(self->terminal, TRUE, NULL);
    self->reading = g_unix_fd_add_full(G_PRIORITY_LOW, self->terminal, G_IO_IN | G_IO_HUP,
                                       on_output, self, NULL);
    g_subprocess_wait_async(process, self->cancellable, on_exit_of_recorder, self);
    return TRUE;
}

GmsRecordRun *gms_record_run_start(const GmsRecordCommand *command, GError **error)
{
    g_autoptr(GmsRecordRun) self = g_object_new(GMS_TYPE_RECORD_RUN, NULL);
    g_autofree char *recorder = gms_installation_find_recorder(error);

    if (!recorder)
        return NULL;

    g_autofree char *name = gms_command_name_recording(command);
    g_autofree char *line = gms_command_write(command, recorder, name);

    self->state.command = gms_command_copy(command);
    self->state.path = g_build_filename(command->folder, name, NULL);
    /* Making the folder here keeps another window from taking the same name. */
    if (g_mkdir(self->state.path, 0777) != 0) {
        gms_fail_errno(error, self->state.path, errno);
        return NULL;
    }
    if (!spawn(self, line, command->folder, error)) {
        g_rmdir(self->state.path);
        return NULL;
    }
    return g_steal_pointer(&self);
}

const GmsRecordState *gms_record_run_get_state(GmsRecordRun *self)
{
    return &self->state;
}

void gms_record_run_stop(GmsRecordRun *self)
{
    if (self->group)
        kill(-self->group, self->state.stops == 0 ? SIGINT : SIGKILL);
    self->state.stops++;
}

static void gms_record_run_finalize(GObject *object)
{
    GmsRecordRun *self = GMS_RECORD_RUN(object);

    if (self->group)
        kill(-self->group, SIGHUP);
    g_cancellable_cancel(self->cancellable);
    g_object_unref(self->cancellable);
    g_clear_handle_id(&self->reading, g_source_remove);
    if (self->terminal >= 0)
        close(self->terminal);
    g_string_free(self->state.output, TRUE);
    gms_command_clear(&self->state.command);
    g_free(self->state.path);
    G_OBJECT_CLASS(gms_record_run_parent_class)->finalize(object);
}

static void gms_record_run_class_init(GmsRecordRunClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_record_run_finalize;
    ended_signal = g_signal_new("ended", GMS_TYPE_RECORD_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void gms_record_run_init(GmsRecordRun *self)
{
    self->state.output = g_string_new(NULL);
    self->state.started = g_get_monotonic_time();
    self->terminal = -1;
    self->cancellable = g_cancellable_new();
}
