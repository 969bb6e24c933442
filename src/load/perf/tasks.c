#include "load/perf/tasks.h"

typedef struct Process {
    gint32 pid;
    struct Process *parent; /* or NULL */
    GmsAddressSpace *space;
    char *name;
    guint32 executable;
    gint64 start, end;
    guint32 index; /* in the trace, or GMS_NONE */
} Process;

typedef struct {
    Process *process;
    char *name;
    guint32 index; /* in the trace, or GMS_NONE */
} Thread;

struct _GmsPerfTasks {
    GmsTrace *trace;
    GPtrArray *processes, *threads; /* all that there have been, oldest first */
    GHashTable *by_pid, *by_tid;    /* the latest of each id, since ids are used again */
};

static void free_process(gpointer data)
{
    Process *process = data;

    gms_address_space_free(process->space);
    g_free(process->name);
    g_free(process);
}

static void free_thread(gpointer thread)
{
    g_free(((Thread *)thread)->name);
    g_free(thread);
}

GmsPerfTasks *gms_perf_tasks_new(GmsTrace *trace)
{
    GmsPerfTasks *tasks = g_new(GmsPerfTasks, 1);

    *tasks = (GmsPerfTasks){
        .trace = trace,
        .processes = g_ptr_array_new_with_free_func(free_process),
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .by_pid = g_hash_table_new(NULL, NULL),
        .by_tid = g_hash_table_new(NULL, NULL),
    };
    return tasks;
}

void gms_perf_tasks_free(GmsPerfTasks *tasks)
{
    g_ptr_array_unref(tasks->processes);
    g_ptr_array_unref(tasks->threads);
    g_hash_table_unref(tasks->by_pid);
    g_hash_table_unref(tasks->by_tid);
    g_free(tasks);
}

static void set_name(char **name, const char *text)
{
    g_free(*name);
    *name = g_strdup(text);
}

/* Takes space. */
static Process *add_process(GmsPerfTasks *tasks, gint32 pid, GmsAddressSpace *space)
{
    Process *process = g_new(Process, 1);

    *process = (Process){.pid = pid,
                         .space = space,
                         .executable = GMS_NONE,
                         .start = -1,
                         .end = -1,
                         .index = GMS_NONE};
    g_ptr_array_add(tasks->processes, process);
    g_hash_table_insert(tasks->by_pid, GINT_TO_POINTER(pid), process);
    return process;
}

static Process *get_process(GmsPerfTasks *tasks, gint32 pid)
{
    Process *process = g_hash_table_lookup(tasks->by_pid, GINT_TO_POINTER(pid));

    return process ? process : add_process(tasks, pid, gms_address_space_new());
}

static Thread *add_thread(GmsPerfTasks *tasks, Process *process, gint32 tid, const char *name)
{
    Thread *thread = g_new(Thread, 1);

    *thread = (Thread){process, g_strdup(name), GMS_NONE};
    g_ptr_array_add(tasks->threads, thread);
    g_hash_table_insert(tasks->by_tid, GINT_TO_POINTER(tid), thread);
    return thread;
}

static Thread *get_thread(GmsPerfTasks *tasks, gint32 pid, gint32 tid)
{
    Thread *thread = g_hash_table_lookup(tasks->by_tid, GINT_TO_POINTER(tid));

    if (thread && thread->process->pid == pid)
        return thread;

    /* The kernel's idle task has no record that names it. */
    Process *process = get_process(tasks, pid);
    if (pid == 0 && !process->name)
        process->name = g_strdup("swapper");
    return add_thread(tasks, process, tid, process->name);
}

