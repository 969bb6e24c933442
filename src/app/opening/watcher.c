#include "app/opening/watcher.h"

#include "app/paths.h"

#define STILL_MS 600
/* A job with a folder for each rank writes them all at once, so a few tell of the rest. */
#define MOST_FOLDERS 64

struct _GmsWatcher {
    GObject parent_instance;

    GmsProfile *profile;
    GHashTable *monitors; /* folder to GFileMonitor */
    GHashTable *touched;  /* paths written since the last look */
    gboolean postponed;
    guint timer;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(GmsWatcher, gms_watcher, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct {
    GmsProfile *profile;
    GHashTable *touched;
} Look;

static void free_look(gpointer data)
{
    Look *look = data;

    gms_profile_unref(look->profile);
    g_hash_table_unref(look->touched);
    g_free(look);
}

static GHashTable *new_path_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Every path that profile was read from, what was given first. The strings are borrowed. */
static GPtrArray *list_paths(const GmsProfile *profile)
{
    GPtrArray *paths = g_ptr_array_new_null_terminated(16, NULL, TRUE);
    const GmsInputs *inputs = profile->inputs;
    /* A sampled profile is not reloaded after a rebuild, which would only cost it its names. */
    const char *executable = gms_executable_path(profile);

    if (executable && !gms_path_is_unpacked(executable, inputs))
        g_ptr_array_add(paths, (gpointer)executable);
    for (GStrv path = inputs->paths; *path; path++)
        g_ptr_array_add(paths, *path);
    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++) {
        for (guint i = 0; kind != GMS_KIND_PROGRAM && i < inputs->files[kind]->len; i++) {
            const GmsInput *input = inputs->files[kind]->pdata[i];

            if (!gms_path_is_unpacked(input->path, inputs))
                g_ptr_array_add(paths, input->path);
        }
    }
    return paths;
}

static gboolean joins_profile(const char *path, const GmsProfile *profile)
{
    for (GStrv given = profile->inputs->paths; *given; given++) {
        if (gms_path_is_inside(path, *given)) {
            GmsKind kind = gms_path_kind(path);

            return kind != GMS_KIND_UNKNOWN && kind != GMS_KIND_PROGRAM && kind != GMS_KIND_ARCHIVE;
        }
    }
    return FALSE;
}

static void look_at_touched(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Look *look = data;
    g_autoptr(GPtrArray) paths = list_paths(look->profile);
    gboolean matters = FALSE;
    GHashTableIter iter;
    gpointer path;

    for (guint i = 0; i < paths->len && !matters; i++)
        matters = g_hash_table_contains(look->touched, paths->pdata[i]) &&
                  g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR);
    g_hash_table_iter_init(&iter, look->touched);
    while (!matters && g_hash_table_iter_next(&iter, &path, NULL))
        matters = joins_profile(path, look->profile);
    g_task_return_boolean(task, matters);
}

static void on_looked(GObject *source, GAsyncResult *result, gpointer self)
{
    /* FALSE too when cancelled, and then self is gone. */
    if (g_task_propagate_boolean(G_TASK(result), NULL))
        g_signal_emit(self, changed_signal, 0);
}

static gboolean on_still(gpointer data)
{
    GmsWatcher *self = data;
    g_autoptr(GTask) task = NULL;
    Look *look;

    self->timer = 0;
    if (self->postponed) {
        self->postponed = FALSE;
        g_hash_table_remove_all(self->touched);
        g_signal_emit(self, changed_signal, 0);
        return G_SOURCE_REMOVE;
    }
    look = g_new(Look, 1);
    *look = (Look){gms_profile_ref(self->profile), self->touched};
    self->touched = new_path_set();
    task = g_task_new(NULL, self->cancellable, on_looked, self);
    g_task_set_task_data(task, look, free_look);
    g_task_run_in_thread(task, look_at_touched);
    return G_SOURCE_REMOVE;
}

static void restart_timer(GmsWatcher *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add(STILL_MS, on_still, self);
}

static void on_event(GmsWatcher *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
    if (event != G_FILE_MONITOR_EVENT_CREATED && event != G_FILE_MONITOR_EVENT_CHANGED)
        return;
    /* Only a file's first write counts, or a log that never rests would put off every look. */
    if (g_hash_table_add(self->touched, g_file_get_path(file)))
        restart_timer(self);
}

static void stop_monitor(gpointer monitor)
{
    g_file_monitor_cancel(monitor);
    g_object_unref(monitor);
}

static void watch(GmsWatcher *self, GHashTable *earlier, const char *folder)
{
    g_autoptr(GFile) file = g_file_new_for_path(folder);
    g_autofree gpointer key = NULL;
    gpointer monitor;

    if (g_hash_table_contains(self->monitors, folder))
        return;
    /* Keeping a monitor across a reload loses nothing that is written meanwhile. */
    if (!g_hash_table_steal_extended(earlier, folder, &key, &monitor)) {
        monitor = g_file_monitor_directory(file, G_FILE_MONITOR_NONE, NULL, NULL);
        if (!monitor)
            return;
        g_signal_connect_object(monitor, "changed", G_CALLBACK(on_event), self, G_CONNECT_SWAPPED);
    }
    g_hash_table_insert(self->monitors, g_strdup(folder), monitor);
}

static void stop_looking(GmsWatcher *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    g_hash_table_remove_all(self->touched);
    g_cancellable_cancel(self->cancellable);
    g_object_unref(self->cancellable);
    self->cancellable = g_cancellable_new();
    self->postponed = FALSE;
}

void gms_watcher_follow(GmsWatcher *self, GmsProfile *profile)
{
    g_autoptr(GHashTable) earlier = NULL;
    g_autoptr(GPtrArray) paths = NULL;
    g_auto(GStrv) folders = NULL;

    if (profile == self->profile)
        return;
    if (!profile || !self->profile ||
        !g_strv_equal((const char *const *)profile->inputs->paths,
                      (const char *const *)self->profile->inputs->paths))
        stop_looking(self);
    g_clear_pointer(&self->profile, gms_profile_unref);
    if (!profile) {
        g_hash_table_remove_all(self->monitors);
        return;
    }
    self->profile = gms_profile_ref(profile);
    earlier = self->monitors;
    self->monitors = g_hash_table_new_similar(earlier);
    paths = list_paths(profile);
    folders = gms_paths_list_parents((const char *const *)paths->pdata, MOST_FOLDERS);
    for (GStrv folder = folders; *folder; folder++)
        watch(self, earlier, *folder);
}

void gms_watcher_postpone(GmsWatcher *self)
{
    self->postponed = TRUE;
    restart_timer(self);
}

GmsWatcher *gms_watcher_new(void)
{
    return g_object_new(GMS_TYPE_WATCHER, NULL);
}

static void gms_watcher_finalize(GObject *object)
{
    GmsWatcher *self = GMS_WATCHER(object);

    gms_watcher_follow(self, NULL);
    g_hash_table_unref(self->monitors);
    g_hash_table_unref(self->touched);
    g_object_unref(self->cancellable);
    G_OBJECT_CLASS(gms_watcher_parent_class)->finalize(object);
}

static void gms_watcher_class_init(GmsWatcherClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_watcher_finalize;
    changed_signal = g_signal_new("changed", GMS_TYPE_WATCHER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void gms_watcher_init(GmsWatcher *self)
{
    self->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, stop_monitor);
    self->touched = new_path_set();
    self->cancellable = g_cancellable_new();
}
