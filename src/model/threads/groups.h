#pragma once

#include "model/query.h"

/* Threads that are shown as one. */

typedef enum {
    GMS_MERGE_NOTHING,
    GMS_MERGE_BY_NAME,  /* but for a number at its end */
    GMS_MERGE_BY_START, /* the outermost own function on their stacks */
    GMS_MERGE_BY_PROCESS,
    GMS_MERGE_BY_RANK,
} GmsMerge;

typedef struct {
    const char *name; /* safe to show */
    guint32 n_threads;
    const guint32 *threads; /* ascending */
} GmsThreadGroup;

/* Immutable. */
typedef struct {
    GmsMerge merge;
    guint32 n_groups;
    GmsThreadGroup *groups; /* in the order of their first threads */
    guint32 *group_of;      /* by thread */

    /* Private. */
    guint32 *members;
    GStringChunk *names;
} GmsThreadGroups;

GmsThreadGroups *gms_thread_groups_new(const GmsProfile *profile, GmsMerge merge);
GmsThreadGroups *gms_thread_groups_ref(GmsThreadGroups *groups);
void gms_thread_groups_unref(GmsThreadGroups *groups);

static inline guint32 gms_thread_rank(const GmsProfile *profile, guint32 thread)
{
    return profile->processes[profile->threads[thread].process].rank;
}

/* Whether a query counts the thread, by its ranks and threads. */
gboolean gms_thread_is_chosen(const GmsProfile *profile, const GmsQuery *query, guint32 thread);

/* Reads names, patterns and ids such as "io,worker-*,4711". NULL if an item matches no thread, and
 * *unknown is then that item. */
GmsThreadSet *gms_thread_set_parse(const GmsProfile *profile, const char *text, char **unknown);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsThreadGroups, gms_thread_groups_unref)
