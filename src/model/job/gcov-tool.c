#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/job/gcov-binary.h"
#include "model/job/loader.h"

/* One object file's counts, and the notes that say which lines they are for. */
typedef struct {
    char *notes, *data;
    GBytes *json;
} Unit;

typedef struct {
    GmsJobLoader *loader;
    const char *tool_name;
    char *tool;
    GHashTable *notes_by_key; /* see notes_key() */
    GArray *files;            /* of GmsJobFile */
    GArray *units;            /* one for each file */
} Runner;

static gboolean read_header(const char *path, GmsGcovHeader *header)
{
    guint8 head[GMS_GCOV_HEADER_BYTES];
    guint64 file_size;
    gssize size = gms_file_read_head(path, head, sizeof head, &file_size);

    return size > 0 && gms_gcov_read_header(head, size, header);
}

static char *with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(gms_path_tail(path), '.');
    g_autofree char *stem = dot ? g_strndup(path, dot - path) : g_strdup(path);

    return g_strconcat(stem, suffix, NULL);
}

/* The same for the two files of one compilation, wherever they lie. */
static char *notes_key(const char *path)
{
    GmsGcovHeader header;
    g_autofree char *stem = with_suffix(gms_path_tail(path), "");

    return read_header(path, &header) ? g_strdup_printf("%08x %s", header.stamp, stem) : NULL;
}

/* With GCOV_PREFIX, or on a target machine, the data is written far from the notes. */
static char *find_notes(const Runner *runner, const char *data, const char *name, GError **error)
{
    g_autofree char *beside = with_suffix(data, ".gcno");
    g_autofree char *key = notes_key(data);
    g_autofree char *key_beside = notes_key(beside);

    if (key && g_strcmp0(key, key_beside) == 0)
        return g_steal_pointer(&beside);
    if (key && g_hash_table_contains(runner->notes_by_key, key))
        return g_strdup(g_hash_table_lookup(runner->notes_by_key, key));
    gms_fail(error, GMS_ERROR_INVALID, name, "%s",
             key_beside ? _("its .gcno file is from another compilation")
                        : _("the .gcno file that the compiler wrote for it was not given"));
    return NULL;
}

static void add_unit(Runner *runner, const GmsInput *input, const char *data)
{
    GmsJobFile file = {.input = input, .free_parsed = (GDestroyNotify)g_ptr_array_unref};
    Unit unit = {find_notes(runner, data, input->name, &file.error), g_strdup(data), NULL};

    g_array_append_val(runner->files, file);
    g_array_append_val(runner->units, unit);
}

static void list_units(Runner *runner)
{
    GPtrArray *const *inputs = runner->loader->profile->inputs->files;
    const GPtrArray *notes = inputs[GMS_KIND_GCOV_NOTES], *data = inputs[GMS_KIND_GCOV_DATA];
    g_autoptr(GHashTable) data_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < notes->len; i++) {
        const GmsInput *input = notes->pdata[i];
        char *key = notes_key(input->path);
        if (key)
            g_hash_table_insert(runner->notes_by_key, key, input->path);
    }
    for (guint i = 0; i < data->len; i++) {
        const GmsInput *input = data->pdata[i];
        char *key = notes_key(input->path);
        if (key)
            g_hash_table_add(data_keys, key);
        add_unit(runner, input, input->path);
    }

    /* Notes without data that were only come across are of a program that was not run. */
    for (guint i = 0; i < notes->len; i++) {
        const GmsInput *input = notes->pdata[i];
        g_autofree char *key = input->named ? notes_key(input->path) : NULL;
        if (!key || g_hash_table_contains(data_keys, key))
            continue;

        g_autofree char *beside = with_suffix(input->path, ".gcda");
        if (g_file_test(beside, G_FILE_TEST_IS_REGULAR))
            add_unit(runner, input, beside);
        else
            gms_job_reject_because(runner->loader, input,
                                   _("there is no .gcda file; the program writes it as it exits"));
    }
}

/* After most of these gcov still succeeds, with counts of zero. */
static char *find_complaint(GBytes *messages, gboolean failed)
{
    static const char *const signs[] = {"corrupt",     "mismatch", "overflowed",      "not a gcov",
                                        "cannot open", ", prefer", "unknown function"};
    gsize size;
    const char *data = g_bytes_get_data(messages, &size);
    g_autoptr(GmsReader) reader = gms_reader_new("", (const guint8 *)data, MIN(size, 65536));

    for (const char *line; (line = gms_reader_next(reader));)
        for (guint i = 0; i < G_N_ELEMENTS(signs); i++)
            if (failed || strstr(line, signs[i]))
                return g_strndup(line, 300);
    return NULL;
}

