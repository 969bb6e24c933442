#include "model/diff/counterparts.h"

#include <string.h>

#include "base/text.h"

enum { BEFORE, AFTER, N_SIDES };

/* The functions of each side that share a name. */
typedef struct {
    GArray *ids[N_SIDES];
} Namesakes;

typedef struct {
    const GmsTally *tallies[N_SIDES];
    guint32 *partners[N_SIDES];
    GHashTable *later_files; /* the names of the files with active functions after */
} Matching;

typedef char *(*NameFunc)(const GmsProfile *profile, guint32 function);

gboolean gms_profile_same_build(const GmsProfile *a, const GmsProfile *b)
{
    if (a->n_modules != b->n_modules || a->n_functions != b->n_functions)
        return FALSE;
    for (guint32 i = 0; i < a->n_modules; i++)
        if (a->modules[i].program != b->modules[i].program &&
            !gms_program_same_build(a->modules[i].program, b->modules[i].program))
            return FALSE;
    return TRUE;
}

static const char *last_parts(const char *path, guint n_parts)
{
    if (!path)
        return "";

    const char *at = path + strlen(path);
    for (; at > path; at--)
        if ((at[-1] == '/' || at[-1] == '\\') && --n_parts == 0)
            break;
    return at;
}

guint32 *gms_pair_paths(const char *const *before, guint32 n_before, const char *const *after,
                        guint32 n_after)
{
    static const guint depths[] = {G_MAXUINT, 6, 5, 4, 3, 2, 1};
    guint32 *matches = gms_ids_new(n_before);
    g_autofree guint8 *taken = g_new0(guint8, n_after + 1);
    g_autofree guint32 *next_alike = g_new(guint32, n_after + 1);

    for (guint d = 0; d < G_N_ELEMENTS(depths); d++) {
        /* From an ending to the first free path with it, plus one. */
        g_autoptr(GHashTable) free_paths = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint32 i = n_after; i-- > 0;) {
            if (taken[i])
                continue;
            char *ending = (char *)last_parts(after[i], depths[d]);
            next_alike[i] = GPOINTER_TO_UINT(g_hash_table_lookup(free_paths, ending));
            g_hash_table_insert(free_paths, ending, GUINT_TO_POINTER(i + 1));
        }
        for (guint32 i = 0; i < n_before; i++) {
            char *ending = (char *)last_parts(before[i], depths[d]);
            guint32 found = GPOINTER_TO_UINT(g_hash_table_lookup(free_paths, ending));
            if (matches[i] != GMS_NONE || found == 0)
                continue;
            matches[i] = found - 1;
            taken[found - 1] = TRUE;
            g_hash_table_insert(free_paths, ending, GUINT_TO_POINTER(next_alike[found - 1]));
        }
    }
    return matches;
}

static char *full_name(const GmsProfile *profile, guint32 function)
{
    return g_strdup(gms_profile_function_name(profile, function));
}

static char *short_name(const GmsProfile *profile, guint32 function)
{
    return g_strdup(gms_profile_function_short_name(profile, function));
}

/* Of a symbol without a clone's suffix. */
static gsize measure_stem(const char *symbol)
{
    return *symbol ? 1 + strcspn(symbol + 1, ".") : 0;
}

/* Unlike a name, it costs no demangling. */
static char *symbol_stem(const GmsProfile *profile, guint32 function)
{
    if (gms_profile_function_kind(profile, function) != GMS_FUNCTION_CODE)
        return full_name(profile, function);

    const char *symbol = gms_profile_function_entry(profile, function)->symbol;
    return g_strndup(symbol, measure_stem(symbol));
}

static const char *file_of(const Matching *matching, guint side, guint32 function)
{
    return gms_profile_function_place(matching->tallies[side]->profile, function).file;
}

static gboolean is_static(const Matching *matching, guint side, guint32 function)
{
    const GmsPiece *piece = gms_profile_function_entry(matching->tallies[side]->profile, function);

    return piece && (piece->flags & GMS_PIECE_LOCAL);
}

/* A name that is unique on both sides is one function even in another file, since files are
 * renamed and functions move. Not so two static functions, when the first one's file is still
 * there. */
static gboolean are_strangers(const Matching *matching, guint32 before, guint32 after)
{
    if (!is_static(matching, BEFORE, before) || !is_static(matching, AFTER, after))
        return FALSE;

    const char *old = file_of(matching, BEFORE, before), *new = file_of(matching, AFTER, after);
    return old && new && !g_str_equal(gms_path_tail(old), gms_path_tail(new)) &&
           g_hash_table_contains(matching->later_files, gms_path_tail(old));
}

static void pair(Matching *matching, guint32 before, guint32 after)
{
    matching->partners[BEFORE][before] = after;
    matching->partners[AFTER][after] = before;
}

