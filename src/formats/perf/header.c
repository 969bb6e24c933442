#include "formats/perf/header.h"

#include <linux/perf_event.h>
#include <sys/utsname.h>

#include "base/ids.h"

enum {
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_ARCH = 6,
    FEATURE_CMDLINE = 11,
    FEATURE_EVENT_DESC = 12,
};

/* Positions among the bit fields of perf_event_attr. */
enum {
    BIT_INHERIT = 1,
    BIT_EXCLUDE_USER = 4,
    BIT_EXCLUDE_KERNEL = 5,
    BIT_FREQ = 10,
    BIT_SAMPLE_ID_ALL = 18
};

/* A build id record with this flag gives the id's size. */
#define MISC_BUILD_ID_SIZE (1 << 15)

static void clear_event(gpointer event)
{
    g_free(((GmsPerfEvent *)event)->name);
}

void gms_perf_header_init(GmsPerfHeader *header)
{
    *header = (GmsPerfHeader){
        .events = g_array_new(FALSE, FALSE, sizeof(GmsPerfEvent)),
        .event_ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    g_array_set_clear_func(header->events, clear_event);
}

void gms_perf_header_clear(GmsPerfHeader *header)
{
    g_array_unref(header->events);
    g_hash_table_unref(header->event_ids);
    g_hash_table_unref(header->build_ids);
    g_free(header->host);
    g_free(header->release);
    g_free(header->arch);
    g_strfreev(header->command);
}

guint32 gms_perf_header_find_event(const GmsPerfHeader *header, guint64 id)
{
    gpointer index;

    return g_hash_table_lookup_extended(header->event_ids, &id, NULL, &index)
               ? GPOINTER_TO_UINT(index)
               : GMS_NONE;
}

/* For files that do not name their events. */
static char *make_event_name(guint32 type, guint64 config)
{
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock",        "task-clock",     "page-faults",
                                           "context-switches", "cpu-migrations", "minor-faults",
                                           "major-faults"};

    if (type == PERF_TYPE_HARDWARE && config < G_N_ELEMENTS(hardware))
        return g_strdup(hardware[config]);
    if (type == PERF_TYPE_SOFTWARE && config < G_N_ELEMENTS(software))
        return g_strdup(software[config]);
    return g_strdup_printf("event-%u-%" G_GINT64_MODIFIER "x", type, config);
}

/* The structure has grown over the years, and fields that a file lacks read as 0. */
static guint64 read_field(GmsCursor attributes, gsize offset, gsize size)
{
    gms_cursor_take(&attributes, offset);
    return gms_cursor_uint(&attributes, size);
}

#define FIELD(name)                                                                                \
    read_field(attributes, offsetof(struct perf_event_attr, name),                                 \
               G_SIZEOF_MEMBER(struct perf_event_attr, name))

/* Big-endian compilers lay bit fields out from the high end. */
static gboolean read_flag(GmsCursor attributes, guint bit)
{
    guint64 flags = read_field(attributes, offsetof(struct perf_event_attr, read_format) + 8, 8);

    return flags >> (attributes.big_endian ? 63 - bit : bit) & 1;
}

void gms_perf_header_add_event(GmsPerfHeader *header, GmsCursor attributes, GmsCursor ids)
{
    GmsPerfEvent event = {
        .name = make_event_name(FIELD(type), FIELD(config)),
        .type = FIELD(type),
        .config = FIELD(config),
        .period = FIELD(sample_period),
        .sample_type = FIELD(sample_type),
        .read_format = FIELD(read_format),
        .branch_sample_type = FIELD(branch_sample_type),
        .user_registers = FIELD(sample_regs_user),
        .max_callchain = FIELD(sample_max_stack) ? FIELD(sample_max_stack) : PERF_MAX_STACK_DEPTH,
        .has_frequency = read_flag(attributes, BIT_FREQ),
        .excludes_user = read_flag(attributes, BIT_EXCLUDE_USER),
        .excludes_kernel = read_flag(attributes, BIT_EXCLUDE_KERNEL),
        .is_inherited = read_flag(attributes, BIT_INHERIT),
        .ids_all_records = read_flag(attributes, BIT_SAMPLE_ID_ALL),
    };

    while (gms_cursor_left(&ids) >= 8) {
        guint64 id = gms_cursor_uint(&ids, 8);
        g_hash_table_insert(header->event_ids, g_memdup2(&id, sizeof id),
                            GUINT_TO_POINTER(header->events->len));
    }
    g_array_append_val(header->events, event);
}

