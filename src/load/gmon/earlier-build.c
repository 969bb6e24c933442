#include "load/gmon/earlier-build.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "load/numbering.h"
#include "model/notice.h"

/* Copying a folder stamps some files before the executable and some after it, with no longer a
 * pause than the executable takes. Where the names do not show two runs, the pause must be long. */
#define PAUSE_OF_A_REBUILD 2
#define PAUSE_OF_NO_COPY 30

/* Files before and after the time at which the executable was built. */
typedef struct {
    gint64 built;
    guint n_older;
    const GmsInput *last_older, *first_newer;
} Split;

static Split start_split(const GmsProfile *profile)
{
    return (Split){.built = gms_program_get_info(profile->modules[0].program)->modified};
}

static gboolean is_older(const Split *split, const GmsInput *input)
{
    return input->modified.tv_sec < split->built;
}

static void add_to_split(Split *split, const GmsInput *input)
{
    gint64 time = input->modified.tv_sec;

    if (is_older(split, input)) {
        split->n_older++;
        if (!split->last_older || time > split->last_older->modified.tv_sec)
            split->last_older = input;
    } else if (!split->first_newer || time < split->first_newer->modified.tv_sec) {
        split->first_newer = input;
    }
}

static gboolean has_pause(const Split *split, gint64 seconds)
{
    return split->last_older && split->first_newer &&
           split->first_newer->modified.tv_sec - split->last_older->modified.tv_sec >= seconds;
}

/* Whether several ranks wrote since the build, and each of them had written before it too. */
static gboolean ranks_wrote_again(const Split *split, const GPtrArray *files)
{
    g_autoptr(GHashTable) older = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) newer = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter iter;
    gpointer prefix;

    for (guint i = 0; i < files->len; i++) {
        const GmsInput *input = files->pdata[i];
        gsize length = gms_measure_rank_prefix(input->name);

        /* Our own archive opens as it was saved. */
        if (length == 0 || input->rank >= 0)
            return FALSE;
        g_hash_table_add(is_older(split, input) ? older : newer, g_strndup(input->name, length));
    }

    g_hash_table_iter_init(&iter, newer);
    while (g_hash_table_iter_next(&iter, &prefix, NULL))
        if (!g_hash_table_contains(older, prefix))
            return FALSE;
    return g_hash_table_size(newer) > 1;
}

static void drop_files_before(GArray *readings, gint64 time)
{
    guint kept = 0;

    /* Swapped rather than copied, since shortening the array clears what it drops. */
    for (guint i = 0; i < readings->len; i++) {
        GmsReading reading = g_array_index(readings, GmsReading, i);

        if (!reading.of_library && reading.run.input->modified.tv_sec < time)
            continue;
        g_array_index(readings, GmsReading, i) = g_array_index(readings, GmsReading, kept);
        g_array_index(readings, GmsReading, kept++) = reading;
    }
    g_array_set_size(readings, kept);
}

void gms_drop_overwritten_file(const GmsProfile *profile, GArray *readings)
{
    const GmsInput *plain = NULL;
    gint64 first_ranked = G_MAXINT64;
    guint n_ranked = 0;

    for (guint i = 0; i < readings->len; i++) {
        const GmsReading *reading = &g_array_index(readings, GmsReading, i);
        const GmsInput *input = reading->run.input;

        if (reading->of_library)
            continue;
        if (gms_measure_rank_prefix(input->name) > 0) {
            first_ranked = MIN(first_ranked, input->modified.tv_sec);
            n_ranked++;
        } else if (!plain && !input->named && g_str_equal(gms_path_tail(input->name), "gmon.out")) {
            plain = input;
        } else {
            return;
        }
    }
    if (!plain || n_ranked < 2 || plain->modified.tv_sec >= first_ranked || profile->options->force)
        return;

    gms_notices_add(profile->notices, "earlier-run", GMS_NOTICE_INFO,
                    _("Keep the files of each run in a folder of their own."),
                    _("%s was left out, since it is older than the files that name their ranks."),
                    plain->name);
    drop_files_before(readings, first_ranked);
}

void gms_drop_earlier_build(const GmsProfile *profile, GArray *readings)
{
    const GPtrArray *files = profile->inputs->files[GMS_KIND_GMON];

    if (files->len == 0 || profile->options->force)
        return;

    Split split = start_split(profile);
    for (guint i = 0; i < files->len; i++)
        add_to_split(&split, files->pdata[i]);
    if (!has_pause(&split, PAUSE_OF_A_REBUILD) || !ranks_wrote_again(&split, files))
        return;

    drop_files_before(readings, split.built);
    gms_notices_add(profile->notices, "earlier-build", GMS_NOTICE_INFO,
                    _("To compare two builds, keep each with its profiles in a folder of its own."),
                    ngettext("%u file was left out as a run of an earlier build: %s.",
                             "%u files were left out as runs of an earlier build, such as %s.",
                             split.n_older),
                    split.n_older, split.last_older->name);
}

void gms_check_earlier_build(const GmsProfile *profile)
{
    Split split = start_split(profile);

    for (guint32 i = 0; i < profile->n_ranks; i++)
        add_to_split(&split, profile->ranks[i].input);
    if (has_pause(&split, PAUSE_OF_NO_COPY))
        gms_notices_add(
            profile->notices, "earlier-build", GMS_NOTICE_WARNING,
            _("Keep the files of each run in a folder of their own."),
            ngettext("%u file is older than the executable: %s. It may be of an earlier "
                     "build, and counts with the newer ones.",
                     "%u files are older than the executable, such as %s. They may be of an "
                     "earlier build, and count with the newer ones.",
                     split.n_older),
            split.n_older, split.last_older->name);
}
