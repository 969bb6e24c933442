#include "load/samples/trace-file.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/file.h"
#include "formats/folded.h"
#include "formats/recording/reader.h"
#include "load/inputs/folder.h"
#include "load/perf/read.h"
#include "model/notice.h"
#include "program/named.h"

/* The kinds of profile, with the one that tells the most first. A folder that holds gmon files
 * stands for those rather than for what another profiler left there. */
static const GmsKind kinds[] = {GMS_KIND_RECORDING, GMS_KIND_GMON, GMS_KIND_LIBRARY_GMON,
                                GMS_KIND_PERF_DATA, GMS_KIND_FOLDED};

static gboolean is_gmon(GmsKind kind)
{
    return kind == GMS_KIND_GMON || kind == GMS_KIND_LIBRARY_GMON;
}

static const GmsInput *find_named(const GmsInputs *inputs, GmsKind kind)
{
    const GmsInput *input;

    for (guint i = 0; (input = gms_inputs_get(inputs, kind, i)); i++)
        if (input->named)
            return input;
    return NULL;
}

GmsKind gms_trace_files_choose_kind(const GmsInputs *inputs)
{
    GmsKind chosen = GMS_KIND_UNKNOWN;

    for (guint i = 0; i < G_N_ELEMENTS(kinds) && chosen == GMS_KIND_UNKNOWN; i++)
        if (find_named(inputs, kinds[i]))
            chosen = kinds[i];
    for (guint i = 0; i < G_N_ELEMENTS(kinds) && chosen == GMS_KIND_UNKNOWN; i++)
        if (inputs->files[kinds[i]]->len > 0)
            chosen = kinds[i];
    return is_gmon(chosen) ? GMS_KIND_UNKNOWN : chosen;
}

GPtrArray *gms_trace_files_list(const GmsInputs *inputs, GmsKind kind)
{
    GPtrArray *files = g_ptr_array_new();
    const GmsInput *input;

    /* perf keeps the run before as perf.data.old, which is no rank of this one. */
    for (guint i = 0; (input = gms_inputs_get(inputs, kind, i)); i++)
        if (input->named || !g_str_has_suffix(input->name, ".old"))
            g_ptr_array_add(files, (gpointer)input);
    if (files->len == 0)
        g_ptr_array_extend(files, inputs->files[kind], NULL, NULL);
    return files;
}

static gboolean goes_with(GmsKind other, GmsKind chosen)
{
    if (other == GMS_KIND_GMON && chosen == GMS_KIND_RECORDING)
        return TRUE;
    return other == chosen || (chosen == GMS_KIND_UNKNOWN && is_gmon(other));
}

void gms_trace_files_remark_on_other_kinds(const GmsInputs *inputs, GmsKind chosen,
                                           GPtrArray *notices)
{
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const GmsInput *input = find_named(inputs, kinds[i]);
        g_autoptr(GError) problem = NULL;

        if (!input || goes_with(kinds[i], chosen))
            continue;
        gms_fail(&problem, GMS_ERROR_MISMATCH, input->name,
                 _("profiles of different kinds are not added up"));
        gms_notices_add_skipped(notices, problem);
    }
}

static void add_folder_of(GStrvBuilder *folders, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);

    g_strv_builder_add(folders, folder);
}

GmsModuleSearch gms_trace_files_make_search(const GmsProfile *profile, const GmsInput *input)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    const GmsInput *program;

    for (guint i = 0; (program = gms_inputs_get(profile->inputs, GMS_KIND_PROGRAM, i)); i++) {
        if (program->named) {
            g_strv_builder_add(files, program->path);
            add_folder_of(folders, program->path);
        }
    }
    add_folder_of(folders, input->path);

    /* The files of a job may lie in a subfolder for each rank. */
    g_autofree char *run = gms_folder_of_run(input->path);
    g_strv_builder_add(folders, run);
    if (profile->options->module_dirs)
        g_strv_builder_addv(folders, (const char **)profile->options->module_dirs);
    return (GmsModuleSearch){.folders = (const char *const *)g_strv_builder_end(folders),
                             .files = (const char *const *)g_strv_builder_end(files)};
}

gboolean gms_module_has_file(const GmsModule *module)
{
    return !gms_program_is_named(module->program) &&
           !g_str_has_prefix(gms_program_get_info(module->program)->name, "[vdso");
}

GmsTrace *gms_trace_file_read(const GmsProfile *profile, const GmsInput *input, GmsKind kind,
                              const GmsProgress *progress, GError **error)
{
    if (kind == GMS_KIND_PERF_DATA) {
        g_auto(GmsModuleSearch) search = gms_trace_files_make_search(profile, input);
        return gms_perf_data_read(input->path, input->name, &search, progress, error);
    }

    g_autoptr(GBytes) bytes = gms_file_read(input->path, gms_kind_get_limit(kind), error);

    if (!bytes) {
        gms_input_rename_error(input, error);
        return NULL;
    }
    switch (kind) {
    case GMS_KIND_FOLDED:
        return gms_folded_read(bytes, input->name, error);
    default:
        return gms_recording_read(bytes, input->name, error);
    }
}
