#include "app/tables/tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/common-columns.h"
#include "model/range.h"

/* The time of a source file or a library, on one side. */
typedef struct {
    const char *path; /* interned; NULL for the samples that have no line */
    guint32 module;
    double cost, samples;
    GmsRange range;
} Part;

static const GmsProgramInfo *module_info(const GmsProfile *profile, guint32 module)
{
    return gms_program_get_info(profile->modules[module].program);
}

static GArray *list_libraries(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));

    for (guint32 module = 0; module < profile->n_modules; module++) {
        Part part = {gms_text_intern(module_info(profile, module)->path), module, 0, 0, {0, 0}};
        g_array_append_val(parts, part);
    }
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        Part *part = &g_array_index(
            parts, Part, gms_profile_module_of(profile, function, NULL) - profile->modules);

        part->cost += tally->functions[function].self_cost;
        part->samples += tally->functions[function].self_samples;
    }
    return parts;
}

static GArray *list_files(const GmsLines *lines)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));

    for (guint32 i = 0; i < lines->n_files; i++) {
        const GmsFileLines *file = &lines->files[i];
        Part part = {file->file, file->module, file->self_cost, file->self_samples,
                     file->self_range};

        if (file->self_cost > 0)
            g_array_append_val(parts, part);
    }
    return parts;
}

static GArray *list_parts(const GmsRows *rows, const GmsTally *tally, const GmsLines *lines)
{
    return rows->option ? list_libraries(tally) : list_files(lines);
}

static GmsRow *add_part(GmsRows *rows, const Part *part)
{
    GmsRow *row = gms_rows_add(rows);

    row->place.file = part->path;
    row->module = part->module;
    row->self = part->cost;
    row->self_range = part->range;
    rows->hottest = MAX(rows->hottest, part->cost);
    return row;
}

/* What the same part is known by on both sides, though they were built in other folders. */
static const char *key_of(const GmsRows *rows, const Part *part, gboolean is_before)
{
    if (rows->option)
        return part->module == 0 ? "" : gms_path_tail(part->path);
    if (!part->path)
        return "";

    const GmsLineMap *map =
        is_before ? NULL : gms_line_diff_find_map(rows->line_diff, GMS_AFTER, part->path);
    return map && map->files[GMS_BEFORE] ? map->files[GMS_BEFORE] : part->path;
}

static void compare(GmsRows *rows, const GArray *after)
{
    const GmsAnalysis *analysis = rows->analysis;
    g_autoptr(GArray) before = list_parts(rows, analysis->baseline_tally, analysis->baseline_lines);
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    guint n_tests = MAX(before->len, after->len);
    GmsChange *change = rows->changes = g_new(GmsChange, before->len + after->len);
    double largest = 0;

    rows->line_diff =
        gms_line_diff_new(analysis->diff, analysis->baseline_lines, analysis->lines, NULL);
    for (guint i = 0; i < before->len; i++) {
        Part *part = &g_array_index(before, Part, i);
        g_hash_table_insert(unmatched, (gpointer)key_of(rows, part, TRUE), part);
    }
    for (guint i = 0; i < after->len; i++) {
        const Part *now = &g_array_index(after, Part, i);
        const Part *then = g_hash_table_lookup(unmatched, key_of(rows, now, FALSE));

        *change = gms_diff_judge(analysis->diff, then ? then->cost : 0, then ? then->samples : 0,
                                 now->cost, now->samples, n_tests);
        change->is_guess = !gms_range_is_exact(analysis->tally, now->range) ||
                           (then && !gms_range_is_exact(analysis->diff->before, then->range));
        add_part(rows, now)->change = change++;
        g_hash_table_remove(unmatched, key_of(rows, now, FALSE));
    }
    for (guint i = 0; i < before->len; i++) {
        const Part *then = &g_array_index(before, Part, i);

        if (g_hash_table_lookup(unmatched, key_of(rows, then, TRUE)) != then)
            continue;
        *change = gms_diff_judge(analysis->diff, then->cost, then->samples, 0, 0, n_tests);
        change->is_guess = !gms_range_is_exact(analysis->diff->before, then->range);
        add_part(rows, &(Part){then->path, GMS_NONE, 0, 0, {0, 0}})->change = change++;
    }

    for (GmsChange *each = rows->changes; each < change; each++)
        largest = MAX(largest, each->significant ? fabs(each->cost) : 0);
    for (GmsChange *each = rows->changes; each < change; each++)
        each->color = each->significant && largest > 0 ? each->cost / largest : 0;
}

static void list(GmsRows *rows)
{
    g_autoptr(GArray) parts = list_parts(rows, rows->analysis->tally, rows->analysis->lines);

    if (rows->analysis->diff) {
        compare(rows, parts);
        return;
    }
    for (guint i = 0; i < parts->len; i++)
        add_part(rows, &g_array_index(parts, Part, i));
}

static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    return row->place.file && row->place.file == selection->place.file;
}

static void select_library(GmsSession *session, const GmsTally *tally, guint32 module)
{
    for (guint32 i = 0; module != GMS_NONE && i < tally->n_active; i++) {
        if (gms_profile_module_of(tally->profile, tally->active[i], NULL) ==
            &tally->profile->modules[module]) {
            gms_session_select_function(session, tally->active[i]);
            return;
        }
    }
}

static const GmsLine *hottest_line(const GmsRows *rows, const GmsRow *row)
{
    const GmsFileLines *file =
        row->place.file ? gms_lines_find_file(rows->analysis->lines, row->place.file) : NULL;
    const GmsLine *hottest = NULL;

    for (guint32 i = 0; file && i < file->n_lines; i++)
        if (!hottest || file->lines[i].self_cost > hottest->self_cost)
            hottest = &file->lines[i];
    return hottest;
}

static void select_row(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    const GmsLine *line = hottest_line(rows, row);

    if (rows->option)
        select_library(session, rows->analysis->tally, row->module);
    else if (line)
        gms_session_select_line(session, line->place, line->function);
}

static GmsLabel library(const GmsRows *rows, const GmsRow *row)
{
    if (row->module == GMS_NONE || !row->place.file)
        return (GmsLabel){.function = GMS_NONE};

    const GmsProgramInfo *info = module_info(gms_rows_profile(rows), row->module);
    return (GmsLabel){info->name, info->path, 0, GMS_NONE};
}

static GmsLabel path(const GmsRows *rows, const GmsRow *row)
{
    return (GmsLabel){row->place.file, row->place.file, 0, GMS_NONE};
}

static const GmsColumn *const columns[] = {
    GMS_SELF_COLUMNS,
    &(const GmsColumn){"file", N_("File"), .type = GMS_COLUMN_PLACE, .label = gms_row_place,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    &(const GmsColumn){"library", N_("Library"), .type = GMS_COLUMN_PLACE, .label = library,
                       .needs = GMS_NEEDS_LIBRARIES, .shown = GMS_SHOWN_ALWAYS, .spare = 2},
    &(const GmsColumn){"path", N_("Path"), .type = GMS_COLUMN_NAME, .label = path,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 6, .dim = TRUE},
    NULL,
};

const GmsTableKind gms_files_table = {
    .id = "files",
    .title = N_("Files"),
    .columns = columns,
    .list = list,
    .fit = fit,
    .select = select_row,
    .option_title = N_("Group by _Library"),
    .empty_title = N_("No Files"),
    .empty_hint = N_("This profile holds no samples."),
};
