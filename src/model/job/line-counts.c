#include <glib/gi18n.h>
#include <stdlib.h>

#include "base/sort.h"
#include "base/text.h"
#include "model/job/loader.h"
#include "model/notice.h"

typedef struct {
    GStrv parts; /* of its path, last first */
    GmsGcovOrigin origin;
    GArray *lines;
    GArray *instances; /* by line; one may come several times, from several object files */
    guint best_tail;   /* the most that it has in common with any of the program's sources */
} Source;

struct _GmsLineCounts {
    GHashTable *by_path;
    GHashTable *by_name; /* the last part in lower case, to a GPtrArray of Source */
};

/* The parts of a path, last first, without "." and what ".." undoes. There is at least one. */
static GStrv split_path(const char *path)
{
    g_auto(GStrv) all = g_strsplit_set(path, "/\\", -1);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    guint undone = 0, count = 0;

    for (guint i = g_strv_length(all); i-- > 0;) {
        if (!*all[i] || g_str_equal(all[i], "."))
            continue;
        if (g_str_equal(all[i], "..")) {
            undone++;
        } else if (undone > 0) {
            undone--;
        } else {
            g_strv_builder_add(parts, all[i]);
            count++;
        }
    }
    if (count == 0)
        g_strv_builder_add(parts, "");
    return g_strv_builder_end(parts);
}

/* Grows with the number of parts that two paths end in, and at equal numbers favours equal case. */
static guint measure_tail(GStrv a, GStrv b)
{
    guint count = 0;
    gboolean same_case = TRUE;

    for (; a[count] && b[count] && g_ascii_strcasecmp(a[count], b[count]) == 0; count++)
        same_case &= g_str_equal(a[count], b[count]);
    return 2 * count + same_case;
}

static const GPtrArray *find_namesakes(const GmsLineCounts *counts, GStrv parts)
{
    g_autofree char *name = g_ascii_strdown(parts[0], -1);

    return g_hash_table_lookup(counts->by_name, name);
}

static void free_source(gpointer data)
{
    Source *source = data;

    g_strfreev(source->parts);
    g_array_unref(source->lines);
    g_array_unref(source->instances);
    g_free(source);
}

static Source *ensure_source(GmsLineCounts *counts, const char *path)
{
    g_auto(GStrv) parts = split_path(path);
    g_autofree char *key = g_strjoinv("/", parts);
    Source *source = g_hash_table_lookup(counts->by_path, key);

    if (source)
        return source;

    GPtrArray *namesakes = (GPtrArray *)find_namesakes(counts, parts);
    if (!namesakes) {
        namesakes = g_ptr_array_new();
        g_hash_table_insert(counts->by_name, g_ascii_strdown(parts[0], -1), namesakes);
    }
    source = g_new0(Source, 1);
    source->parts = g_steal_pointer(&parts);
    source->lines = g_array_new(FALSE, FALSE, sizeof(GmsLineCount));
    source->instances = g_array_new(FALSE, FALSE, sizeof(GmsInstanceCount));
    g_ptr_array_add(namesakes, source);
    g_hash_table_insert(counts->by_path, g_steal_pointer(&key), source);
    return source;
}

/* A header's counts add up over the object files that use it, and any file's over the ranks that
 * have data files of their own. But a folder often holds the same counts in several forms: then
 * only the best form counts, and each data file once. */
static void add_report(GmsLineCounts *counts, GHashTable *seen, const GmsJobFile *file)
{
    const GPtrArray *reported = file->parsed;
    g_autofree char *folder = g_path_get_dirname(file->input->path);

    for (guint i = 0; i < reported->len; i++) {
        const GmsGcovSource *part = reported->pdata[i];
        if (part->lines->len == 0)
            continue;

        Source *source = ensure_source(counts, part->path);
        g_autofree char *data_file = g_canonicalize_filename(part->data_file, folder);
        char *key = g_strdup_printf("%d\n%s\n%s", part->origin, data_file, part->path);
        if (!g_hash_table_add(seen, key) || part->origin < source->origin)
            continue;
        if (part->origin > source->origin) {
            g_array_set_size(source->lines, 0);
            g_array_set_size(source->instances, 0);
        }
        source->origin = part->origin;
        g_array_append_vals(source->lines, part->lines->data, part->lines->len);
        g_array_append_vals(source->instances, part->instances->data, part->instances->len);
    }
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsLineCount *)a)->line, ((const GmsLineCount *)b)->line);
}

static void merge_lines(gpointer path, gpointer data, gpointer unused)
{
    GArray *lines = ((Source *)data)->lines;
    GmsLineCount *all = (GmsLineCount *)(gpointer)lines->data;
    guint kept = 0;

    g_array_sort(((Source *)data)->instances, compare_lines);
    g_array_sort(lines, compare_lines);
    for (guint i = 0; i < lines->len; i++) {
        if (kept == 0 || all[kept - 1].line != all[i].line)
            all[kept++] = all[i];
        else
            all[kept - 1].executions += MIN(all[i].executions, ~all[kept - 1].executions);
    }
    g_array_set_size(lines, kept);
}

/* Learns which of the program's sources each report fits best, so that one util.c does not get the
 * counts of another that was built without them. Returns whether any fits. */
