#include "load/save.h"

#include <glib/gi18n.h>

#include "base/decode.h"
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/archive/writer.h"
#include "formats/recording/names.h"
#include "load/inputs/folder.h"
#include "load/samples/portable.h"
#include "load/samples/trace-file.h"
#include "model/code/sources.h"
#include "model/gmon/gmon-source.h"
#include "model/job/stacks.h"
#include "model/notice.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/repeats.h"
#include "model/tally.h"

/* Past this many, sources that are left out are counted rather than named. */
#define MOST_NAMED 5

/* Where the bytes of the manifest's file with the same index come from. */
typedef struct {
    GBytes *contents;      /* NULL for a rank, which is read only when its turn comes */
    const GmsInput *rank;  /* NULL for all else */
    const GmsProfile *run; /* of a rank */
    gint64 modified;
} Content;

typedef struct {
    GmsProfile *profile; /* the run that is being added */
    const char *side;    /* the folder of the manifest and its members */
    guint run;           /* its number among repeats, or 0 without */
    const GmsProgress *progress;
    GPtrArray *notices;
    GmsManifest *manifest;
    GArray *contents;
    gboolean converts;       /* the ranks are perf.data files, which go in as recordings */
    GHashTable *programs;    /* the paths of those that are in */
    GHashTable *name_counts; /* how many inputs have each name within their run */
} Packer;

static void clear_content(gpointer data)
{
    g_clear_pointer(&((Content *)data)->contents, g_bytes_unref);
}

/* Members have short ASCII names, which every zip tool and locale agree on. */
static GmsManifestFile *add_file(Packer *packer, GmsRole role, const char *name, Content content)
{
    g_autofree char *tail = g_strndup(gms_path_tail(name), 100);
    g_autofree char *folder = g_strconcat(packer->side, gms_role_get_name(role), NULL);
    g_autofree char *in_run = NULL;

    /* Repeats are told apart by their folders, as they are outside an archive. */
    if (packer->run > 0 && role != GMS_ROLE_PROGRAM && role != GMS_ROLE_DEBUG)
        name = in_run = g_strdup_printf("run%u/%s", packer->run, name);
    g_strcanon(tail, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-.", '_');
    const char *suffix = content.rank && packer->converts ? GMS_RECORDING_SUFFIX : "";
    g_autofree char *member = g_strconcat(folder, "/", tail, suffix, NULL);
    GmsManifestFile *file = gms_manifest_add(packer->manifest, role, member, name);
    for (guint number = packer->contents->len; !file; number++) {
        g_autofree char *numbered = g_strdup_printf("%s/%u-%s%s", folder, number, tail, suffix);
        file = gms_manifest_add(packer->manifest, role, numbered, name);
    }
    if (content.contents)
        file->sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content.contents);
    g_array_append_val(packer->contents, content);
    return file;
}

static void count_names(Packer *packer)
{
    g_hash_table_remove_all(packer->name_counts);
    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++) {
        const GPtrArray *files = packer->profile->inputs->files[kind];
        for (guint i = 0; i < files->len; i++) {
            gpointer name = (gpointer)gms_name_within_run(((GmsInput *)files->pdata[i])->name);
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(packer->name_counts, name));
            g_hash_table_insert(packer->name_counts, name, GUINT_TO_POINTER(count + 1));
        }
    }
}

/* Files of one name are told apart by the folders that they lay in. */
static const char *name_to_record(const Packer *packer, const GmsInput *input)
{
    const char *name = gms_name_within_run(input->name);

    if (GPOINTER_TO_UINT(g_hash_table_lookup(packer->name_counts, name)) > 1 && name > input->name)
        for (name--; name > input->name && name[-1] != '/';)
            name--;
    return name;
}

/* The archive must hold the numbers that were seen, not those of a later run. */
static gboolean check_unchanged(const GmsInput *input, GError **error)
{
    if (gms_input_is_unchanged(input))
        return TRUE;
    return gms_fail(error, GMS_ERROR_IO, input->name,
                    _("the file has changed since it was opened; open it again, then save"));
}

static GBytes *read_input(const GmsInput *input, GError **error)
{
    if (input->kept)
        return g_bytes_ref(input->kept);

    g_autoptr(GBytes) contents = gms_file_read(input->path, GMS_MAX_GMON_BYTES, error);
    if (!contents)
        gms_input_rename_error(input, error);
    return contents && check_unchanged(input, error) ? g_steal_pointer(&contents) : NULL;
}

