#include "load/samples/portable.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/recording/writer.h"
#include "load/samples/trace-file.h"

/* The stacks are unwound once more, which needs the same files as the first time. */
static gboolean check_unchanged(const GmsProfile *profile, const GmsModuleSearch *search,
                                GError **error)
{
    for (guint32 i = 0; i < profile->n_modules; i++) {
        const GmsProgramInfo *info = gms_program_get_info(profile->modules[i].program);
        GmsTraceModule module = {.kind = GMS_TRACE_MODULE_FILE,
                                 .path = (char *)info->path,
                                 .build_id = (char *)info->build_id};

        if (!gms_module_has_file(&profile->modules[i]) ||
            gms_file_get_modified(info->path) == info->modified)
            continue;
        g_autofree char *same =
            info->build_id ? gms_module_search_find(search, &module, NULL) : NULL;
        if (!same)
            return gms_fail(
                error, GMS_ERROR_IO, info->path,
                _("the file has changed since it was opened; open it again, then save"));
    }
    return TRUE;
}

/* A build id lets the archive's copy of a module be told from other files of its name. */
static void add_build_ids(GmsTrace *trace, const GmsModuleSearch *search)
{
    for (guint32 i = 0; i < trace->modules->len; i++) {
        GmsTraceModule *module = &g_array_index(trace->modules, GmsTraceModule, i);
        GmsModuleStatus status;

        if (module->kind != GMS_TRACE_MODULE_FILE || module->build_id)
            continue;
        g_autofree char *path = gms_module_search_find(search, module, &status);
        if (status == GMS_MODULE_FOUND)
            module->build_id = gms_read_build_id(path);
    }
}

GBytes *gms_perf_data_to_recording(const GmsProfile *profile, const GmsInput *input,
                                   const GmsProgress *progress, GError **error)
{
    g_auto(GmsModuleSearch) search = gms_trace_files_make_search(profile, input);
    g_autoptr(GmsTrace) trace =
        check_unchanged(profile, &search, error)
            ? gms_trace_file_read(profile, input, GMS_KIND_PERF_DATA, progress, error)
            : NULL;

    if (!trace)
        return NULL;
    add_build_ids(trace, &search);
    return gms_recording_encode(trace);
}
