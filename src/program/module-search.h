#pragma once

#include "formats/trace.h"

/* Finds the file that a trace's module was loaded from, and never one of another build. */

typedef struct {
    const char *const *folders; /* tried after the recorded path; NULL-terminated, or NULL */
    const char *const *files; /* tried first, and taken by build id whatever their names; or NULL */
} GmsModuleSearch;

/* For a search that owns its lists. */
void gms_module_search_clear(GmsModuleSearch *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsModuleSearch, gms_module_search_clear)

typedef enum {
    GMS_MODULE_FOUND,
    GMS_MODULE_UNVERIFIED, /* found by its name alone, since no build id was recorded */
    GMS_MODULE_MISSING,
    GMS_MODULE_REBUILT, /* the only files of its name are of other builds */
} GmsModuleStatus;

/* Looks at the recorded path, in each folder and in perf's cache. A folder may hold the file
 * itself, the whole recorded path as a copy of another machine's root does, or a .build-id tree.
 * Returns the path, or NULL. search and status may be NULL. */
char *gms_module_search_find(const GmsModuleSearch *search, const GmsTraceModule *module,
                             GmsModuleStatus *status);

/* Where perf's cache would hold the file `name` ("elf", "vdso" or "kallsyms") of a build. */
char *gms_perf_cache_path(const char *build_id, const char *name);

/* In lower-case hex. NULL if the file cannot be read or has none. */
char *gms_read_build_id(const char *path);
/* perf cuts build ids to 20 bytes, and its older versions pad them to that with zeros. */
gboolean gms_build_id_matches(const char *recorded, const char *actual);
