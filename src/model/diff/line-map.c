#include "model/diff/line-map.h"

#include "model/code/sources.h"

static const GmsProfile *profile_of(const GmsDiff *diff, guint side)
{
    return (side == GMS_BEFORE ? diff->before : diff->after)->profile;
}

/* Without a text, the file is presumed the same. NULL if it is known not to be. */
static GArray *compare_texts(const GmsDiff *diff, const char *const *maps, const GmsLineMap *map)
{
    g_autoptr(GmsSource) old =
        gms_source_read(diff->before->profile, maps, map->files[GMS_BEFORE], NULL);
    g_autoptr(GmsSource) new =
        gms_source_read(diff->after->profile, maps, map->files[GMS_AFTER], NULL);

    if (old && new && !g_bytes_equal(old->bytes, new->bytes))
        return gms_text_diff(gms_source_decode(old), gms_source_decode(new), NULL);
    /* A file that was edited in place between the builds is one text, newer than only one. */
    if (old && new && old->newer_than_program != new->newer_than_program)
        return NULL;
    return g_array_new(FALSE, FALSE, sizeof(GmsHunk));
}

/* The executables say where their functions start, which shows up a text of another age. */
static gboolean explains_functions(const GmsDiff *diff, const GmsLineMap *map)
{
    for (guint32 i = 0; i < diff->n_rows; i++) {
        const GmsDiffRow *row = &diff->rows[i];

        if (row->before == GMS_NONE || row->after == GMS_NONE)
            continue;

        GmsPlace old = gms_profile_function_place(diff->before->profile, row->before);
        GmsPlace new = gms_profile_function_place(diff->after->profile, row->after);
        if (old.file != map->files[GMS_BEFORE] || new.file != map->files[GMS_AFTER])
            continue;

        guint32 line = gms_hunks_follow(map->hunks, GMS_BEFORE, old.line);
        if (line != GMS_NONE && line != new.line)
            return FALSE;
    }
    return TRUE;
}

static void link_lines(GmsLineMap *map, const GmsPlace places[GMS_N_SIDES])
{
    for (guint side = 0; side < GMS_N_SIDES; side++)
        if (places[side].file != map->files[side] || places[side].line == 0 ||
            g_hash_table_contains(map->followed[side], GUINT_TO_POINTER(places[side].line)))
            return;
    for (guint side = 0; side < GMS_N_SIDES; side++)
        g_hash_table_insert(map->followed[side], GUINT_TO_POINTER(places[side].line),
                            GUINT_TO_POINTER(places[!side].line));
}

static void link_addresses(GmsLineMap *map, GmsProgram *const programs[GMS_N_SIDES],
                           GArray *const addresses[GMS_N_SIDES])
{
    guint32 count = addresses[0]->len;
    g_autoptr(GmsFrames) old =
        gms_program_locate(programs[GMS_BEFORE], (void *)addresses[GMS_BEFORE]->data, count, NULL);
    g_autoptr(GmsFrames) new =
        gms_program_locate(programs[GMS_AFTER], (void *)addresses[GMS_AFTER]->data, count, NULL);

    for (guint32 i = 0; i < count; i++) {
        guint32 depth = old->first[i + 1] - old->first[i];

        for (guint32 k = 0; k < depth && depth == new->first[i + 1] - new->first[i]; k++)
            link_lines(map, (GmsPlace[]){old->frames[old->first[i] + k].place,
                                         new->frames[new->first[i] + k].place});
    }
}

static gboolean lies_in_file(const GmsFrames *frames, guint32 location, const char *file)
{
    for (guint32 i = frames->first[location]; i < frames->first[location + 1]; i++)
        if (frames->frames[i].place.file == file)
            return TRUE;
    return FALSE;
}

