#include "app/opening/builds.h"

#include "app/paths.h"
#include "base/error.h"
#include "base/text.h"
#include "load/inputs/folder.h"
#include "load/load.h"
#include "model/repeats.h"

#define MOST_TRIED_SINGLY 256

typedef struct {
    GStrvBuilder *executables;
    GStrvBuilder *shared; /* libraries and debug files, which either side may need */
    GPtrArray *runs;      /* of GStrvBuilder: paths that belong together */
} Sorted;

static void clear_sorted(Sorted *sorted)
{
    g_strv_builder_unref(sorted->executables);
    g_strv_builder_unref(sorted->shared);
    g_ptr_array_unref(sorted->runs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sorted, clear_sorted)

static gboolean is_executable(const char *path)
{
    g_autoptr(GmsProgram) program =
        gms_program_is_debug_file(path) ? NULL : gms_program_open(path, NULL, NULL);

    return program && !gms_program_get_info(program)->is_library;
}

static void add_to_run(Sorted *sorted, GHashTable *latest, const char *path, gboolean alone)
{
    char *folder = gms_path_folder(path);
    GStrvBuilder *run = alone ? NULL : g_hash_table_lookup(latest, folder);

    if (!run) {
        run = g_strv_builder_new();
        g_ptr_array_add(sorted->runs, run);
    }
    g_strv_builder_add(run, path);
    g_hash_table_insert(latest, folder, run);
}

/* Each folder and archive is a run. So is each gmon file, or among many, those of one folder. A
 * job's other files go with the latest run from their folder. */
static Sorted sort_paths(const char *const *paths)
{
    Sorted sorted = {g_strv_builder_new(), g_strv_builder_new(),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_strv_builder_unref)};
    g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    gboolean few = g_strv_length((GStrv)paths) <= MOST_TRIED_SINGLY;

    for (; *paths; paths++) {
        GmsKind kind = gms_path_kind(*paths);

        if (kind == GMS_KIND_PROGRAM) {
            g_strv_builder_add(is_executable(*paths) ? sorted.executables : sorted.shared, *paths);
        } else if (kind == GMS_KIND_GMON || kind == GMS_KIND_ARCHIVE ||
                   g_file_test(*paths, G_FILE_TEST_IS_DIR)) {
            add_to_run(&sorted, latest, *paths, few || kind != GMS_KIND_GMON);
        } else {
            g_ptr_array_add(others, (gpointer)*paths);
        }
    }
    for (guint i = 0; i < others->len; i++) {
        g_autofree char *folder = g_path_get_dirname(others->pdata[i]);
        GStrvBuilder *run = g_hash_table_lookup(latest, folder);

        g_strv_builder_add(run ? run : sorted.shared, others->pdata[i]);
    }
    return sorted;
}

static GmsProfile *load_side(GStrvBuilder *side, GStrv shared, const GmsOptions *options,
                             const GmsProgress *progress)
{
    g_auto(GStrv) paths = NULL;

    g_strv_builder_addv(side, (const char **)shared);
    paths = g_strv_builder_end(side);
    return paths[0] ? gms_profile_load((const char *const *)paths, options, progress, NULL) : NULL;
}

static gboolean is_other_build(GmsProfile *first, GStrv run, GCancellable *cancellable)
{
    g_autoptr(GError) error = NULL;
    GmsProgress quiet = {.cancellable = cancellable};
    GmsProfile *both = gms_profile_load_more(first, (const char *const *)run, &quiet, &error);

    g_clear_pointer(&both, gms_profile_unref);
    return g_error_matches(error, GMS_ERROR, GMS_ERROR_MISMATCH);
}

gboolean gms_builds_load(const char *const *paths, const GmsOptions *options,
                         const GmsProgress *progress, GmsProfile **before, GmsProfile **after)
{
    g_auto(Sorted) sorted = sort_paths(paths);
    g_auto(GStrv) executables = g_strv_builder_end(sorted.executables);
    g_auto(GStrv) shared = g_strv_builder_end(sorted.shared);
    g_autoptr(GmsOptions) knowing = gms_options_copy(options);
    g_autoptr(GStrvBuilder) earlier_paths = g_strv_builder_new();
    g_autoptr(GStrvBuilder) later_paths = g_strv_builder_new();
    g_autoptr(GmsProfile) first = NULL, earlier = NULL, later = NULL;
    gboolean differ = FALSE;

    /* One executable that was named and does not match is a mistake to report. */
    if (sorted.runs->len < 2 || g_strv_length(executables) == 1)
        return FALSE;
    gms_options_know_executables(knowing, (const char *const *)executables);

    for (guint i = 0; i < sorted.runs->len; i++) {
        g_auto(GStrv) run = g_strv_builder_end(sorted.runs->pdata[i]);
        gboolean other = first && is_other_build(first, run, progress->cancellable);

        if (!first)
            first = gms_profile_load((const char *const *)run, knowing, progress, NULL);
        if (!first || gms_progress_cancelled(progress, NULL))
            return FALSE;
        g_strv_builder_addv(other ? later_paths : earlier_paths, (const char **)run);
        differ |= other;
    }
    if (!differ || !(later = load_side(later_paths, shared, knowing, progress)) ||
        !(earlier = load_side(earlier_paths, shared, knowing, progress)))
        return FALSE;
    *before = g_steal_pointer(&earlier);
    *after = g_steal_pointer(&later);
    return TRUE;
}

static gboolean is_folder_of_recordings(const GmsProfile *profile)
{
    return profile->inputs->files[GMS_KIND_RECORDING]->len > 0 &&
           g_file_test(profile->inputs->paths[0], G_FILE_TEST_IS_DIR);
}

static gboolean is_named_for_run(const GmsProfile *profile)
{
    return gms_folder_is_named_for_run(gms_path_tail(profile->inputs->paths[0]));
}

static const char *get_build_id(const GmsProfile *profile)
{
    return gms_program_get_info(profile->modules[0].program)->build_id;
}

static gboolean are_sides(const GmsProfile *earlier, const GmsProfile *later)
{
    if (gms_profile_count_runs(earlier) > 1 || gms_profile_count_runs(later) > 1)
        return TRUE;
    if (!earlier->samples || !later->samples)
        return FALSE;
    return g_strcmp0(get_build_id(earlier), get_build_id(later)) != 0 ||
           (is_folder_of_recordings(earlier) && is_folder_of_recordings(later) &&
            !(is_named_for_run(earlier) && is_named_for_run(later)));
}

gboolean gms_builds_split(const char *const *paths, const GmsProfile *whole,
                          const GmsOptions *options, const GmsProgress *progress,
                          GmsProfile **before, GmsProfile **after)
{
    if (g_strv_length((GStrv)paths) != 2 ||
        (whole && gms_profile_count_runs(whole) < 2 && (!whole->samples || whole->n_ranks < 2)))
        return FALSE;

    g_autoptr(GmsProfile) earlier =
        gms_profile_load((const char *[]){paths[0], NULL}, options, progress, NULL);
    g_autoptr(GmsProfile) later =
        earlier ? gms_profile_load((const char *[]){paths[1], NULL}, options, progress, NULL)
                : NULL;
    if (!later || !are_sides(earlier, later))
        return FALSE;
    *before = g_steal_pointer(&earlier);
    *after = g_steal_pointer(&later);
    return TRUE;
}