static gboolean match_program(GmsLineCounts *counts, const GmsJobLoader *loader)
{
    const GmsProfile *profile = loader->profile;
    g_autofree guint32 *functions = g_new(guint32, profile->n_functions);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gboolean any = FALSE;

    for (guint32 i = 0; i < profile->n_functions; i++)
        functions[i] = i;
    gms_profile_prepare_places(profile, functions, profile->n_functions, loader->progress);
    if (gms_progress_cancelled(loader->progress, NULL))
        return TRUE;

    for (guint32 i = 0; i < profile->n_functions; i++) {
        const char *file = gms_profile_function_place(profile, i).file;
        if (!file || !g_hash_table_add(seen, (gpointer)file))
            continue;

        g_auto(GStrv) parts = split_path(file);
        const GPtrArray *namesakes = find_namesakes(counts, parts);
        for (guint j = 0; namesakes && j < namesakes->len; j++) {
            Source *source = namesakes->pdata[j];
            source->best_tail = MAX(source->best_tail, measure_tail(parts, source->parts));
            any = TRUE;
        }
    }
    return any;
}

void gms_job_load_counts(GmsJobLoader *loader)
{
    g_autoptr(GArray) runs = gms_job_run_gcov(loader);
    g_autoptr(GArray) reports =
        gms_job_read_files(loader, GMS_KIND_GCOV_REPORT, (GmsJobParser)gms_gcov_parse,
                           (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GmsLineCounts *counts = g_new(GmsLineCounts, 1);

    counts->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source);
    counts->by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < runs->len; i++)
        add_report(counts, seen, &g_array_index(runs, GmsJobFile, i));
    for (guint i = 0; i < reports->len; i++)
        add_report(counts, seen, &g_array_index(reports, GmsJobFile, i));
    if (g_hash_table_size(counts->by_path) == 0) {
        gms_line_counts_free(counts);
        return;
    }

    g_hash_table_foreach(counts->by_path, merge_lines, NULL);
    loader->job->counts = counts;
    loader->job->has_counts = TRUE;
    if (!match_program(counts, loader))
        gms_notices_add(loader->notices, "counts-unmatched", GMS_NOTICE_WARNING,
                        _("Build with both -g and --coverage, from the same sources."),
                        _("gcov’s counts are for none of the files that hold the functions of %s."),
                        loader->profile->name);
}

void gms_line_counts_free(GmsLineCounts *counts)
{
    g_hash_table_unref(counts->by_name);
    g_hash_table_unref(counts->by_path);
    g_free(counts);
}

/* Of two that fit equally well, either could be the wrong one. */
static const Source *find_source(const GmsLineCounts *counts, const char *file)
{
    g_auto(GStrv) parts = split_path(file);
    const GPtrArray *namesakes = find_namesakes(counts, parts);
    const Source *best = NULL;
    guint best_merit = 0;

    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const Source *source = namesakes->pdata[i];
        guint tail = measure_tail(parts, source->parts);
        guint merit = tail * (GMS_GCOV_OWN_RUN + 1) + source->origin;

        if (tail < source->best_tail || merit < best_merit)
            continue;
        best = merit > best_merit ? source : NULL;
        best_merit = merit;
    }
    return best;
}

const GmsLineCount *gms_job_counts_in_file(const GmsJob *job, const char *file, guint32 *count)
{
    const Source *source = job->has_counts && file ? find_source(job->counts, file) : NULL;

    *count = source ? source->lines->len : 0;
    return source ? (const GmsLineCount *)(gpointer)source->lines->data : NULL;
}

const GmsLineCount *gms_job_find_count(const GmsJob *job, GmsPlace place)
{
    guint32 count;
    const GmsLineCount *lines = gms_job_counts_in_file(job, place.file, &count);
    GmsLineCount wanted = {.line = place.line};

    return lines ? bsearch(&wanted, lines, count, sizeof *lines, compare_lines) : NULL;
}

/* A clone's symbol is its function's, and then a suffix such as ".isra.0". */
static gboolean is_instance(const char *name, GStrv symbols, const char *instance)
{
    gsize length = strlen(instance);

    for (; *symbols; symbols++)
        if (strncmp(*symbols, instance, length) == 0 && strchr(".", (*symbols)[length]))
            return TRUE;
    return g_str_equal(name, instance);
}

gboolean gms_job_find_instance_count(const GmsProfile *profile, GmsPlace place, guint32 function,
                                     guint64 *executions)
{
    const GmsJob *job = profile->job;
    const Source *source =
        job->has_counts && place.file ? find_source(job->counts, place.file) : NULL;

    if (!source || source->instances->len == 0)
        return FALSE;

    const GmsInstanceCount *all = (const GmsInstanceCount *)(gpointer)source->instances->data;
    const GmsInstanceCount *end = all + source->instances->len;
    const GmsInstanceCount *at =
        bsearch(&(GmsLineCount){.line = place.line}, all, end - all, sizeof *all, compare_lines);
    if (!at)
        return FALSE;

    g_auto(GStrv) symbols = gms_profile_function_symbols(profile, function);
    const char *name = gms_profile_function_name(profile, function);
    gboolean has_own = FALSE, has_others = FALSE;

    while (at > all && at[-1].count.line == place.line)
        at--;
    for (*executions = 0; at < end && at->count.line == place.line; at++) {
        gboolean own = is_instance(name, symbols, at->function);

        *executions += own ? at->count.executions : 0;
        has_own |= own;
        has_others |= !own;
    }
    return has_own && has_others;
}