void gms_perf_tasks_fork(GmsPerfTasks *tasks, const GmsPerfRecord *record, gint64 time)
{
    const Thread *creator = get_thread(tasks, record->parent.pid, record->parent.tid);
    Process *parent = creator->process, *process = parent;

    if (record->pid != record->parent.pid) {
        gboolean shares_maps = record->parent.shares_maps && time >= 0;
        process = add_process(tasks, record->pid,
                              shares_maps ? gms_address_space_copy(parent->space)
                                          : gms_address_space_new());
        process->parent = parent;
        process->name = g_strdup(creator->name);
        process->executable = shares_maps ? parent->executable : GMS_NONE;
        process->start = time;
    }
    add_thread(tasks, process, record->tid, creator->name);
}

/* The mappings stay, since a thread is still sampled for a moment after it has said so. */
void gms_perf_tasks_exit(GmsPerfTasks *tasks, const GmsPerfRecord *record, gint64 time)
{
    if (record->pid == record->tid)
        get_thread(tasks, record->pid, record->tid)->process->end = time;
}

void gms_perf_tasks_name(GmsPerfTasks *tasks, const GmsPerfRecord *record)
{
    Thread *thread = get_thread(tasks, record->pid, record->tid);
    Process *process = thread->process;

    set_name(&thread->name, record->name.text);
    if (record->pid == record->tid)
        set_name(&process->name, record->name.text);
    if (record->name.is_exec) {
        gms_address_space_map(process->space, 0, G_MAXUINT64, 0, GMS_NONE);
        process->executable = GMS_NONE;
    }
}

void gms_perf_tasks_map(GmsPerfTasks *tasks, const GmsPerfRecord *record, guint32 module)
{
    Process *process = get_thread(tasks, record->pid, record->tid)->process;
    const GmsPerfMap *map = &record->map;
    GmsTraceModuleKind kind =
        module == GMS_NONE ? GMS_TRACE_MODULE_ANONYMOUS
                           : g_array_index(tasks->trace->modules, GmsTraceModule, module).kind;

    /* The vDSO's image starts where it is mapped. Anonymous code is known by its address. */
    guint64 offset = kind == GMS_TRACE_MODULE_FILE   ? map->offset
                     : kind == GMS_TRACE_MODULE_VDSO ? 0
                                                     : map->start;
    gms_address_space_map(process->space, map->start, map->size, offset, module);

    /* The kernel maps the executable before its interpreter. */
    if (process->executable == GMS_NONE && kind == GMS_TRACE_MODULE_FILE)
        process->executable = module;
}

guint32 gms_perf_tasks_find(GmsPerfTasks *tasks, const GmsPerfRecord *record,
                            const GmsAddressSpace **space)
{
    Thread *thread = get_thread(tasks, record->pid, record->tid);
    Process *process = thread->process;

    if (process->index == GMS_NONE)
        process->index = gms_trace_add_process(tasks->trace, process->pid);
    if (thread->index == GMS_NONE)
        thread->index = gms_trace_add_thread(tasks->trace, process->index, record->tid);
    *space = process->space;
    return thread->index;
}

guint gms_perf_tasks_count(const GmsPerfTasks *tasks)
{
    return tasks->threads->len;
}

void gms_perf_tasks_finish(GmsPerfTasks *tasks)
{
    for (guint i = 0; i < tasks->threads->len; i++) {
        Thread *thread = tasks->threads->pdata[i];
        if (thread->index != GMS_NONE)
            g_array_index(tasks->trace->threads, GmsTraceThread, thread->index).name =
                g_steal_pointer(&thread->name);
    }
    for (guint i = 0; i < tasks->processes->len; i++) {
        Process *process = tasks->processes->pdata[i];

        /* A parent without samples is passed over. It is older, so its own parent is settled. */
        if (process->parent && process->parent->index == GMS_NONE)
            process->parent = process->parent->parent;
        if (process->index == GMS_NONE)
            continue;

        GmsTraceProcess *entry =
            &g_array_index(tasks->trace->processes, GmsTraceProcess, process->index);
        entry->parent = process->parent ? process->parent->index : GMS_NONE;
        entry->name = g_steal_pointer(&process->name);
        entry->executable = process->executable;
        entry->start = process->start;
        entry->end = process->end;
    }
}
