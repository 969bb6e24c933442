#include "load/numbering.h"

#include <glib/gi18n.h>

#include "base/key-table.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/notice.h"
#include "model/profile-private.h"

#define MOST_NUMBERS 6
/* gmon.out.N is both Blue Gene's name for rank N and glibc's for process N, given the usual prefix.
 * Jobs start at rank 0, and few processes have an id below this. */
#define LOWEST_LIKELY_PID 1000

/* The numbers in a file's name and its folder's name. -1 stands for none. */
typedef struct {
    gint64 recorded;             /* by our own archive */
    gint64 suffix;               /* after the last dot */
    gint64 others[MOST_NUMBERS]; /* from the end backwards */
    gint64 labelled;             /* follows "rank", "pgdir" or "gmon" */
    gboolean usual_prefix;
} Numbers;

gsize gms_measure_rank_prefix(const char *name)
{
    const char *dot = strrchr(name, '.');
    gboolean has_id = dot && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")];

    return has_id && dot > name && g_ascii_isdigit(dot[-1]) ? dot - name : 0;
}

static const char *start_of_folder(const char *name)
{
    const char *start = gms_path_tail(name);

    if (start > name)
        for (start--; start > name && start[-1] != '/';)
            start--;
    return start;
}

static gboolean follows_label(const char *start, const char *digits)
{
    g_autofree char *before = g_ascii_strdown(start, digits - start);

    if (g_str_has_suffix(before, "gmon"))
        return TRUE;
    if (digits > start && strchr("_-.", digits[-1]))
        before[digits - start - 1] = '\0';
    return g_str_has_suffix(before, "rank") || g_str_has_suffix(before, "pgdir");
}

static Numbers find_numbers(const GmsInput *input)
{
    Numbers numbers = {input->rank,
                       -1,
                       {-1, -1, -1, -1, -1, -1},
                       -1,
                       g_str_has_prefix(gms_path_tail(input->name), "gmon.out.")};
    const char *start = start_of_folder(input->name), *end = start + strlen(start);
    guint found = 0;

    for (const char *at = end; at > start && found < MOST_NUMBERS; at--) {
        const char *after = at;

        while (at > start && g_ascii_isdigit(at[-1]))
            at--;
        if (at < after && after - at <= 9) {
            gint64 value = g_ascii_strtoll(at, NULL, 10);
            gboolean labelled = follows_label(start, at);

            if (labelled && numbers.labelled < 0)
                numbers.labelled = value;
            if (after == end && at > start && at[-1] == '.' && !labelled)
                numbers.suffix = value;
            else
                numbers.others[found++] = value;
        }
        if (at == start)
            break;
    }
    return numbers;
}

/* Takes the number at this offset in each Numbers as the rank, if all have one and none repeats. */
static gboolean try_numbers(GmsProfile *profile, const Numbers *numbers, gsize offset)
{
    g_auto(GmsKeyTable) seen = {0};

    for (guint32 i = 0; i < profile->n_ranks; i++) {
        gint64 number = G_STRUCT_MEMBER(gint64, &numbers[i], offset);
        if (number < 0 || number >= GMS_NONE || gms_key_table_add(&seen, number, 0, 0) != i)
            return FALSE;
        profile->ranks[i].number = number;
    }
    return TRUE;
}

static gboolean suffixes_are_ranks(const Numbers *numbers, guint32 count)
{
    gint64 least = G_MAXINT64, most = -1;
    gboolean usual = TRUE;

    for (guint32 i = 0; i < count; i++) {
        if (numbers[i].suffix < 0)
            continue;
        least = MIN(least, numbers[i].suffix);
        most = MAX(most, numbers[i].suffix);
        usual &= numbers[i].usual_prefix;
    }
    /* One node's share of a large job: a whole, aligned block of ranks. */
    gboolean block = count >= 8 && most - least + 1 == count && least % count == 0;
    return least <= 1 || (usual && (least < LOWEST_LIKELY_PID || block));
}

