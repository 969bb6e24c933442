#include "app/window/matches.h"

typedef enum { MATCH_EXACT, MATCH_START, MATCH_SHORT_NAME, MATCH_WHOLE_NAME, NO_MATCH } Match;

static gboolean holds_all(const char *name, GStrv words)
{
    for (; *words; words++)
        if (!strcasestr(name, *words))
            return FALSE;
    return TRUE;
}

static Match compare_start(const char *name, const char *text)
{
    gsize length = strlen(text);

    if (g_ascii_strncasecmp(name, text, length) != 0)
        return NO_MATCH;
    return name[length] == '\0' || name[length] == '<' ? MATCH_EXACT : MATCH_START;
}

static Match match(const GmsProfile *profile, guint32 function, const char *text, GStrv words)
{
    const char *name, *last;

    if (!*text)
        return MATCH_EXACT;
    if (!holds_all(gms_profile_function_name(profile, function), words))
        return NO_MATCH;
    name = gms_profile_function_short_name(profile, function);
    if (!holds_all(name, words))
        return MATCH_WHOLE_NAME;
    last = strrchr(name, ':');
    return MIN(MIN(compare_start(name, text), compare_start(last ? last + 1 : name, text)),
               MATCH_SHORT_NAME);
}

/* Adds the best matches among the functions that ran, or among the others, up to `most`. */
static void add_matches(GArray *found, const GmsTally *tally, gboolean ran, const char *text,
                        guint most, GCancellable *cancellable)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    guint32 count = ran ? tally->n_active : tally->profile->n_functions;
    g_autofree guint32 *best = g_new(guint32, (gsize)NO_MATCH * most);
    guint n_best[NO_MATCH] = {0};

    for (guint32 i = 0; i < count && found->len + n_best[MATCH_EXACT] < most; i++) {
        guint32 function = ran ? tally->active[i] : i;
        Match kind;

        if (g_cancellable_is_cancelled(cancellable))
            return;
        if (!ran && (tally->functions[function].active ||
                     gms_profile_function_kind(tally->profile, function) != GMS_FUNCTION_CODE))
            continue;
        kind = match(tally->profile, function, text, words);
        if (kind != NO_MATCH && n_best[kind] < most)
            best[kind * most + n_best[kind]++] = function;
    }
    for (Match kind = 0; kind < NO_MATCH; kind++)
        g_array_append_vals(found, &best[kind * most], MIN(n_best[kind], most - found->len));
}

GArray *gms_matches_find(const GmsTally *tally, const char *text, guint most,
                         GCancellable *cancellable)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree char *trimmed = g_strstrip(g_strdup(text));

    add_matches(found, tally, TRUE, trimmed, most, cancellable);
    if (*trimmed)
        add_matches(found, tally, FALSE, trimmed, most, cancellable);
    return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&found);
}

void gms_matches_prepare(GmsProgram *program, GCancellable *cancellable)
{
    guint32 count = gms_program_count_functions(program);

    /* In this order, the short name is cut from the whole one instead of being demangled again. */
    for (guint32 i = 0; i < count && !g_cancellable_is_cancelled(cancellable); i++) {
        gms_program_function_name(program, i);
        gms_program_function_short_name(program, i);
    }
}
