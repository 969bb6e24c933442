/* From the paths that were given to recognised files. */
#include "model/inputs.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/archive/manifest.h"
#include "load/inputs/collect.h"
#include "load/inputs/examine.h"
#include "load/inputs/folder.h"
#include "load/inputs/unpack.h"
#include "model/notice.h"

/* Past this many of one kind, files are counted rather than named. */
#define MOST_NOTICES 10

typedef struct {
    GmsInputs *inputs;
    const GmsProgress *progress;
    GHashTable *seen;    /* the paths of the files and folders taken so far */
    GPtrArray *found;    /* of GmsInput, not yet examined */
    GPtrArray *problems; /* of GError */
    guint n_duplicates;
    const GError *too_large; /* the problem of an executable past its limit */
    gboolean too_large_named;
} Collector;

static guint count_profiles(const GmsInputs *inputs)
{
    return inputs->files[GMS_KIND_GMON]->len + inputs->files[GMS_KIND_LIBRARY_GMON]->len +
           inputs->files[GMS_KIND_CORE]->len + inputs->files[GMS_KIND_RECORDING]->len +
           inputs->files[GMS_KIND_PERF_DATA]->len + inputs->files[GMS_KIND_FOLDED]->len;
}

static gboolean is_of_one_rank(GmsKind kind)
{
    return kind != GMS_KIND_PROGRAM && kind != GMS_KIND_DEBUG && kind != GMS_KIND_ARCHIVE;
}

/* "heat.prof." for "heat.prof.4711", or NULL if the name does not end in a number. */
static char *stem_of(const char *name)
{
    gsize length = strlen(name);

    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;
    return name[length] ? g_strndup(name, length) : NULL;
}

/* Files in folders are remarked on if their names promise a profile, if only by their siblings. */
static void note_problems(Collector *collector, GArray *examined)
{
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < examined->len; i++) {
        const GmsExamined *file = &g_array_index(examined, GmsExamined, i);
        char *stem =
            !file->problem && is_of_one_rank(file->kind) ? stem_of(file->input->name) : NULL;
        if (stem)
            g_hash_table_add(stems, stem);
    }
    for (guint i = 0; i < examined->len; i++) {
        GmsExamined *file = &g_array_index(examined, GmsExamined, i);
        if (!file->problem)
            continue;
        g_autofree char *stem = stem_of(file->input->name);
        if (file->input->named || file->kind != GMS_KIND_UNKNOWN ||
            gms_kind_named_like_profile(file->input->name) ||
            (stem && g_hash_table_contains(stems, stem)))
            g_ptr_array_add(collector->problems, g_error_copy(file->problem));
        if (file->kind == GMS_KIND_PROGRAM && !collector->too_large_named &&
            g_error_matches(file->problem, GMS_ERROR, GMS_ERROR_LIMIT)) {
            collector->too_large = collector->problems->pdata[collector->problems->len - 1];
            collector->too_large_named = file->input->named;
        }
        /* A wrapper script, say. A profile would be numbered, or have gmon in its name. */
        if (file->input->named && !stem && !strstr(gms_path_tail(file->input->name), "gmon") &&
            !collector->inputs->refused)
            collector->inputs->refused = g_error_copy(file->problem);
    }
}

/* Files what was found under its kind. Archives that were only come across are left alone, but if
 * parts is given, it takes those that are ours. */
static gboolean examine_found(Collector *collector, GPtrArray *parts, GError **error)
{
    g_autoptr(GArray) examined = gms_examine(collector->found, collector->progress);

    if (gms_progress_cancelled(collector->progress, error))
        return FALSE;
    note_problems(collector, examined);
    for (guint i = 0; i < examined->len; i++) {
        GmsExamined *file = &g_array_index(examined, GmsExamined, i);
        if (file->problem)
            continue;
        if (file->kind != GMS_KIND_ARCHIVE || file->input->named)
            g_ptr_array_add(collector->inputs->files[file->kind], g_steal_pointer(&file->input));
        else if (parts && g_str_has_suffix(file->input->name, GMS_ARCHIVE_SUFFIX))
            g_ptr_array_add(parts, g_steal_pointer(&file->input));
    }
    return TRUE;
}

static char *join_name(const char *folder, const char *entry)
{
    return g_str_equal(folder, ".") ? g_strdup(entry) : g_build_filename(folder, entry, NULL);
}

