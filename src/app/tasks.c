#include "app/tasks.h"

#include <glib/gi18n.h>

#define TICK_MS 100
/* Quick work is over before the card appears, so nothing flickers. */
#define QUIET_TICKS 3

typedef struct {
    GmsTasks *tasks; /* NULL once nobody waits for it */
    const GmsTaskKind *kind;
    char *title;
    gpointer data, owner;
    GCancellable *cancellable;
    GApplication *held;

    /* Written by the threads. */
    const char *stage;
    int permille;
} Task;

struct _GmsTasks {
    AdwBin parent_instance;

    GmsSession *session;
    GList *running; /* of Task, newest first */
    guint ticker, ticks;

    GtkLabel *title, *stage;
    GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE(GmsTasks, gms_tasks, ADW_TYPE_BIN)

static GParamSpec *busy_property;

static gboolean tick(gpointer data)
{
    GmsTasks *self = data;
    Task *task = self->running ? self->running->data : NULL;
    const char *stage = task ? g_atomic_pointer_get(&task->stage) : NULL;
    int permille = task ? g_atomic_int_get(&task->permille) : 0;

    gtk_label_set_text(self->title, task ? task->title : _("Analysing the Profile"));
    gtk_label_set_text(self->stage, stage ? stage : _("Working…"));
    if (permille > 0)
        gtk_progress_bar_set_fraction(self->bar, permille / 1000.0);
    else
        gtk_progress_bar_pulse(self->bar);
    gtk_widget_set_visible(GTK_WIDGET(self), ++self->ticks >= QUIET_TICKS);
    return G_SOURCE_CONTINUE;
}

static void update_busy(GmsTasks *self)
{
    gboolean busy = self->running || gms_session_is_busy(self->session);

    if (busy == gms_tasks_is_busy(self))
        return;
    if (busy) {
        self->ticks = 0;
        self->ticker = g_timeout_add(TICK_MS, tick, self);
    } else {
        g_clear_handle_id(&self->ticker, g_source_remove);
        gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    }
    g_object_notify_by_pspec(G_OBJECT(self), busy_property);
}

static void forget(GmsTasks *self, Task *task)
{
    self->running = g_list_remove(self->running, task);
    task->tasks = NULL;
}

static void cancel(GmsTasks *self, Task *task)
{
    forget(self, task);
    g_cancellable_cancel(task->cancellable);
}

static void note_progress(const char *stage, double fraction, gpointer data)
{
    Task *task = data;

    g_atomic_pointer_set(&task->stage, stage);
    g_atomic_int_set(&task->permille, (int)(CLAMP(fraction, 0, 1) * 1000));
}

static void work(GTask *thread, gpointer source, gpointer data, GCancellable *cancellable)
{
    Task *task = data;
    GmsProgress progress = {cancellable, note_progress, task};
    GError *error = NULL;

    if (task->kind->work(task->data, &progress, &error))
        g_task_return_boolean(thread, TRUE);
    else
        g_task_return_error(thread, error);
}

static void finish(GObject *source, GAsyncResult *result, gpointer data)
{
    Task *task = data;
    GmsTasks *self = task->tasks;
    g_autoptr(GError) error = NULL;

    g_task_propagate_boolean(G_TASK(result), &error);
    if (self) {
        forget(self, task);
        task->kind->done(task->data, error, task->owner);
        update_busy(self);
    }
    task->kind->free(task->data);
    if (task->held)
        g_application_release(task->held);
    g_object_unref(task->cancellable);
    g_free(task->title);
    g_free(task);
}

static Task *find_task(GmsTasks *self, const GmsTaskKind *kind)
{
    for (GList *link = self->running; link; link = link->next)
        if (((Task *)link->data)->kind == kind)
            return link->data;
    return NULL;
}

void gms_tasks_run(GmsTasks *self, const GmsTaskKind *kind, const char *title, gpointer data,
                   gpointer owner)
{
    Task *older = find_task(self, kind);
    Task *task = g_new(Task, 1);
    g_autoptr(GTask) thread = NULL;

    if (older && kind->disposable)
        cancel(self, older);
    *task = (Task){.tasks = self,
                   .kind = kind,
                   .title = g_strdup(title),
                   .data = data,
                   .owner = owner,
                   .cancellable = g_cancellable_new(),
                   .held = g_application_get_default()};
    /* The process stays until the work has cleaned up after itself. */
    if (task->held)
        g_application_hold(task->held);
    self->running = g_list_prepend(self->running, task);

    thread = g_task_new(NULL, task->cancellable, finish, task);
    g_task_set_task_data(thread, task, NULL);
    g_task_run_in_thread(thread, work);
    update_busy(self);
}

gconstpointer gms_tasks_find(GmsTasks *self, const GmsTaskKind *kind)
{
    Task *task = find_task(self, kind);

    return task ? task->data : NULL;
}

gboolean gms_tasks_is_busy(GmsTasks *self)
{
    return self->ticker != 0;
}

static void on_cancel(GmsTasks *self)
{
    if (self->running)
        cancel(self, self->running->data);
    else
        gms_session_cancel(self->session);
    update_busy(self);
}

GmsTasks *gms_tasks_new(GmsSession *session)
{
    GmsTasks *self = g_object_new(GMS_TYPE_TASKS, NULL);

    self->session = g_object_ref(session);
    g_signal_connect_object(session, "notify::busy", G_CALLBACK(update_busy), self,
                            G_CONNECT_SWAPPED);
    return self;
}

static void gms_tasks_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_boolean(value, gms_tasks_is_busy(GMS_TASKS(object)));
}

static void gms_tasks_dispose(GObject *object)
{
    GmsTasks *self = GMS_TASKS(object);

    while (self->running) {
        Task *task = self->running->data;

        if (task->kind->disposable)
            cancel(self, task);
        else
            forget(self, task);
    }
    g_clear_handle_id(&self->ticker, g_source_remove);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(gms_tasks_parent_class)->dispose(object);
}

static void gms_tasks_class_init(GmsTasksClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    object_class->get_property = gms_tasks_get_property;
    object_class->dispose = gms_tasks_dispose;
    busy_property =
        g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_property(object_class, 1, busy_property);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/tasks.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsTasks, title);
    gtk_widget_class_bind_template_child(widget_class, GmsTasks, stage);
    gtk_widget_class_bind_template_child(widget_class, GmsTasks, bar);
    gtk_widget_class_bind_template_callback(widget_class, on_cancel);
}

static void gms_tasks_init(GmsTasks *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
