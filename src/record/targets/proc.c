#include "record/targets/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static gboolean read_text(const char *path, char *text, gsize size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0)
        return FALSE;

    gssize count = read(file, text, size - 1);
    int cause = errno;
    close(file);
    text[MAX(count, 0)] = '\0';
    errno = cause;
    return count >= 0;
}

gboolean gms_proc_read(pid_t pid, pid_t tid, const char *name, char *text, gsize size)
{
    char path[64];

    if (tid != 0)
        g_snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, tid, name);
    else
        g_snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return read_text(path, text, size);
}

gboolean gms_proc_read_stat(pid_t pid, GmsProcStat *stat)
{
    /* The numbers of the fields in proc(5). */
    enum { PARENT = 4, MINOR_FAULTS = 10, MAJOR_FAULTS = 12, USER = 14, SYSTEM, THREADS = 20 };
    gint64 fields[THREADS + 1], tick = GMS_SECOND / sysconf(_SC_CLK_TCK);
    char text[1024];

    if (!gms_proc_read(pid, 0, "stat", text, sizeof text))
        return FALSE;

    /* The name may itself hold parentheses. */
    char *name = strchr(text, '('), *rest = strrchr(text, ')');
    if (!name || !rest || strlen(rest) < 4)
        return FALSE;
    char state = rest[2];
    *rest = '\0';
    rest += 3;
    for (guint i = PARENT; i <= THREADS; i++)
        fields[i] = strtoll(rest, &rest, 10);

    g_strlcpy(stat->name, name + 1, sizeof stat->name);
    /* The main thread may end before the others. */
    stat->has_ended = (state == 'Z' || state == 'X') && fields[THREADS] <= 1;
    stat->n_threads = fields[THREADS];
    stat->usage = (GmsUsage){fields[USER] * tick, fields[SYSTEM] * tick, fields[MINOR_FAULTS],
                             fields[MAJOR_FAULTS]};
    return TRUE;
}

gint64 gms_proc_status_get_bytes(const char *status, const char *field)
{
    const char *line = strstr(status, field);

    return line ? strtoll(line + strlen(field), NULL, 10) * 1024 : -1;
}

pid_t gms_proc_find_process(pid_t tid)
{
    static const char field[] = "\nTgid:";
    char status[512];
    const char *line =
        gms_proc_read(tid, 0, "status", status, sizeof status) ? strstr(status, field) : NULL;

    return line ? (pid_t)strtol(line + strlen(field), NULL, 10) : tid;
}

GArray *gms_proc_list_threads(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GArray *tids = g_array_new(FALSE, FALSE, sizeof(pid_t));

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        pid_t tid = (pid_t)strtol(name, NULL, 10);
        g_array_append_val(tids, tid);
    }
    return tids;
}

GArray *gms_proc_list_children(pid_t pid)
{
    g_autoptr(GArray) tids = gms_proc_list_threads(pid);
    GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
    char text[4096];

    for (guint i = 0; i < tids->len; i++) {
        if (!gms_proc_read(pid, g_array_index(tids, pid_t, i), "children", text, sizeof text))
            continue;
        /* A space follows each id, unless the list was cut there. */
        for (char *at = text, *space; (space = strchr(at, ' ')); at = space + 1) {
            pid_t child = (pid_t)strtol(at, NULL, 10);
            g_array_append_val(children, child);
        }
    }
    return children;
}

int gms_proc_read_setting(const char *name, int otherwise)
{
    g_autofree char *path = g_build_filename("/proc/sys", name, NULL);
    char text[32];

    return read_text(path, text, sizeof text) ? (int)strtol(text, NULL, 10) : otherwise;
}

GStrv gms_proc_read_command(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", pid);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *text = NULL;
    gsize size = 0;

    g_file_get_contents(path, &text, &size, NULL);
    for (gsize at = 0; at < size; at += strlen(text + at) + 1)
        g_strv_builder_add(words, text + at);
    return g_strv_builder_end(words);
}
