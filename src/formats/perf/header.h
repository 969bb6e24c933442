#pragma once

#include "base/cursor.h"

/* What a perf.data file says about its recording as a whole. The file form has this before and
 * after its records, and the pipe form has it in records of their own. */

/* One of the things that were sampled, from its perf_event_attr. */
typedef struct {
    char *name; /* as perf spells it, such as "cycles:u" */
    guint32 type;
    guint64 config;
    guint64 period; /* or the frequency */
    guint64 sample_type, read_format, branch_sample_type;
    guint64 user_registers; /* a mask of those that samples hold, by perf's numbers */
    guint max_callchain;
    gboolean has_frequency, excludes_user, excludes_kernel;
    gboolean is_inherited;    /* by the threads and processes that its task starts */
    gboolean ids_all_records; /* records other than samples end in a time and an id */
} GmsPerfEvent;

typedef struct {
    gboolean big_endian;
    GArray *events;              /* of GmsPerfEvent */
    GHashTable *event_ids;       /* from each id that records know an event by to its index */
    GHashTable *build_ids;       /* from a module's path to lower-case hex */
    char *host, *release, *arch; /* as uname() gives them, or NULL */
    GStrv command;               /* perf's own command line, or NULL */
    gint64 modified;             /* when the file was last written, in seconds since 1970 */
} GmsPerfHeader;

void gms_perf_header_init(GmsPerfHeader *header);
void gms_perf_header_clear(GmsPerfHeader *header);

static inline const GmsPerfEvent *gms_perf_header_get_event(const GmsPerfHeader *header,
                                                            guint32 index)
{
    return &g_array_index(header->events, GmsPerfEvent, index);
}

/* The index of the event with that id, or GMS_NONE. */
guint32 gms_perf_header_find_event(const GmsPerfHeader *header, guint64 id);

/* Whether the file was recorded on this host, under a kernel of the release that runs now. */
gboolean gms_perf_is_of_this_system(const GmsPerfHeader *header);

/* For the reader. Each takes what it can from damaged bytes. */

void gms_perf_header_add_event(GmsPerfHeader *header, GmsCursor attributes, GmsCursor ids);
void gms_perf_header_name_event(GmsPerfHeader *header, guint32 index, const char *name);
/* From a record's flags and what follows its own header. */
void gms_perf_header_add_build_id(GmsPerfHeader *header, guint misc, GmsCursor body);
/* Features are optional sections, such as the host's name. */
gboolean gms_perf_header_uses_feature(guint64 feature);
void gms_perf_header_add_feature(GmsPerfHeader *header, guint64 feature, GmsCursor body);

#define GMS_PERF_BUILD_ID_BYTES 20

/* Writes a build id as hex. One of all zeros, which stands for none, becomes "". */
void gms_perf_format_build_id(const guint8 *bytes, gsize size,
                              char text[2 * GMS_PERF_BUILD_ID_BYTES + 1]);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsPerfHeader, gms_perf_header_clear)
