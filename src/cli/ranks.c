#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/values.h"
#include "model/trust.h"
#include "report/balance.h"

/* In the order of GmsBalanceSection. */
#define SECTIONS "ranks, groups, functions, mpi, metrics, counters, mpi-sites"

gboolean gms_run_ranks(GmsInvocation *invocation, GError **error)
{
    const GmsDocument *document = &invocation->document;
    g_autofree char *section = NULL, *sort = NULL;
    GmsBalance balance = {0};
    guint by_rank = FALSE;
    const GOptionEntry entries[] = {
        GMS_TEXT(
            "section", &section,
            N_("Print only these of: ranks, groups, functions, mpi, metrics, counters, mpi-sites"),
            N_("LIST")),
        GMS_TEXT("sort", &sort, N_("Order the ranks by this"), "time|rank"),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries,
                              GMS_TAKES_PAGE | GMS_TAKES_CSV | GMS_TAKES_TOP | GMS_TAKES_CUTOFF,
                              error))
        return FALSE;
    balance.sections = document->format == GMS_FORMAT_CSV ? GMS_BALANCE_RANKS : G_MAXUINT;
    if (!gms_value_sections(section, SECTIONS, document->format, &balance.sections, error) ||
        !gms_value_choice("--sort", sort, "time, rank", &by_rank, error))
        return FALSE;

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    if (!tally)
        return FALSE;
    if (tally->query.ranks->count == 0)
        return gms_fail(error, GMS_ERROR_NO_PROFILE, tally->profile->name,
                        _("only profiles of libraries were given, and they have no ranks"));

    g_autoptr(GmsSpread) spread = gms_spread_new(tally->profile, &tally->query);
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    balance.tally = tally;
    balance.spread = spread;
    balance.notices = notices;
    balance.by_rank = by_rank;

    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;
    if (document->format == GMS_FORMAT_TEXT)
        gms_balance_print(&balance, document);
    else
        gms_balance_write(&balance, document);
    return gms_invocation_end_output(invocation, notices, error);
}