/* The same place in the other side's function, if the piece around it kept its size; else 0. */
static guint64 follow_address(GmsProgram *program, guint32 function, guint64 address,
                              GmsProgram *other_program, guint32 other_function)
{
    guint32 count, other_count, n_all;
    const GmsPiece *all = gms_program_get_pieces(program, &n_all);
    const GmsPiece *other_all = gms_program_get_pieces(other_program, &n_all);
    const guint32 *pieces = gms_program_function_pieces(program, function, &count);
    const guint32 *others =
        gms_program_function_pieces(other_program, other_function, &other_count);

    for (guint32 i = 0; i < MIN(count, other_count); i++) {
        const GmsPiece *piece = &all[pieces[i]], *other = &other_all[others[i]];

        if (address >= piece->start && address < piece->end &&
            piece->end - piece->start == other->end - other->start)
            return other->start + (address - piece->start);
    }
    return 0;
}

/* Follows the lines at which one side has samples. */
static void follow_code(GmsLineMap *map, const GmsDiff *diff, guint side)
{
    const GmsProfile *profile = profile_of(diff, side);
    const GmsFrames *frames = gms_profile_get_location_frames(profile, NULL);
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof(guint64));
    GArray *addresses[] = {old, new};
    GmsProgram *programs[GMS_N_SIDES] = {NULL};

    for (guint32 l = 0; l < profile->n_locations; l++) {
        const GmsLocation *location = &profile->locations[l];
        const GmsDiffRow *row = (side == GMS_BEFORE ? gms_diff_find_before : gms_diff_find_after)(
            diff, location->function);
        guint32 partner = !row ? GMS_NONE : side == GMS_BEFORE ? row->after : row->before;
        guint32 function;

        if (partner == GMS_NONE || !lies_in_file(frames, l, map->files[side]))
            continue;

        GmsProgram *own = gms_profile_module_of(profile, location->function, &function)->program;
        GmsProgram *other =
            gms_profile_module_of(profile_of(diff, !side), partner, &partner)->program;
        guint64 address = follow_address(own, function, location->address, other, partner);
        if (address == 0 || (old->len > 0 && (own != programs[side] || other != programs[!side])))
            continue;
        programs[side] = own;
        programs[!side] = other;
        g_array_append_val(addresses[side], location->address);
        g_array_append_val(addresses[!side], address);
    }
    if (old->len > 0)
        link_addresses(map, programs, addresses);
}

GmsLineMap *gms_line_map_new(const GmsDiff *diff, const char *const *maps, const char *before_file,
                             const char *after_file)
{
    GmsLineMap *map = g_memdup2(&(GmsLineMap){.files = {before_file, after_file}}, sizeof *map);

    if (!before_file || !after_file || diff->before->profile == diff->after->profile) {
        map->hunks = g_array_new(FALSE, FALSE, sizeof(GmsHunk));
        return map;
    }
    map->hunks = compare_texts(diff, maps, map);
    if (map->hunks && explains_functions(diff, map))
        return map;

    g_clear_pointer(&map->hunks, g_array_unref);
    for (guint side = 0; side < GMS_N_SIDES; side++)
        map->followed[side] = g_hash_table_new(NULL, NULL);
    for (guint side = 0; side < GMS_N_SIDES; side++)
        follow_code(map, diff, side);
    return map;
}

void gms_line_map_free(GmsLineMap *map)
{
    g_clear_pointer(&map->hunks, g_array_unref);
    for (guint side = 0; side < GMS_N_SIDES; side++)
        g_clear_pointer(&map->followed[side], g_hash_table_unref);
    g_free(map);
}

guint32 gms_line_map_follow(const GmsLineMap *map, guint side, guint32 line)
{
    if (!map->files[!side])
        return GMS_NONE;
    if (map->hunks)
        return gms_hunks_follow(map->hunks, side, line);

    gpointer followed = g_hash_table_lookup(map->followed[side], GUINT_TO_POINTER(line));
    return followed || line == 0 ? GPOINTER_TO_UINT(followed) : GMS_NONE;
}