static gboolean is_of_perf_data(const GmsProfile *run)
{
    return gms_trace_files_choose_kind(run->inputs) == GMS_KIND_PERF_DATA;
}

static GBytes *read_rank(const Packer *packer, const Content *content, GError **error)
{
    const GmsInput *input = content->rank;

    if (!is_of_perf_data(content->run))
        return read_input(input, error);

    g_autoptr(GBytes) contents =
        gms_perf_data_to_recording(content->run, input, packer->progress, error);
    return contents && check_unchanged(input, error) ? g_steal_pointer(&contents) : NULL;
}

static gboolean add_input(Packer *packer, GmsRole role, const GmsInput *input, GError **error)
{
    GBytes *contents =
        gms_progress_cancelled(packer->progress, error) ? NULL : read_input(input, error);

    if (contents)
        add_file(packer, role, name_to_record(packer, input),
                 (Content){.contents = contents, .modified = input->modified.tv_sec});
    return contents != NULL;
}

static gboolean add_program(Packer *packer, GmsProgram *program, GError **error)
{
    const GmsProgramInfo *info = gms_program_get_info(program);

    if (!g_hash_table_add(packer->programs, (char *)info->path))
        return TRUE;

    g_auto(GStrv) debug_files = gms_program_list_debug_files(program);
    add_file(packer, GMS_ROLE_PROGRAM, gms_path_tail(info->path),
             (Content){.contents = g_bytes_ref(gms_program_get_bytes(program)),
                       .modified = info->modified});
    for (char **path = debug_files; *path; path++) {
        if (gms_progress_cancelled(packer->progress, error))
            return FALSE;
        GBytes *contents = (packer->profile->options->copy_programs ? gms_file_read : gms_file_map)(
            *path, GMS_MAX_PROGRAM_BYTES, error);
        if (!contents)
            return FALSE;
        add_file(packer, GMS_ROLE_DEBUG, gms_path_tail(*path),
                 (Content){.contents = contents, .modified = gms_file_get_modified(*path)});
    }
    return TRUE;
}

static void add_rank(Packer *packer, const GmsRank *rank)
{
    const GmsInput *input = rank->input;

    add_file(packer, GMS_ROLE_RANK, name_to_record(packer, input),
             (Content){.rank = input, .run = packer->profile, .modified = input->modified.tv_sec})
        ->rank = rank->number;
}

/* A recording may have the gmon files of its processes beside it, which hold the call counts. */
static gboolean add_sampled_ranks(Packer *packer, const GmsRankSet *ranks, GError **error)
{
    const GmsProfile *profile = packer->profile;

    for (guint32 i = 0; i < profile->n_ranks; i++) {
        const GmsInput *gmon;

        if (ranks && !ranks->has[i])
            continue;
        add_rank(packer, &profile->ranks[i]);
        for (guint k = 0; (gmon = gms_inputs_get(profile->inputs, GMS_KIND_GMON, k)); k++)
            if (gms_recording_get_gmon_pid(profile->ranks[i].input->name, gmon->name) >= 0 &&
                !add_input(packer, GMS_ROLE_RANK, gmon, error))
                return FALSE;
    }
    return TRUE;
}

