#pragma once

#include "base/progress.h"
#include "program/module-search.h"

/* Reads a perf.data file into a trace. Copied stacks are unwound with the modules that search
 * finds, and none of their bytes are kept. Kernel functions are named and the vDSO gets its image
 * where those can be had. A file that ends early gives what it holds, with cut_short set. Errors
 * blame name. search and progress may be NULL. */
GmsTrace *gms_perf_data_read(const char *path, const char *name, const GmsModuleSearch *search,
                             const GmsProgress *progress, GError **error);
