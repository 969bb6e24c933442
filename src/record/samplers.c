#include "record/samplers.h"

#include "base/error.h"
#include "record/timer/sampler.h"

struct _GmsSamplers {
    GmsTimerSampler *timer;
};

GmsSamplers *gms_samplers_new(GmsTargets *targets, const GmsRecordOptions *options, GError **error)
{
    g_autoptr(GmsSamplers) samplers = g_new0(GmsSamplers, 1);

    if (options->pid || options->events || options->method == GMS_METHOD_PERF) {
        gms_fail(error, GMS_ERROR_UNSUPPORTED, "perf_event", "not supported");
        return NULL;
    }
    targets->trace->method = g_strdup("timer");
    samplers->timer = gms_timer_sampler_new(targets, error);
    return samplers->timer ? g_steal_pointer(&samplers) : NULL;
}

void gms_samplers_free(GmsSamplers *samplers)
{
    g_clear_pointer(&samplers->timer, gms_timer_sampler_free);
    g_free(samplers);
}

GStrv gms_samplers_add_to_environment(const GmsSamplers *samplers, GStrv environment)
{
    return gms_timer_sampler_add_to_environment(samplers->timer, environment);
}

gboolean gms_samplers_start(GmsSamplers *samplers, GmsTarget *target, GError **error)
{
    return TRUE;
}

void gms_samplers_sleep(GmsSamplers *samplers, gint64 nanoseconds)
{
    struct timespec duration = {0, CLAMP(nanoseconds, 0, GMS_SECOND - 1)};

    gms_timer_sampler_sleep(samplers->timer, &duration);
}

void gms_samplers_read(GmsSamplers *samplers)
{
    gms_timer_sampler_read(samplers->timer);
}

void gms_samplers_cover_missed_processes(GmsSamplers *samplers)
{
}

void gms_samplers_finish(GmsSamplers *samplers)
{
    gms_samplers_read(samplers);
}

void gms_samplers_tell_gaps(const GmsSamplers *samplers)
{
}