void gms_perf_header_name_event(GmsPerfHeader *header, guint32 index, const char *name)
{
    if (index >= header->events->len || !*name)
        return;

    GmsPerfEvent *event = &g_array_index(header->events, GmsPerfEvent, index);
    g_free(event->name);
    event->name = g_strdup(name);
}

void gms_perf_format_build_id(const guint8 *bytes, gsize size,
                              char text[2 * GMS_PERF_BUILD_ID_BYTES + 1])
{
    *text = '\0';
    for (gsize i = 0; i < MIN(size, GMS_PERF_BUILD_ID_BYTES); i++)
        g_snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    if (text[strspn(text, "0")] == '\0')
        *text = '\0';
}

void gms_perf_header_add_build_id(GmsPerfHeader *header, guint misc, GmsCursor body)
{
    guint mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    char text[2 * GMS_PERF_BUILD_ID_BYTES + 1];

    gms_cursor_take(&body, 4); /* a process id */
    const guint8 *id = gms_cursor_take(&body, GMS_PERF_BUILD_ID_BYTES + 4);
    const char *path = gms_cursor_string(&body);
    if (body.failed || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
        return;

    gms_perf_format_build_id(
        id, misc & MISC_BUILD_ID_SIZE ? id[GMS_PERF_BUILD_ID_BYTES] : GMS_PERF_BUILD_ID_BYTES,
        text);
    if (*text)
        g_hash_table_insert(header->build_ids, g_strdup(path), g_strdup(text));
}

static void read_build_ids(GmsPerfHeader *header, GmsCursor *body)
{
    while (gms_cursor_take(body, 4)) {
        guint misc = gms_cursor_uint(body, 2);
        guint64 size = gms_cursor_uint(body, 2);
        gms_perf_header_add_build_id(
            header, misc, gms_cursor_split(body, size - sizeof(struct perf_event_header)));
    }
}

/* A feature's string is padded, and has its size before it. */
static const char *read_string(GmsCursor *body)
{
    GmsCursor padded = gms_cursor_split(body, gms_cursor_uint(body, 4));

    return gms_cursor_string(&padded);
}

static void replace_string(char **field, GmsCursor *body)
{
    g_free(*field);
    *field = g_strdup(read_string(body));
}

static void read_command(GmsPerfHeader *header, GmsCursor *body)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (guint64 left = gms_cursor_uint(body, 4); left > 0 && !body->failed; left--)
        g_strv_builder_add(words, read_string(body));
    g_strfreev(header->command);
    header->command = g_strv_builder_end(words);
}

static void read_event_names(GmsPerfHeader *header, GmsCursor *body)
{
    guint32 count = gms_cursor_uint(body, 4), attributes_size = gms_cursor_uint(body, 4);

    for (guint32 i = 0; i < count && !body->failed; i++) {
        gms_cursor_take(body, attributes_size);
        guint64 n_ids = gms_cursor_uint(body, 4);
        gms_perf_header_name_event(header, i, read_string(body));
        gms_cursor_take(body, 8 * n_ids);
    }
}

gboolean gms_perf_header_uses_feature(guint64 feature)
{
    return feature >= FEATURE_BUILD_ID && feature <= FEATURE_EVENT_DESC;
}

void gms_perf_header_add_feature(GmsPerfHeader *header, guint64 feature, GmsCursor body)
{
    switch (feature) {
    case FEATURE_BUILD_ID:
        read_build_ids(header, &body);
        break;
    case FEATURE_HOSTNAME:
        replace_string(&header->host, &body);
        break;
    case FEATURE_OSRELEASE:
        replace_string(&header->release, &body);
        break;
    case FEATURE_ARCH:
        replace_string(&header->arch, &body);
        break;
    case FEATURE_CMDLINE:
        read_command(header, &body);
        break;
    case FEATURE_EVENT_DESC:
        read_event_names(header, &body);
        break;
    default:
        break;
    }
}

gboolean gms_perf_is_of_this_system(const GmsPerfHeader *header)
{
    struct utsname system;

    return uname(&system) == 0 && g_strcmp0(header->host, system.nodename) == 0 &&
           g_strcmp0(header->release, system.release) == 0;
}