/* *known becomes TRUE if a file was taken before, by its name or through another folder. */
static gboolean find_files(Collector *collector, const char *path, const char *name,
                           const GmsFolder *folder, gboolean *known, GError **error)
{
    for (guint i = 0; i < folder->files->len; i++) {
        const char *entry = folder->files->pdata[i];
        char *file = g_build_filename(path, entry, NULL);
        if (g_hash_table_add(collector->seen, file))
            g_ptr_array_add(collector->found,
                            gms_input_new(g_strdup(file), join_name(name, entry), FALSE));
        else
            *known = TRUE;
    }
    return gms_folder_check_count(collector->found->len + count_profiles(collector->inputs), name,
                                  error) &&
           !gms_progress_cancelled(collector->progress, error);
}

static gboolean take_rank_folders(Collector *collector, const char *path, const char *name,
                                  const GPtrArray *subfolders, gboolean *known, GError **error)
{
    GPtrArray *programs = collector->inputs->files[GMS_KIND_PROGRAM];

    for (guint i = 0; i < subfolders->len; i++) {
        g_autofree char *rank_path = g_build_filename(path, subfolders->pdata[i], NULL);
        g_autofree char *rank_name = join_name(name, subfolders->pdata[i]);
        GError *problem = NULL;
        g_autoptr(GmsFolder) folder = gms_folder_list(rank_path, rank_name, &problem);

        if (!folder)
            g_ptr_array_add(collector->problems, problem);
        else if (!find_files(collector, rank_path, rank_name, folder, known, error))
            return FALSE;
    }

    guint first = programs->len;
    if (!examine_found(collector, NULL, error))
        return FALSE;

    /* Each rank may have its own copy of the executable; one is enough. */
    g_autoptr(GHashTable) copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = programs->len; i-- > first;) {
        const GmsInput *input = programs->pdata[i];
        if (!g_hash_table_add(copies, g_strdup_printf("%" G_GUINT64_FORMAT " %s", input->size,
                                                      gms_path_tail(input->path))))
            g_ptr_array_remove_index_fast(programs, i);
    }
    return TRUE;
}

static guint count_outcomes(const Collector *collector)
{
    guint count = collector->problems->len;

    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        count += collector->inputs->files[kind]->len;
    return count;
}

/* runs, if given, takes the GmsInputs of the subfolders that the folder stands for. */
static gboolean take_folder(Collector *collector, const GmsInput *given, GPtrArray *runs,
                            GError **error)
{
    GmsInputs *inputs = collector->inputs;
    g_autoptr(GmsFolder) folder = gms_folder_list(given->path, given->name, error);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);
    guint profiles_before = count_profiles(inputs), outcomes_before = count_outcomes(collector);
    gboolean known = FALSE;

    if (!folder || !find_files(collector, given->path, given->name, folder, &known, error) ||
        !examine_found(collector, parts, error) ||
        !take_rank_folders(collector, given->path, given->name, folder->ranks, &known, error))
        return FALSE;

    /* Only a folder with no run of its own stands for its other subfolders, or its archives. */
    if (count_profiles(inputs) == profiles_before &&
        !take_rank_folders(collector, given->path, given->name, folder->numbered, &known, error))
        return FALSE;
    if (count_profiles(inputs) == profiles_before && runs && folder->runs->len > 0) {
        for (guint i = 0; i < folder->runs->len; i++)
            g_ptr_array_add(
                runs, gms_input_new(g_build_filename(given->path, folder->runs->pdata[i], NULL),
                                    join_name(given->name, folder->runs->pdata[i]), FALSE));
        return TRUE;
    }
    if (count_profiles(inputs) == profiles_before && !known)
        g_ptr_array_extend_and_steal(inputs->files[GMS_KIND_ARCHIVE], g_steal_pointer(&parts));

    if (count_outcomes(collector) == outcomes_before && !known) {
        GError *problem = NULL;
        gms_fail(&problem, GMS_ERROR_INVALID, given->name, _("there is no profile in this folder"));
        g_ptr_array_add(collector->problems, problem);
    }
    return TRUE;
}

/* Follows links in all but the last part, so that each directory entry has just one path. */
static char *resolve(const char *path, gboolean *is_folder, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0) {
        gms_fail_errno(error, path, errno);
        return NULL;
    }
    *is_folder = S_ISDIR(status.st_mode);

    g_autofree char *folder = *is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *entry = *is_folder ? NULL : g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);
    if (!real) {
        gms_fail_errno(error, path, errno);
        return NULL;
    }
    return g_build_filename(real, entry, NULL);
}

