#include "model/diff/line-diff.h"

#include "model/diff/changes.h"
#include "model/diff/counterparts.h"
#include "model/diff/side.h"
#include "model/range.h"
#include "model/ranks/statistics.h"

enum { SELF, WITH_INLINED, N_KINDS };

/* One side while its lines are gathered. */
typedef struct {
    const GmsDiffSide *side;
    GPtrArray *lines;       /* the GmsLines of each run; the first is borrowed */
    GPtrArray *files;       /* with time in any run */
    GArray *costs[N_KINDS]; /* at [index in the result's lines * n_runs + run] */
} Gathering;

static guint hash_place(gconstpointer place)
{
    return g_direct_hash(((const GmsPlace *)place)->file) * 31 + ((const GmsPlace *)place)->line;
}

static gboolean places_equal(gconstpointer a, gconstpointer b)
{
    return gms_place_equal(*(const GmsPlace *)a, *(const GmsPlace *)b);
}

static Gathering start_gathering(const GmsDiffSide *side, const GmsLines *first)
{
    Gathering gathering = {side, g_ptr_array_new(), g_ptr_array_new(), {NULL}};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    gms_profile_prepare_places(side->mean.profile, side->mean.active, side->mean.n_active, NULL);
    for (guint32 run = 0; run < side->n_runs; run++) {
        const GmsLines *lines = run == 0 ? first : gms_lines_new(side->tallies[run], NULL);

        g_ptr_array_add(gathering.lines, (gpointer)lines);
        for (guint32 i = 0; i < lines->n_files; i++)
            if (lines->files[i].file && g_hash_table_add(seen, (char *)lines->files[i].file))
                g_ptr_array_add(gathering.files, (char *)lines->files[i].file);
    }
    for (guint kind = 0; kind < N_KINDS; kind++)
        gathering.costs[kind] = g_array_new(FALSE, TRUE, sizeof(double));
    return gathering;
}

static void end_gathering(Gathering *gathering)
{
    for (guint run = 1; run < gathering->lines->len; run++)
        gms_lines_free(gathering->lines->pdata[run]);
    g_ptr_array_unref(gathering->lines);
    g_ptr_array_unref(gathering->files);
    for (guint kind = 0; kind < N_KINDS; kind++)
        g_array_unref(gathering->costs[kind]);
}

static void add_map(GmsLineDiff *result, GmsLineMap *map)
{
    g_ptr_array_add(result->maps, map);
    for (guint side = 0; side < GMS_N_SIDES; side++)
        if (map->files[side])
            g_hash_table_insert(result->map_of_file[side], (char *)map->files[side], map);
}

static void map_files(GmsLineDiff *result, const GmsDiff *diff, const GPtrArray *before,
                      const GPtrArray *after, const char *const *maps)
{
    g_autofree guint32 *earlier = gms_pair_paths((const char *const *)after->pdata, after->len,
                                                 (const char *const *)before->pdata, before->len);

    for (guint i = 0; i < after->len; i++) {
        const char *old = earlier[i] != GMS_NONE ? before->pdata[earlier[i]] : NULL;

        /* Within one build, another path is another file. */
        if (diff->before->profile == diff->after->profile && old != after->pdata[i])
            old = NULL;
        add_map(result, gms_line_map_new(diff, maps, old, after->pdata[i]));
    }
    for (guint i = 0; i < before->len; i++)
        if (!g_hash_table_contains(result->map_of_file[GMS_BEFORE], before->pdata[i]))
            add_map(result, gms_line_map_new(diff, maps, before->pdata[i], NULL));
}

static guint32 find_index(const GmsLineDiff *diff, guint side, GmsPlace place)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(diff->line_of_place[side], &place)) - 1;
}

static guint32 add_line(GmsLineDiff *result, guint side, GmsPlace place)
{
    const GmsLineMap *map = gms_line_diff_find_map(result, side, place.file);
    guint32 followed = gms_line_map_follow(map, side, place.line);
    GmsPlace places[GMS_N_SIDES] = {{0}};

    places[side] = place;
    if (followed != GMS_NONE)
        places[!side] = (GmsPlace){map->files[!side], followed};

    GmsLineChange line = {.before = places[GMS_BEFORE],
                          .after = places[GMS_AFTER],
                          .compared = followed != GMS_NONE || map->hunks};
    g_array_append_val(result->lines, line);
    for (guint each = 0; each < GMS_N_SIDES; each++)
        if (places[each].file)
            g_hash_table_insert(result->line_of_place[each], g_memdup2(&places[each], sizeof place),
                                GUINT_TO_POINTER(result->lines->len));
    return result->lines->len - 1;
}

static void note_guesses(GmsLineChange *change, const GmsTally *tally, const GmsLine *line)
{
    change->self.is_guess |= !gms_range_is_exact(tally, line->self_range);
    change->with_inlined.is_guess |=
        change->self.is_guess || !gms_range_is_exact(tally, line->inlined_range);
}

