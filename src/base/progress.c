#include "base/progress.h"

void gms_progress_report(const GmsProgress *progress, const char *stage, double fraction)
{
    if (progress && progress->func)
        progress->func(stage, fraction, progress->data);
}

gboolean gms_progress_cancelled(const GmsProgress *progress, GError **error)
{
    return progress && g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}