static void note_duplicate(Collector *collector, const char *name)
{
    g_autofree char *shown = gms_text_clean(name);

    if (collector->n_duplicates++ < MOST_NOTICES)
        gms_notices_add(collector->inputs->notices, "duplicate-file", GMS_NOTICE_INFO,
                        _("Check that no other file was meant."),
                        _("%s was given twice, and counts once."), shown);
}

/* Named files go first, so that they count as named even if a given folder holds them too. */
static gboolean take_paths(Collector *collector, const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);

    for (guint i = 0; paths[i]; i++) {
        gboolean is_folder;
        char *path = resolve(paths[i], &is_folder, error);

        if (!path)
            return FALSE;
        collector->inputs->paths[i] = path;
        if (g_hash_table_add(collector->seen, g_strdup(path)))
            g_ptr_array_add(is_folder ? folders : collector->found,
                            gms_input_new(g_strdup(path), g_strdup(paths[i]), TRUE));
        else
            note_duplicate(collector, paths[i]);
    }
    if (!examine_found(collector, NULL, error))
        return FALSE;
    for (guint i = 0, n_given = folders->len; i < folders->len; i++)
        if (!take_folder(collector, folders->pdata[i], i < n_given ? folders : NULL, error))
            return FALSE;
    return TRUE;
}

static int compare_inputs(gconstpointer a, gconstpointer b)
{
    const GmsInput *first = *(GmsInput *const *)a, *second = *(GmsInput *const *)b;
    int order = gms_text_compare_natural(first->name, second->name);

    return order ? order : strcmp(first->path, second->path);
}

static gboolean take_archives(Collector *collector, GError **error)
{
    GPtrArray *archives = collector->inputs->files[GMS_KIND_ARCHIVE];

    g_ptr_array_sort(archives, compare_inputs);
    if (!gms_unpack_archives(archives, GMS_MAX_UNPACKED_BYTES, collector->inputs, collector->found,
                             collector->progress, error) ||
        !examine_found(collector, NULL, error))
        return FALSE;
    g_ptr_array_set_size(archives, 0);
    return TRUE;
}

static gboolean report_problems(Collector *collector, GError **error)
{
    GPtrArray *problems = collector->problems, *notices = collector->inputs->notices;

    if (collector->too_large &&
        (collector->too_large_named || collector->inputs->files[GMS_KIND_PROGRAM]->len == 0)) {
        g_propagate_error(error, g_error_copy(collector->too_large));
        return FALSE;
    }
    if (collector->too_large && !collector->inputs->refused)
        collector->inputs->refused = g_error_copy(collector->too_large);
    if (problems->len > 0 && count_profiles(collector->inputs) == 0) {
        g_propagate_error(error, g_ptr_array_steal_index(problems, 0));
        return FALSE;
    }
    for (guint i = 0; i < MIN(problems->len, MOST_NOTICES); i++)
        gms_notices_add_skipped(notices, problems->pdata[i]);
    if (problems->len > MOST_NOTICES) {
        guint more = problems->len - MOST_NOTICES;
        gms_notices_add(notices, "skipped-file", GMS_NOTICE_WARNING,
                        _("The results are those of the other files."),
                        ngettext("Skipped %s more file.", "Skipped %s more files.", more),
                        gms_format_count(more).text);
    }
    return TRUE;
}

GmsInputs *gms_inputs_collect(const char *const *paths, gboolean baseline,
                              const GmsProgress *progress, GError **error)
{
    guint n_paths = g_strv_length((GStrv)paths);
    g_autoptr(GmsInputs) inputs = gms_inputs_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)gms_input_free);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    Collector collector = {inputs, progress, seen, found, problems, 0, NULL, FALSE};

    if (n_paths > 0 && !gms_folder_check_count(n_paths, paths[n_paths - 1], error))
        return NULL;
    inputs->is_baseline = baseline;
    inputs->paths = g_new0(char *, n_paths + 1);
    if (!take_paths(&collector, paths, error) || !take_archives(&collector, error) ||
        !report_problems(&collector, error))
        return NULL;
    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        g_ptr_array_sort(inputs->files[kind], compare_inputs);
    return g_steal_pointer(&inputs);
}
