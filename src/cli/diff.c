#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/sides.h"
#include "cli/values.h"
#include "formats/archive/manifest.h"
#include "report/comparison.h"

static gboolean fail_without_two(GError **error)
{
    return gms_fail(
        error, GMS_ERROR_USAGE, "diff",
        _("name two runs, each a folder, an archive or a gmon file, or one saved comparison"));
}

static gboolean load_saved_comparison(GmsInvocation *invocation, const char *baseline_ranks,
                                      GmsSide *before, GmsSide *after, GError **error)
{
    const char *const *files = gms_invocation_get_files(invocation);
    const char *ranks = invocation->options->ranks;

    if (!g_file_test(files[0], G_FILE_TEST_IS_REGULAR) ||
        !g_str_has_suffix(files[0], GMS_ARCHIVE_SUFFIX))
        return fail_without_two(error);
    if (!gms_side_load(after, invocation, files, ranks, error))
        return FALSE;
    if (!after->profile->inputs->has_baseline)
        return fail_without_two(error);
    invocation->options->baseline = TRUE;
    return gms_side_load(before, invocation, files, baseline_ranks ? baseline_ranks : ranks, error);
}

static gboolean load_two_runs(GmsInvocation *invocation, const char *baseline_ranks,
                              GmsSide *before, GmsSide *after, GError **error)
{
    const char *const *files = gms_invocation_get_files(invocation);
    const char *ranks = invocation->options->ranks;

    if (!files[1])
        return load_saved_comparison(invocation, baseline_ranks, before, after, error);
    if (files[2])
        return fail_without_two(error);
    if (!gms_side_load(before, invocation, (const char *[]){files[0], NULL},
                       baseline_ranks ? baseline_ranks : ranks, error))
        return FALSE;
    if (!g_str_equal(files[0], files[1]))
        return gms_side_load(after, invocation, files + 1, ranks, error);
    after->profile = gms_profile_ref(before->profile);
    return gms_invocation_make_query(invocation, after->profile, ranks, &after->query, error);
}

static gboolean load_one_run(GmsInvocation *invocation, const char *baseline_ranks, GmsSide *before,
                             GmsSide *after, GError **error)
{
    if (!invocation->options->ranks) {
        gms_fail(error, GMS_ERROR_USAGE, "--against-others",
                 _("say with --ranks which ranks to compare with the others"));
        return FALSE;
    }
    if (!gms_side_load(after, invocation, gms_invocation_get_files(invocation),
                       invocation->options->ranks, error))
        return FALSE;

    before->profile = gms_profile_ref(after->profile);
    if (!gms_invocation_make_query(invocation, before->profile, baseline_ranks, &before->query,
                                   error))
        return FALSE;
    for (guint32 index = 0; index < after->query.ranks->size; index++)
        if (after->query.ranks->has[index])
            gms_rank_set_put(before->query.ranks, index, FALSE);
    return before->query.ranks->count > 0 ||
           gms_fail(error, GMS_ERROR_INVALID, "--against-others", _("no other rank is left"));
}

/* The total must have grown that much, and it or one of its parts must be beyond the noise. */
static gboolean is_slower(const GmsDiff *diff, double limit)
{
    gboolean real = diff->whole.significant;

    for (guint32 i = 0; i < diff->n_significant; i++)
        real = real || diff->rows[i].self.cost > limit * diff->whole.before_cost;
    return real && diff->whole.cost > limit * diff->whole.before_cost;
}

gboolean gms_run_diff(GmsInvocation *invocation, GError **error)
{
    const GmsDocument *document = &invocation->document;
    g_autofree char *fail_above = NULL, *baseline_ranks = NULL;
    gboolean against_others = FALSE;
    double limit = 0;
    const GOptionEntry entries[] = {
        GMS_TEXT("fail-above", &fail_above,
                 N_("Exit with 3 if the time grew by more than this, and beyond the noise"),
                 N_("PERCENT")),
        GMS_FLAG("against-others", &against_others,
                 N_("Compare the ranks of --ranks with the others of one run")),
        GMS_TEXT("baseline-ranks", &baseline_ranks,
                 N_("Use these ranks of BEFORE, not those of --ranks"), N_("LIST")),
        GMS_TEXTS("executable", &invocation->options->known_executables,
                  N_("Try this executable for a run that has none with it"), N_("FILE")),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries,
                              GMS_TAKES_PAGE | GMS_TAKES_CSV | GMS_TAKES_TOP | GMS_TAKES_CUTOFF |
                                  GMS_TAKES_MEAN,
                              error) ||
        !gms_value_percent("--fail-above", fail_above, &limit, error))
        return FALSE;

    g_auto(GmsSide) before = {0};
    g_auto(GmsSide) after = {0};
    if (!(against_others ? load_one_run : load_two_runs)(invocation, baseline_ranks, &before,
                                                         &after, error))
        return FALSE;

    g_autoptr(GmsDiff) diff = gms_sides_compare(&before, &after, error);
    if (!diff)
        return FALSE;

    g_autoptr(GPtrArray) notices = gms_sides_check(diff);

    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;
    if (document->format == GMS_FORMAT_TEXT)
        gms_comparison_print(diff, document);
    else
        gms_comparison_write(diff, notices, document);
    if (!gms_invocation_end_output(invocation, notices, error))
        return FALSE;

    if (fail_above && is_slower(diff, limit)) {
        g_autofree char *text = g_strdup_printf(
            /* Translators: two times and a percentage. */
            _("The sampled time grew from %s to %s, past the limit of %s."),
            gms_format_cost(diff->whole.unit, diff->whole.before_cost).text,
            gms_format_cost(diff->whole.unit, diff->whole.after_cost).text,
            gms_format_percent(limit).text);
        gms_terminal_message(&invocation->messages, GMS_STYLE_ERROR, GMS_CLI_NAME ":", text);
        invocation->status = GMS_EXIT_SLOWER;
    }
    return TRUE;
}