static void pair_namesakes(Matching *matching, const Namesakes *namesakes)
{
    const guint32 *before = (guint32 *)namesakes->ids[BEFORE]->data;
    const guint32 *after = (guint32 *)namesakes->ids[AFTER]->data;
    guint32 n_before = namesakes->ids[BEFORE]->len, n_after = namesakes->ids[AFTER]->len;

    if (n_before == 0 || n_after == 0)
        return;
    if (n_before == 1 && n_after == 1) {
        if (!are_strangers(matching, *before, *after))
            pair(matching, *before, *after);
        return;
    }

    /* Without lines on one side, only the order of the functions is left to go by. */
    gboolean by_file = file_of(matching, BEFORE, *before) && file_of(matching, AFTER, *after);
    g_autofree const char **files = g_new0(const char *, n_before + n_after);
    for (guint32 i = 0; by_file && i < n_before + n_after; i++)
        files[i] = i < n_before ? file_of(matching, BEFORE, before[i])
                                : file_of(matching, AFTER, after[i - n_before]);

    g_autofree guint32 *matches = gms_pair_paths(files, n_before, files + n_before, n_after);
    for (guint32 i = 0; i < n_before; i++)
        if (matches[i] != GMS_NONE)
            pair(matching, before[i], after[matches[i]]);
}

static void free_namesakes(gpointer data)
{
    Namesakes *namesakes = data;

    for (guint side = 0; side < N_SIDES; side++)
        g_array_unref(namesakes->ids[side]);
    g_free(namesakes);
}

/* Lists the unpaired functions that are active, or else the idle ones that share such a name. */
static void list_names(const Matching *matching, NameFunc name_of, gboolean active,
                       GHashTable *names)
{
    for (guint side = 0; side < N_SIDES; side++) {
        const GmsTally *tally = matching->tallies[side];
        for (guint32 f = 0; f < tally->profile->n_functions; f++) {
            if (!tally->functions[f].active != !active || matching->partners[side][f] != GMS_NONE)
                continue;
            g_autofree char *name = name_of(tally->profile, f);
            Namesakes *namesakes = g_hash_table_lookup(names, name);
            if (!namesakes && active) {
                namesakes = g_new(Namesakes, 1);
                for (guint s = 0; s < N_SIDES; s++)
                    namesakes->ids[s] = g_array_new(FALSE, FALSE, sizeof(guint32));
                g_hash_table_insert(names, g_steal_pointer(&name), namesakes);
            }
            if (namesakes)
                g_array_append_val(namesakes->ids[side], f);
        }
    }
}

typedef enum { WITH_IDLE, ACTIVE_ONLY, UNIQUE_ONLY } Reach;

static void pair_by(Matching *matching, NameFunc name_of, Reach reach)
{
    g_autoptr(GHashTable) names =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_namesakes);
    GHashTableIter iter;
    Namesakes *namesakes;

    list_names(matching, name_of, TRUE, names);
    if (reach == WITH_IDLE)
        list_names(matching, name_of, FALSE, names);
    g_hash_table_iter_init(&iter, names);
    while (g_hash_table_iter_next(&iter, NULL, (gpointer *)&namesakes))
        if (reach != UNIQUE_ONLY || namesakes->ids[BEFORE]->len + namesakes->ids[AFTER]->len == 2)
            pair_namesakes(matching, namesakes);
}

guint32 *gms_pair_functions(const GmsTally *before, const GmsTally *after)
{
    g_autofree guint32 *earlier = gms_ids_new(after->profile->n_functions);
    g_autoptr(GHashTable) later_files = g_hash_table_new(g_str_hash, g_str_equal);
    Matching matching = {
        {before, after}, {gms_ids_new(before->profile->n_functions), earlier}, later_files};

    gms_profile_prepare_places(before->profile, before->active, before->n_active, NULL);
    gms_profile_prepare_places(after->profile, after->active, after->n_active, NULL);
    for (guint32 i = 0; i < after->n_active; i++) {
        const char *file = file_of(&matching, AFTER, after->active[i]);
        if (file)
            g_hash_table_add(later_files, (char *)gms_path_tail(file));
    }

    pair_by(&matching, symbol_stem, WITH_IDLE);
    /* Compilers mangle one name in several ways, and a fix may change a function's parameters. */
    pair_by(&matching, full_name, ACTIVE_ONLY);
    pair_by(&matching, short_name, UNIQUE_ONLY);
    return matching.partners[BEFORE];
}

static const char *symbol_of(const GmsProfile *profile, guint32 function)
{
    const GmsPiece *entry = gms_profile_function_entry(profile, function);

    return entry ? entry->symbol : "";
}

static const char *file_name_of(const GmsProfile *profile, guint32 function)
{
    const char *file = gms_profile_function_place(profile, function).file;

    return file ? gms_path_tail(file) : "";
}

guint32 gms_profile_find_like(const GmsProfile *profile, const GmsProfile *other, guint32 function)
{
    guint32 local = 0, found = GMS_NONE;
    GmsProgram *program = gms_profile_module_of(other, function, &local)->program;

    for (guint32 m = 0; m < profile->n_modules; m++)
        if (profile->modules[m].program == program)
            return profile->modules[m].first_function + local;

    const char *symbol = symbol_of(other, function);
    gsize length = measure_stem(symbol);
    for (guint32 f = 0; f < profile->n_functions; f++) {
        const char *candidate = symbol_of(profile, f);

        if (measure_stem(candidate) != length || memcmp(candidate, symbol, length) != 0)
            continue;
        if (g_str_equal(file_name_of(profile, f), file_name_of(other, function)))
            return f;
        found = MIN(found, f);
    }
    return found;
}