static void gather_run(GmsLineDiff *result, Gathering *gathering, guint side, guint32 run)
{
    const GmsLines *lines = gathering->lines->pdata[run];
    guint32 n_runs = gathering->side->n_runs;

    for (const GmsLine *line = lines->lines; line < lines->lines + lines->n_lines; line++) {
        if (!line->place.file || !gms_diff_side_compares(gathering->side, run, line->function))
            continue;

        guint32 index = find_index(result, side, line->place);
        if (index == GMS_NONE)
            index = add_line(result, side, line->place);
        note_guesses(&g_array_index(result->lines, GmsLineChange, index),
                     gathering->side->tallies[run], line);
        for (guint kind = 0; kind < N_KINDS; kind++) {
            g_array_set_size(gathering->costs[kind], result->lines->len * n_runs);
            g_array_index(gathering->costs[kind], double, index *n_runs + run) =
                line->self_cost + (kind == WITH_INLINED ? line->inlined_cost : 0);
        }
    }
}

static GArray *list_location_keys(const GmsLineDiff *result, const GmsTally *tally, guint side,
                                  guint kind)
{
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(GmsLocationKey));

    for (guint32 location = 0; location < tally->profile->n_locations; location++) {
        guint32 end =
            kind == WITH_INLINED ? frames->first[location + 1] : frames->first[location] + 1;
        for (guint32 frame = frames->first[location]; frame < end; frame++) {
            guint32 index = find_index(result, side, frames->frames[frame].place);
            if (index != GMS_NONE && gms_frame_is_first_on_line(frames, location, frame))
                g_array_append_vals(keys, &(GmsLocationKey){location, index}, 1);
        }
    }
    return keys;
}

static void judge_lines(GmsLineDiff *result, const GmsDiff *diff, Gathering *sides, guint kind)
{
    guint32 count = result->lines->len, n_old = diff->n_before_runs, n_new = diff->n_after_runs;
    const double *old =
        (void *)g_array_set_size(sides[GMS_BEFORE].costs[kind], count * n_old)->data;
    const double *new = (void *)g_array_set_size(sides[GMS_AFTER].costs[kind], count * n_new)->data;
    g_autofree GmsChange **changes = g_new(GmsChange *, count + 1);
    GmsChange unknown = {0};

    for (gsize i = 0; i < count; i++) {
        GmsLineChange *line = &g_array_index(result->lines, GmsLineChange, i);
        GmsChange *change = kind == WITH_INLINED ? &line->with_inlined : &line->self;
        gboolean is_guess = change->is_guess;

        *change = gms_change_between(diff, gms_moments(old + i * n_old, n_old).mean,
                                     gms_moments(new + i *n_new, n_new).mean);
        change->is_guess = is_guess;
        changes[i] = line->compared ? change : &unknown;
    }
    if (gms_diff_has_repeats(diff)) {
        gms_changes_judge_by_runs(diff, changes, count, old, new);
        return;
    }

    g_autoptr(GArray) before = list_location_keys(result, diff->before, GMS_BEFORE, kind);
    g_autoptr(GArray) after = list_location_keys(result, diff->after, GMS_AFTER, kind);
    gms_changes_judge(diff, changes, count, before, after);
}

GmsLineDiff *gms_line_diff_new(const GmsDiff *diff, const GmsLines *before, const GmsLines *after,
                               const char *const *maps)
{
    GmsLineDiff *result = g_new0(GmsLineDiff, 1);
    Gathering sides[] = {start_gathering(diff->before_side, before),
                         start_gathering(diff->after_side, after)};

    result->lines = g_array_new(FALSE, FALSE, sizeof(GmsLineChange));
    result->maps = g_ptr_array_new_with_free_func((GDestroyNotify)gms_line_map_free);
    for (guint side = 0; side < GMS_N_SIDES; side++) {
        result->map_of_file[side] = g_hash_table_new(NULL, NULL);
        result->line_of_place[side] = g_hash_table_new_full(hash_place, places_equal, g_free, NULL);
    }
    map_files(result, diff, sides[GMS_BEFORE].files, sides[GMS_AFTER].files, maps);
    for (guint side = 0; side < GMS_N_SIDES; side++)
        for (guint32 run = 0; run < sides[side].side->n_runs; run++)
            gather_run(result, &sides[side], side, run);
    for (guint kind = 0; kind < N_KINDS; kind++)
        judge_lines(result, diff, sides, kind);
    for (guint side = 0; side < GMS_N_SIDES; side++)
        end_gathering(&sides[side]);
    return result;
}

void gms_line_diff_free(GmsLineDiff *diff)
{
    for (guint side = 0; side < GMS_N_SIDES; side++) {
        g_hash_table_unref(diff->map_of_file[side]);
        g_hash_table_unref(diff->line_of_place[side]);
    }
    g_ptr_array_unref(diff->maps);
    g_array_unref(diff->lines);
    g_free(diff);
}

const GmsLineChange *gms_line_diff_find(const GmsLineDiff *diff, guint side, GmsPlace place)
{
    guint32 index = find_index(diff, side, place);

    return index != GMS_NONE ? gms_line_diff_at(diff, index) : NULL;
}

const GmsLineMap *gms_line_diff_find_map(const GmsLineDiff *diff, guint side, const char *file)
{
    return g_hash_table_lookup(diff->map_of_file[side], file);
}
