#include "record/perf/events.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "record/targets/proc.h"

#define LOAD_MISSES(cache)                                                                         \
    ((cache) | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

/* Page faults come in bursts, which perf_event's steering of the period weighs badly, so software
 * events have fixed periods. Their usual pace, in events a second, sets the period. */
static const struct {
    const char *name;
    guint32 type;
    guint64 config;
    guint pace;
} known_events[] = {
    {"page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, 50000},
    {"minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN, 50000},
    {"major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ, 500},
    {"context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, 5000},
    {"cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, 500},
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 0},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, 0},
    {"cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, 0},
    {"cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, 0},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 0},
    {"branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, 0},
    {"stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, 0},
    {"stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, 0},
    {"L1-dcache-load-misses", PERF_TYPE_HW_CACHE, LOAD_MISSES(PERF_COUNT_HW_CACHE_L1D), 0},
    {"L1-icache-load-misses", PERF_TYPE_HW_CACHE, LOAD_MISSES(PERF_COUNT_HW_CACHE_L1I), 0},
    {"LLC-load-misses", PERF_TYPE_HW_CACHE, LOAD_MISSES(PERF_COUNT_HW_CACHE_LL), 0},
    {"dTLB-load-misses", PERF_TYPE_HW_CACHE, LOAD_MISSES(PERF_COUNT_HW_CACHE_DTLB), 0},
};

int gms_perf_event_open(const struct perf_event_attr *attributes, pid_t tid, int cpu)
{
    struct perf_event_attr sized = *attributes;

    sized.size = sizeof sized;
    return (int)syscall(SYS_perf_event_open, &sized, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

GmsLiveEvent gms_live_event_for_cpu_time(gint64 period)
{
    return (GmsLiveEvent){
        .name = g_strdup("cpu"),
        .attributes = {.type = PERF_TYPE_SOFTWARE,
                       .config = PERF_COUNT_SW_CPU_CLOCK,
                       .sample_period = period},
    };
}

static gboolean fail_as_unknown(const char *text, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(known_events); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", known_events[i].name);
    /* Translators: the second %s lists the names of events. */
    return gms_fail(
        error, GMS_ERROR_USAGE, "--event",
        _("“%s” is none of %s, or a raw code such as r01c2; each may end in :u for user "
          "space or :k for the kernel"),
        text, names->str);
}

static gboolean find_event(const char *name, guint rate, struct perf_event_attr *attributes)
{
    guint64 code;

    *attributes = (struct perf_event_attr){.freq = TRUE, .sample_freq = rate};
    for (gsize i = 0; i < G_N_ELEMENTS(known_events); i++) {
        if (!g_str_equal(name, known_events[i].name))
            continue;
        attributes->type = known_events[i].type;
        attributes->config = known_events[i].config;
        if (known_events[i].pace != 0) {
            attributes->freq = FALSE;
            /* An odd period is less likely to keep step with a loop. */
            attributes->sample_period = known_events[i].pace / rate | 1;
        }
        return TRUE;
    }
    if (name[0] != 'r' || !g_ascii_string_to_unsigned(name + 1, 16, 0, G_MAXUINT64, &code, NULL))
        return FALSE;
    attributes->type = PERF_TYPE_RAW;
    attributes->config = code;
    return TRUE;
}

static gboolean happens_only_in_kernel(const struct perf_event_attr *attributes)
{
    return attributes->type == PERF_TYPE_SOFTWARE &&
           (attributes->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
            attributes->config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

gboolean gms_live_event_parse(GmsLiveEvent *event, const char *text, guint rate, GError **error)
{
    gsize length = strcspn(text, ":");
    const char *suffix = text + length;

    *event = (GmsLiveEvent){.name = g_strndup(text, length)};
    if (!find_event(event->name, rate, &event->attributes))
        return fail_as_unknown(text, error);
    event->is_scope_chosen = *suffix || happens_only_in_kernel(&event->attributes);
    if (g_str_equal(suffix, ":u"))
        event->scope = GMS_TRACE_SCOPE_USER;
    else if (g_str_equal(suffix, ":k"))
        event->scope = GMS_TRACE_SCOPE_KERNEL;
    else if (*suffix && !g_str_equal(suffix, ":uk") && !g_str_equal(suffix, ":ku"))
        return fail_as_unknown(text, error);
    return TRUE;
}

void gms_live_event_clear(GmsLiveEvent *event)
{
    g_free(event->name);
}

/* Returns an errno, or 0. */
static int try_event(GmsLiveEvent *event)
{
    event->attributes.disabled = event->attributes.exclude_hv = TRUE;
    event->attributes.exclude_kernel = event->scope == GMS_TRACE_SCOPE_USER;
    event->attributes.exclude_user = event->scope == GMS_TRACE_SCOPE_KERNEL;

    int file = gms_perf_event_open(&event->attributes, 0, -1);
    if (file < 0)
        return errno;
    close(file);
    return 0;
}

static char *explain(const GmsLiveEvent *event, int cause)
{
    int paranoid = gms_proc_read_setting("kernel/perf_event_paranoid", 0);
    int most = event->scope == GMS_TRACE_SCOPE_USER ? 2 : 1;
    int max_rate = gms_proc_read_setting("kernel/perf_event_max_sample_rate", G_MAXINT);
    gboolean is_denied = cause == EACCES || cause == EPERM;

    /* The setting denies with EACCES, and filters mostly with EPERM or ENOSYS. */
    if ((is_denied || cause == ENOSYS) && prctl(PR_GET_SECCOMP) > 0 &&
        (cause != EACCES || paranoid <= most))
        return g_strdup(_("a seccomp filter, such as a container's, denies perf_event_open"));
    if (is_denied && paranoid > most)
        return g_strdup_printf(most == 2
                                   ? _("kernel.perf_event_paranoid is %d, and must be 2 or less")
                                   : _("kernel.perf_event_paranoid is %d, and must be 1 or less to "
                                       "sample in the kernel"),
                               paranoid);
    if (is_denied)
        return g_strdup(_("a security policy, such as SELinux's, denies perf_event"));
    if (cause == ENOSYS)
        return g_strdup(_("this kernel was built without perf_event"));
    if (cause == EINVAL && event->attributes.freq &&
        event->attributes.sample_freq > (guint64)max_rate)
        return g_strdup_printf(_("--rate is above kernel.perf_event_max_sample_rate, which is %d"),
                               max_rate);
    if (event->attributes.type != PERF_TYPE_SOFTWARE && cause != EMFILE)
        return g_strdup(_("this processor or virtual machine has no hardware counter that can "
                          "sample it; software events such as page-faults need none"));
    return g_strdup(g_strerror(cause));
}

gboolean gms_live_event_probe(GmsLiveEvent *event, GError **error)
{
    int cause = try_event(event);

    if ((cause == EACCES || cause == EPERM) && !event->is_scope_chosen) {
        event->scope = GMS_TRACE_SCOPE_USER;
        cause = try_event(event);
    }
    if (cause == 0)
        return TRUE;

    g_autofree char *reason = explain(event, cause);
    return gms_fail(error, GMS_ERROR_UNSUPPORTED,
                    g_str_equal(event->name, "cpu") ? "perf_event" : event->name, "%s", reason);
}
