#pragma once

#include <glib.h>
#include <sys/types.h>

/* What /proc says about a process. */

typedef struct {
    gint64 user_nanoseconds, system_nanoseconds;
    gint64 minor_faults, major_faults;
} GmsUsage;

typedef struct {
    char name[16];
    gboolean has_ended;
    gint64 n_threads;
    GmsUsage usage;
} GmsProcStat;

/* Reads a short file of a process, or of its thread unless tid is 0, and ends it with a NUL.
 * Leaves errno set on failure. */
gboolean gms_proc_read(pid_t pid, pid_t tid, const char *name, char *text, gsize size);
gboolean gms_proc_read_stat(pid_t pid, GmsProcStat *stat);
/* A field such as "VmHWM:" in the text of a status file, or -1. */
gint64 gms_proc_status_get_bytes(const char *status, const char *field);
/* Both are of pid_t, and empty if the process is gone. */
GArray *gms_proc_list_children(pid_t pid);
GArray *gms_proc_list_threads(pid_t pid);
/* The process that a thread belongs to, or tid itself if that is not known. */
pid_t gms_proc_find_process(pid_t tid);
GStrv gms_proc_read_command(pid_t pid);
/* A number under /proc/sys, such as "kernel/kptr_restrict", or otherwise if it cannot be read. */
int gms_proc_read_setting(const char *name, int otherwise);

/* CLOCK_MONOTONIC in nanoseconds, which is the clock of all that the recorder receives. */
static inline gint64 gms_record_now(void)
{
    return g_get_monotonic_time() * 1000;
}

#define GMS_MILLISECONDS(count) ((count)*G_GINT64_CONSTANT(1000000))
#define GMS_SECOND GMS_MILLISECONDS(1000)