static gboolean number_from_names(GmsProfile *profile, const Numbers *numbers, gboolean by_suffix)
{
    if (try_numbers(profile, numbers, offsetof(Numbers, recorded)) ||
        (by_suffix && try_numbers(profile, numbers, offsetof(Numbers, suffix))) ||
        try_numbers(profile, numbers, offsetof(Numbers, labelled)))
        return TRUE;
    /* Any number that tells the files apart; in a single name, none does. */
    for (guint i = 0; i < MOST_NUMBERS && profile->n_ranks > 1; i++)
        if (try_numbers(profile, numbers, offsetof(Numbers, others) + i * sizeof(gint64)))
            return TRUE;
    return FALSE;
}

static int compare_by_rank(const void *a, const void *b)
{
    return GMS_COMPARE(((const GmsRank *)a)->number, ((const GmsRank *)b)->number);
}

static int compare_by_name(const void *a, const void *b)
{
    return gms_text_compare_natural(((const GmsRank *)a)->input->name,
                                    ((const GmsRank *)b)->input->name);
}

static void name_files(GmsProfile *profile)
{
    g_autoptr(GHashTable) tails = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean unique = TRUE;

    for (guint32 i = 0; i < profile->n_ranks; i++)
        unique &= g_hash_table_add(tails, (char *)gms_path_tail(profile->ranks[i].input->name));
    for (guint32 i = 0; i < profile->n_ranks; i++) {
        const char *name = profile->ranks[i].input->name;
        profile->ranks[i].file =
            gms_profile_keep_text(profile, unique ? gms_path_tail(name) : start_of_folder(name));
    }
}

/* The first of two files with one rank's prefix, if other files have other ranks'; else NULL. */
static const GmsRank *find_repeated_prefix(const GmsProfile *profile)
{
    const GmsRank *repeated = NULL;
    gboolean several = FALSE;

    for (const GmsRank *rank = profile->ranks; rank + 1 < profile->ranks + profile->n_ranks;
         rank++) {
        gsize length = gms_measure_rank_prefix(rank->input->name);

        if (length == 0)
            return NULL;
        if (strncmp(rank[0].input->name, rank[1].input->name, length + 1) != 0)
            several = TRUE;
        else if (!repeated)
            repeated = rank;
    }
    return several ? repeated : NULL;
}

static void explain_guess(const GmsProfile *profile)
{
    const GmsRank *repeated = find_repeated_prefix(profile);

    if (repeated)
        gms_notices_add(
            profile->notices, "ranks-guessed", GMS_NOTICE_WARNING,
            _("Keep each run in a folder of its own: run1, run2 and so on open as repeats."),
            _("Files such as %s and %s seem to be one rank in several runs. Each counts "
              "as a rank of its own, so the ranks’ numbers are not the job’s."),
            repeated[0].file, repeated[1].file);
    else
        gms_notices_add(
            profile->notices, "ranks-guessed", GMS_NOTICE_INFO,
            profile->samples
                ? _("For true ranks, put each one’s number in its file’s name, as in rank7.data.")
                : _("For true ranks, have each set GMON_OUT_PREFIX to its number, as in rank7."),
            "%s",
            profile->ranks[0].pid >= 0
                ? _("The files are named by process id, so their order is only a guess at the "
                    "rank.")
                : _("The files’ names hold no ranks, so their order is only a guess at the rank."));
}

void gms_number_ranks(GmsProfile *profile)
{
    guint32 count = profile->n_ranks;
    g_autofree Numbers *numbers = g_new(Numbers, count + 1);

    for (guint32 i = 0; i < count; i++)
        numbers[i] = find_numbers(profile->ranks[i].input);
    gboolean by_suffix = suffixes_are_ranks(numbers, count);
    for (guint32 i = 0; i < profile->n_ranks; i++) {
        gboolean has_pid = !by_suffix && numbers[i].suffix != numbers[i].recorded;
        profile->ranks[i].pid = has_pid ? numbers[i].suffix : -1;
        profile->ranks[i].number = GMS_NONE;
    }

    gboolean named = number_from_names(profile, numbers, by_suffix);
    if (count > 1)
        qsort(profile->ranks, count, sizeof(GmsRank), named ? compare_by_rank : compare_by_name);
    for (guint32 i = 0; i < count && !named; i++)
        profile->ranks[i].number = i;
    name_files(profile);

    profile->ranks_guessed = (!named || profile->inputs->ranks_guessed) && count > 1;
    if (profile->ranks_guessed)
        explain_guess(profile);
}