static gboolean add_runs(Packer *packer, const GmsRankSet *ranks, GError **error)
{
    const GmsProfile *profile = packer->profile;

    for (guint32 i = 0; i < profile->gmon->n_runs; i++) {
        const GmsInput *input = profile->gmon->runs[i].input;

        if (ranks && !gms_run_counts(&profile->gmon->runs[i], ranks))
            continue;
        if (i < profile->n_ranks)
            add_rank(packer, &profile->ranks[i]);
        else if (!add_input(packer, GMS_ROLE_LIBRARY_PROFILE, input, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_job(Packer *packer, GError **error)
{
    const GmsJob *job = packer->profile->job;
    static const GmsKind kinds[] = {GMS_KIND_MPI_SUMMARY, GMS_KIND_COUNTERS, GMS_KIND_GCOV_REPORT,
                                    GMS_KIND_CORE};

    for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++) {
        const GPtrArray *files = packer->profile->inputs->files[kinds[k]];
        for (guint i = 0; i < files->len; i++)
            if (!g_hash_table_contains(job->unused, files->pdata[i]) &&
                !add_input(packer, GMS_ROLE_JOB, files->pdata[i], error))
                return FALSE;
    }
    for (guint i = 0; i < job->gcov_outputs->len; i++) {
        const GmsGcovOutput *output = job->gcov_outputs->pdata[i];
        add_file(packer, GMS_ROLE_JOB, output->name,
                 (Content){.contents = g_bytes_ref(output->json),
                           .modified = g_get_real_time() / G_USEC_PER_SEC});
    }
    return TRUE;
}

typedef struct {
    GmsProfile *profile;
    GmsOwnCode *own;
    GHashTable *files; /* from a recorded path to whether code of an own module lies there */
} Sources;

/* function may be GMS_NONE. */
static void note_file(Sources *sources, const char *file, guint32 function)
{
    const GmsProfile *profile = sources->profile;

    if (!file || g_hash_table_lookup(sources->files, file))
        return;
    gboolean is_own =
        function == GMS_NONE ||
        gms_own_code_has_module(sources->own,
                                gms_profile_module_of(profile, function, NULL) - profile->modules);
    g_hash_table_insert(sources->files, (gpointer)file, GINT_TO_POINTER(is_own));
}

static void note_frames(Sources *sources, const GmsFrames *frames, guint32 item, guint32 function)
{
    for (guint32 i = frames->first[item]; i < frames->first[item + 1]; i++)
        note_file(sources, frames->frames[i].place.file, function);
}

/* Every file that a view can lead to, as in Sources.files. */
static GHashTable *find_sources(const Packer *packer)
{
    GmsProfile *profile = packer->profile;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    const GmsStacks *stacks = profile->job->stacks;
    const GmsFrames *locations = gms_profile_get_location_frames(profile, packer->progress);
    const GmsFrames *sites = gms_profile_get_site_frames(profile, packer->progress);
    Sources sources = {profile, own, g_hash_table_new(NULL, NULL)};

    for (guint32 i = 0; locations && i < profile->n_locations; i++)
        note_frames(&sources, locations, i, profile->locations[i].function);
    for (guint32 i = 0; sites && i < profile->n_sites; i++)
        note_frames(&sources, sites, i, profile->sites[i].caller);
    gms_profile_prepare_places(profile, tally->active, tally->n_active, packer->progress);
    for (guint32 i = 0; i < tally->n_active && !gms_progress_cancelled(packer->progress, NULL); i++)
        note_file(&sources, gms_profile_function_place(profile, tally->active[i]).file,
                  tally->active[i]);
    for (guint32 i = 0; stacks && i < stacks->n_stacks; i++)
        for (guint32 j = 0; j < stacks->stacks[i].n_frames; j++)
            note_file(&sources, stacks->stacks[i].frames[j].place.file, GMS_NONE);
    return sources.files;
}

/* Debug information can name any path, so nothing but a regular text file is taken. */
static gboolean add_source(Packer *packer, const char *const *extra_maps, const char *file,
                           GError **error)
{
    g_autoptr(GmsSource) source = gms_source_read(packer->profile, extra_maps, file, error);

    if (!source)
        return FALSE;
    if (!gms_is_text(g_bytes_get_data(source->bytes, NULL), g_bytes_get_size(source->bytes)))
        return gms_fail(error, GMS_ERROR_INVALID, source->path, _("this is not a text file"));
    add_file(packer, GMS_ROLE_SOURCE, file,
             (Content){.contents = g_bytes_ref(source->bytes), .modified = source->modified});
    return TRUE;
}

static gboolean add_sources(Packer *packer, const char *const *extra_maps, GError **error)
{
    g_autoptr(GHashTable) is_own = find_sources(packer);
    g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(is_own), (GCompareFunc)strcmp);
    g_autoptr(GString) causes = g_string_new(NULL);
    guint n_left_out = 0;

    for (const GList *file = files; file; file = file->next) {
        g_autoptr(GError) problem = NULL;

        if (gms_progress_cancelled(packer->progress, error))
            return FALSE;
        /* Nobody expects to have the sources of the system's libraries. */
        if (!add_source(packer, extra_maps, file->data, &problem) &&
            g_hash_table_lookup(is_own, file->data) && n_left_out++ < MOST_NAMED)
            g_string_append_printf(causes, " %s.", problem->message);
    }
    if (n_left_out > 0 && packer->notices)
        gms_notices_add(
            packer->notices, "sources-left-out", GMS_NOTICE_WARNING,
            _("Say where the sources are, with --source-dir or Locate, and save again."),
            /* Translators: the second %s is sentences that name files and causes. */
            ngettext("%s source file is not in the archive.%s",
                     "%s source files are not in the archive.%s", n_left_out),
            gms_format_count(n_left_out).text,
            g_string_append(causes, n_left_out > MOST_NAMED ? " …" : "")->str);
    return !gms_progress_cancelled(packer->progress, error);
}

static gboolean write_members(const Packer *packer, GmsArchiveWriter *writer, GError **error)
{
    g_autoptr(GBytes) json = gms_manifest_to_json(packer->manifest);
    g_autofree char *member = g_strconcat(packer->side, GMS_MANIFEST_MEMBER, NULL);

    if (!gms_archive_writer_add(writer, member, json, g_get_real_time() / G_USEC_PER_SEC, error))
        return FALSE;
    for (guint i = 0; i < packer->contents->len; i++) {
        const GmsManifestFile *file = packer->manifest->files->pdata[i];
        const Content *content = &g_array_index(packer->contents, Content, i);
        g_autoptr(GBytes) bytes =
            content->rank ? read_rank(packer, content, error) : g_bytes_ref(content->contents);

        gms_progress_report(packer->progress, _("Saving the Profile"),
                            (double)i / packer->contents->len);
        if (!bytes ||
            !gms_archive_writer_add(writer, file->member, bytes, content->modified, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_run(Packer *packer, const GmsRankSet *ranks, GError **error)
{
    const GmsProfile *profile = packer->profile;

    packer->converts = is_of_perf_data(profile);
    count_names(packer);
    for (guint32 i = 0; i < profile->n_modules; i++)
        if (gms_module_has_file(&profile->modules[i]) &&
            !add_program(packer, profile->modules[i].program, error))
            return FALSE;
    return (profile->samples ? add_sampled_ranks : add_runs)(packer, ranks, error) &&
           add_job(packer, error);
}

static int compare_runs(gconstpointer a, gconstpointer b)
{
    return gms_text_compare_natural((*(GmsProfile *const *)a)->ranks[0].input->name,
                                    (*(GmsProfile *const *)b)->ranks[0].input->name);
}

static gboolean add_repeats(Packer *packer, const GmsRankSet *ranks, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    Packer of_run = *packer;

    for (guint32 i = 0; i < gms_profile_count_runs(packer->profile); i++)
        g_ptr_array_add(runs, gms_profile_get_run(packer->profile, i));
    g_ptr_array_sort(runs, compare_runs);
    for (guint i = 0; i < runs->len; i++) {
        of_run.profile = runs->pdata[i];
        of_run.run = runs->len > 1 ? i + 1 : 0;
        if (!add_run(&of_run, ranks, error))
            return FALSE;
    }
    return TRUE;
}

/* packer has its profile, side, progress and notices. */
static gboolean write_side(Packer packer, const GmsRankSet *ranks, gboolean has_baseline,
                           const char *const *extra_maps, gboolean with_sources,
                           GmsArchiveWriter *writer, GError **error)
{
    g_autoptr(GmsManifest) manifest = packer.manifest = gms_manifest_new();
    g_autoptr(GArray) contents = packer.contents = g_array_new(FALSE, FALSE, sizeof(Content));
    g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) name_counts = g_hash_table_new(g_str_hash, g_str_equal);
    const GmsProfile *profile = packer.profile = gms_profile_get_whole(packer.profile);

    packer.programs = programs;
    packer.name_counts = name_counts;
    g_array_set_clear_func(contents, clear_content);
    manifest->rate = profile->options->rate;
    manifest->force = profile->options->force;
    manifest->ranks_guessed = profile->ranks_guessed;
    manifest->has_baseline = has_baseline;
    manifest->is_sampled = profile->samples != NULL;
    manifest->has_repeats = gms_profile_count_runs(profile) > 1;
    return add_repeats(&packer, ranks, error) &&
           (!with_sources || add_sources(&packer, extra_maps, error)) &&
           write_members(&packer, writer, error);
}

gboolean gms_archive_save(GmsProfile *profile, GmsProfile *baseline, const GmsRankSet *ranks,
                          const char *const *extra_maps, gboolean with_sources,
                          const GmsProgress *progress, const char *path, GPtrArray *notices,
                          GError **error)
{
    g_autoptr(GmsArchiveWriter) writer = gms_archive_writer_open(path, progress, error);
    Packer after = {.profile = profile, .side = "", .progress = progress, .notices = notices};
    Packer before = {
        .profile = baseline, .side = GMS_BASELINE_FOLDER, .progress = progress, .notices = notices};

    return writer &&
           write_side(after, ranks, baseline != NULL, extra_maps, with_sources, writer, error) &&
           (!baseline ||
            write_side(before, NULL, FALSE, extra_maps, with_sources, writer, error)) &&
           gms_archive_writer_commit(writer, error);
}