static GBytes *run_tool(const Runner *runner, const char *folder, const char *data,
                        const char *name, GError **error)
{
    const GmsProgress *progress = runner->loader->progress;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) messages = NULL;
    g_autoptr(GError) failure = NULL;

    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
    g_autoptr(GSubprocess) tool = g_subprocess_launcher_spawn(
        launcher, &failure, runner->tool, "--json-format", "--stdout", data, NULL);
    if (tool && !g_subprocess_communicate(tool, NULL, progress ? progress->cancellable : NULL,
                                          &output, &messages, &failure))
        g_subprocess_force_exit(tool);

    gboolean failed = failure || !g_subprocess_get_successful(tool) || !g_bytes_get_size(output);
    g_autofree char *complaint =
        failure ? g_strdup(failure->message) : find_complaint(messages, failed);
    if (complaint)
        gms_fail(error, GMS_ERROR_INVALID, name,
                 /* Translators: a program's name, and then its own message. */
                 _("%s could not read it (%s); name the compiler’s own gcov with --gcov"),
                 runner->tool_name, complaint);
    else if (failed)
        gms_fail(
            error, GMS_ERROR_INVALID, name,
            _("%s could not read it and gave no reason; name the compiler’s own gcov with --gcov"),
            runner->tool_name);
    return complaint || failed ? NULL : gms_gcov_mark_own_run(output);
}

/* gcov wants the two files side by side, so where they are not, it is shown links to them. It runs
 * in a folder of its own, where whatever it might write does no harm. */
static GBytes *ask_tool(const Runner *runner, const Unit *unit, const char *name, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("gmonscope-gcov-XXXXXX", error);
    if (!folder)
        return NULL;

    g_autofree char *beside = with_suffix(unit->data, ".gcno");
    g_autofree char *notes_link = g_build_filename(folder, "unit.gcno", NULL);
    g_autofree char *data_link = g_build_filename(folder, "unit.gcda", NULL);
    GBytes *json = NULL;
    if (g_str_equal(beside, unit->notes) && g_str_has_suffix(unit->data, ".gcda"))
        json = run_tool(runner, folder, unit->data, name, error);
    else if (symlink(unit->notes, notes_link) == 0 && symlink(unit->data, data_link) == 0)
        json = run_tool(runner, folder, data_link, name, error);
    else
        gms_fail_errno(error, folder, errno);

    gms_file_remove_tree(folder);
    return json;
}

static gboolean check_whole(const Unit *unit, const char *name, GError **error)
{
    g_autoptr(GBytes) bytes = gms_file_read(unit->data, GMS_MAX_TEXT_BYTES, error);

    if (bytes && !gms_gcov_data_is_whole(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        return gms_fail(error, GMS_ERROR_INVALID, name, _("the counts are damaged or cut short"));
    return bytes != NULL;
}

static void read_unit(guint item, guint worker, gpointer data)
{
    const Runner *runner = data;
    GmsJobFile *file = &g_array_index(runner->files, GmsJobFile, item);
    Unit *unit = &g_array_index(runner->units, Unit, item);

    if (file->error || gms_progress_cancelled(runner->loader->progress, NULL))
        return;
    gms_progress_report(runner->loader->progress, _("Asking gcov for line counts"),
                        (double)item / runner->files->len);
    if (!runner->tool)
        gms_fail(&file->error, GMS_ERROR_IO, file->input->name,
                 _("the program %s was not found; name the compiler’s own gcov with --gcov"),
                 runner->tool_name);
    else if (check_whole(unit, file->input->name, &file->error))
        unit->json = ask_tool(runner, unit, file->input->name, &file->error);
    if (unit->json)
        file->parsed = gms_gcov_parse(file->input->name, g_bytes_get_data(unit->json, NULL),
                                      g_bytes_get_size(unit->json), &file->error);
}

static void keep_output(GmsJob *job, GHashTable *names, const Unit *unit)
{
    GmsGcovOutput *output = g_new(GmsGcovOutput, 1);
    g_autofree char *file_name = gms_text_file_name(unit->data);
    g_autofree char *stem = with_suffix(file_name, "");

    output->name = g_strconcat(stem, ".gcov.json", NULL);
    for (guint number = job->gcov_outputs->len; g_hash_table_contains(names, output->name);) {
        g_free(output->name);
        output->name = g_strdup_printf("%s-%u.gcov.json", stem, ++number);
    }
    output->json = g_bytes_ref(unit->json);
    g_hash_table_add(names, output->name);
    g_ptr_array_add(job->gcov_outputs, output);
}

static void clear_unit(gpointer data)
{
    Unit *unit = data;

    g_free(unit->notes);
    g_free(unit->data);
    g_clear_pointer(&unit->json, g_bytes_unref);
}

GArray *gms_job_run_gcov(GmsJobLoader *loader)
{
    const char *tool_name = loader->profile->options->gcov_tool;
    g_autoptr(GHashTable) notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) units = g_array_new(FALSE, FALSE, sizeof(Unit));
    Runner runner = {loader, tool_name ? tool_name : "gcov", NULL, notes, gms_job_files_new(),
                     units};

    g_array_set_clear_func(units, clear_unit);
    list_units(&runner);
    if (units->len == 0)
        return runner.files;

    g_autofree char *found = g_find_program_in_path(runner.tool_name);
    g_autofree char *tool = found ? g_canonicalize_filename(found, NULL) : NULL;
    runner.tool = tool;
    gms_parallel_for(units->len, read_unit, &runner);

    for (guint i = 0; i < units->len; i++) {
        const GmsJobFile *file = &g_array_index(runner.files, GmsJobFile, i);
        if (file->parsed)
            keep_output(loader->job, names, &g_array_index(units, Unit, i));
    }
    gms_job_reject_failed(loader, runner.files);
    return runner.files;
}
