#pragma once

#include "formats/perf/records.h"
#include "program/module-search.h"

/* Gives a trace the modules that the processes of a perf.data file map. */
typedef struct _GmsPerfModules GmsPerfModules;

GmsPerfModules *gms_perf_modules_new(GmsTrace *trace, const GmsPerfHeader *header,
                                     const GmsModuleSearch *search);
void gms_perf_modules_free(GmsPerfModules *modules);

/* The module of a mapping of code. */
guint32 gms_perf_modules_add(GmsPerfModules *modules, const GmsPerfMap *map);
/* Takes the build ids that the header has gained, which in a pipe come after their mappings. */
void gms_perf_modules_update(GmsPerfModules *modules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPerfModules, gms_perf_modules_free)
