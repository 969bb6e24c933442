#include "model/diff/diff.h"

#include "base/sort.h"
#include "model/diff/changes.h"
#include "model/diff/counterparts.h"

/* One file's stretch of GmsLineDiff.lines. Both tables of files hold a reference. */
typedef struct {
    guint32 first, count;
} Stretch;

static const char **list_files(const GmsLines *lines)
{
    const char **files = g_new(const char *, lines->n_files + 1);

    for (guint32 i = 0; i < lines->n_files; i++)
        files[i] = lines->files[i].file;
    return files;
}

/* Merges the lines of a file that either side may lack. */
static void add_file(GmsLineDiff *result, const GmsDiff *diff, const GmsFileLines *before,
                     const GmsFileLines *after)
{
    static const GmsFileLines no_file = {0};
    static const GmsLine no_line = {0};

    before = before ? before : &no_file;
    after = after ? after : &no_file;
    if (!before->file && !after->file)
        return;

    Stretch *stretch = g_rc_box_new(Stretch);
    stretch->first = result->n_lines;
    for (guint32 b = 0, a = 0; b < before->n_lines || a < after->n_lines;) {
        guint64 next_before = b < before->n_lines ? before->lines[b].place.line : G_MAXUINT64;
        guint64 next_after = a < after->n_lines ? after->lines[a].place.line : G_MAXUINT64;
        guint32 number = MIN(next_before, next_after);
        const GmsLine *old = next_before == number ? &before->lines[b++] : &no_line;
        const GmsLine *new = next_after == number ? &after->lines[a++] : &no_line;
        result->lines[result->n_lines++] = (GmsLineChange){
            .before = {before->file, number},
            .after = {after->file, number},
            .self = gms_change_between(diff, old->self_cost, new->self_cost),
            .with_inlined = gms_change_between(diff, old->self_cost + old->inlined_cost,
                                               new->self_cost + new->inlined_cost),
        };
    }
    stretch->count = result->n_lines - stretch->first;

    if (before->file)
        g_hash_table_insert(result->before_files, (char *)before->file, g_rc_box_acquire(stretch));
    if (after->file)
        g_hash_table_insert(result->after_files, (char *)after->file, g_rc_box_acquire(stretch));
    g_rc_box_release(stretch);
}

static int compare_line(const void *number, const void *change)
{
    return GMS_COMPARE(*(const guint32 *)number, ((const GmsLineChange *)change)->after.line);
}

static const GmsLineChange *find_line(const GmsLineDiff *diff, GHashTable *files, GmsPlace place)
{
    const Stretch *stretch = g_hash_table_lookup(files, place.file);

    if (!stretch)
        return NULL;
    return bsearch(&place.line, diff->lines + stretch->first, stretch->count, sizeof *diff->lines,
                   compare_line);
}

static GArray *location_keys_of_lines(const GmsLineDiff *result, const GmsTally *tally,
                                      GHashTable *files, gboolean with_inlined)
{
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(GmsLocationKey));

    for (guint32 location = 0; location < tally->profile->n_locations; location++) {
        guint32 end = with_inlined ? frames->first[location + 1] : frames->first[location] + 1;
        for (guint32 frame = frames->first[location]; frame < end; frame++) {
            const GmsLineChange *line = find_line(result, files, frames->frames[frame].place);
            if (line && gms_frame_is_first_on_line(frames, location, frame))
                g_array_append_vals(keys, &(GmsLocationKey){location, line - result->lines}, 1);
        }
    }
    return keys;
}

static void judge_lines(GmsLineDiff *result, const GmsDiff *diff, gboolean with_inlined)
{
    g_autoptr(GArray) before =
        location_keys_of_lines(result, diff->before, result->before_files, with_inlined);
    g_autoptr(GArray) after =
        location_keys_of_lines(result, diff->after, result->after_files, with_inlined);
    g_autofree GmsChange **changes = g_new(GmsChange *, result->n_lines + 1);

    for (guint32 i = 0; i < result->n_lines; i++)
        changes[i] = with_inlined ? &result->lines[i].with_inlined : &result->lines[i].self;
    gms_changes_judge(diff, changes, result->n_lines, before, after);
}

GmsLineDiff *gms_line_diff_new(const GmsDiff *diff, const GmsLines *before, const GmsLines *after)
{
    GmsLineDiff *result = g_new0(GmsLineDiff, 1);
    g_autofree const char **old_files = list_files(before);
    g_autofree const char **new_files = list_files(after);
    g_autofree guint32 *earlier =
        gms_pair_paths(new_files, after->n_files, old_files, before->n_files);

    result->lines = g_new(GmsLineChange, before->n_lines + after->n_lines + 1);
    result->before_files = g_hash_table_new_full(NULL, NULL, NULL, g_rc_box_release);
    result->after_files = g_hash_table_new_full(NULL, NULL, NULL, g_rc_box_release);
    for (guint32 i = 0; i < after->n_files; i++) {
        const GmsFileLines *old = earlier[i] != GMS_NONE ? &before->files[earlier[i]] : NULL;
        /* Within one build, another path is another file. */
        if (old && diff->before->profile == diff->after->profile && old->file != new_files[i])
            old = NULL;
        add_file(result, diff, old, &after->files[i]);
    }
    for (guint32 i = 0; i < before->n_files; i++)
        if (!g_hash_table_contains(result->before_files, old_files[i]))
            add_file(result, diff, &before->files[i], NULL);

    judge_lines(result, diff, FALSE);
    judge_lines(result, diff, TRUE);
    return result;
}

void gms_line_diff_free(GmsLineDiff *diff)
{
    g_hash_table_unref(diff->before_files);
    g_hash_table_unref(diff->after_files);
    g_free(diff->lines);
    g_free(diff);
}

const GmsLineChange *gms_line_diff_find_after(const GmsLineDiff *diff, GmsPlace place)
{
    return find_line(diff, diff->after_files, place);
}

const GmsLineChange *gms_line_diff_in_file(const GmsLineDiff *diff, const char *after_file,
                                           guint32 *count)
{
    const Stretch *stretch = g_hash_table_lookup(diff->after_files, after_file);

    *count = stretch ? stretch->count : 0;
    return *count > 0 ? diff->lines + stretch->first : NULL;
}

const char *gms_line_diff_before_file(const GmsLineDiff *diff, const char *after_file)
{
    guint32 count;
    const GmsLineChange *lines = gms_line_diff_in_file(diff, after_file, &count);

    return lines ? lines->before.file : NULL;
}

GHashTable *gms_diff_list_edited_files(const GmsDiff *diff)
{
    GHashTable *files = g_hash_table_new(NULL, NULL);

    for (guint32 i = 0; !diff->same_build && i < diff->n_rows; i++) {
        const GmsDiffRow *row = &diff->rows[i];

        if (row->before == GMS_NONE || row->after == GMS_NONE)
            continue;

        GmsPlace before = gms_profile_function_place(diff->before->profile, row->before);
        GmsPlace after = gms_profile_function_place(diff->after->profile, row->after);
        if (before.file && after.file && before.line != after.line)
            g_hash_table_add(files, (gpointer)after.file);
    }
    return files;
}
