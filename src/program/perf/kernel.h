#pragma once

#include "formats/perf/records.h"
#include "program/module-search.h"

/* The kernel that a perf.data file was recorded under, and its loadable modules. Functions are
 * named from a kallsyms list: in perf's cache, in a file "kallsyms" in one of the search's folders,
 * or the running kernel's if that is the same one. */
typedef struct _GmsPerfKernel GmsPerfKernel;

GmsPerfKernel *gms_perf_kernel_new(GmsTrace *trace, const GmsPerfHeader *header,
                                   const GmsModuleSearch *search);
void gms_perf_kernel_free(GmsPerfKernel *kernel);

/* For samples that are being taken now, in place of mappings. This reads the names at once. */
void gms_perf_kernel_use_running(GmsPerfKernel *kernel);
gboolean gms_perf_kernel_has_names(const GmsPerfKernel *kernel);

void gms_perf_kernel_map(GmsPerfKernel *kernel, const GmsPerfMap *map);
/* The trace's location of a kernel address. */
guint32 gms_perf_kernel_locate(GmsPerfKernel *kernel, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPerfKernel, gms_perf_kernel_free)
