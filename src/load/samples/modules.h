#pragma once

#include "formats/trace.h"
#include "model/profile.h"

/* Gives a profile the modules and locations of a trace, and makes the trace's stacks refer to the
 * profile's locations. executable is the trace's module to put first, or GMS_NONE. Modules are also
 * looked for in folders. One that is not found keeps its cost under its own name, with a notice. */
gboolean gms_load_trace_modules(GmsProfile *profile, GmsTrace *trace, guint32 executable,
                                const char *const *folders, const GmsProgress *progress,
                                GError **error);
