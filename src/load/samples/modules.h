#pragma once

#include "formats/trace.h"
#include "model/profile.h"
#include "program/module-search.h"

/* Gives a profile the modules and locations of a trace, and makes the trace's stacks refer to the
 * profile's locations. executable is the trace's module to put first, or GMS_NONE. A module that
 * search does not find keeps its cost under its own name, with a notice. */
gboolean gms_load_trace_modules(GmsProfile *profile, GmsTrace *trace, guint32 executable,
                                const GmsModuleSearch *search, const GmsProgress *progress,
                                GError **error);
