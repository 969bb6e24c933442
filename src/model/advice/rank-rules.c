/* The rules about ranks and MPI. */
#include "model/advice/finding.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "model/gmon/library-time.h"
#include "model/job/mpi-time.h"
#include "model/ranks/spread-private.h"
#include "model/wording.h"

/* Of the slowest rank's sampled time. */
#define LONE_WORK_SHARE 0.05
/* Of the elapsed time. */
#define MPI_SHARE 0.25
#define UNSEEN_SHARE 0.3
/* A shorter run is mostly start-up. */
#define LEAST_ELAPSED_SECONDS 0.5

static guint32 number_of(const GmsProfile *profile, guint32 index)
{
    return profile->ranks[index].number;
}

/* Returns the function that it blames, or GMS_NONE. */
static guint32 advise_on_imbalance(GPtrArray *findings, const GmsSpread *spread)
{
    if (!gms_spread_is_imbalanced(spread))
        return GMS_NONE;

    const GmsSpreadRank *rank = &spread->ranks[gms_spread_find_rank(spread, spread->whole.slowest)];
    gboolean blamed = rank->blame != GMS_NONE && !rank->throughout;
    const char *name =
        blamed ? gms_profile_function_short_name(spread->profile, rank->blame) : NULL;
    guint32 number = number_of(spread->profile, rank->index);
    GmsShortText cost = gms_format_cost(spread->unit, rank->cost);
    GmsShortText mean = gms_format_cost(spread->unit, spread->whole.mean);
    GmsFinding *finding;

    if (blamed) {
        finding = gms_findings_add(
            findings, "rank-imbalance",
            _("Compare this rank with the mean of the others, then share out its extra work, or "
              "divide the data by cost instead of by size."),
            _("Rank %u is slow because of %s"), number, name);
        finding->evidence = g_strdup_printf(
            _("It took %s, against a mean of %s. It spent %s longer in %s than a typical rank."),
            cost.text, mean.text, gms_format_cost(spread->unit, rank->blame_cost).text, name);
    } else {
        finding = gms_findings_add(
            findings, "rank-imbalance",
            _("Check whether it has more data than the others. If not, suspect its node: a shared "
              "core, a lower clock or distant memory."),
            _("Rank %u is slower throughout"), number);
        finding->evidence = g_strdup_printf(
            _("It took %s, against a mean of %s, and no one function accounts for that."),
            cost.text, mean.text);
    }
    finding->function = rank->blame;
    finding->index = rank->index;
    gms_finding_set_saving(finding, GMS_OF_SLOWEST_RANK, spread->unit, spread->whole.saving,
                           spread->whole.max);
    return rank->blame;
}

static GmsFinding *add_lone_work(GPtrArray *findings, const GmsSpread *spread, const char *name,
                                 const GmsSpreadStats *stats)
{
    GmsFinding *finding = gms_findings_add(
        findings, "single-rank-work",
        _("Share this work among the ranks, do it less often, or give that rank less of the rest."),
        _("Only rank %u spends time in %s"), number_of(spread->profile, stats->slowest), name);

    finding->evidence =
        g_strdup_printf(ngettext("It spent %s there, while %u other rank has no sample in it.",
                                 "It spent %s there, while %u other ranks have no sample in it.",
                                 spread->n_ranks - 1),
                        gms_format_cost(spread->unit, stats->max).text, spread->n_ranks - 1);
    return finding;
}

static GmsFinding *add_uneven_function(GPtrArray *findings, const GmsSpread *spread,
                                       const char *name, const GmsSpreadStats *stats)
{
    GmsFinding *finding = gms_findings_add(
        findings, "function-imbalance",
        _("If the ranks wait for each other after it, share out its work more evenly."),
        _("%s is uneven across the ranks"), name);

    finding->evidence =
        g_strdup_printf(_("It takes from %s to %s, with a mean of %s. Rank %u is the slowest."),
                        gms_format_cost(spread->unit, stats->min).text,
                        gms_format_cost(spread->unit, stats->max).text,
                        gms_format_cost(spread->unit, stats->mean).text,
                        number_of(spread->profile, stats->slowest));
    return finding;
}

static void advise_on_uneven_functions(GPtrArray *findings, const GmsSpread *spread, guint32 blamed)
{
    guint32 blamed_rank = blamed != GMS_NONE ? spread->whole.slowest : GMS_NONE;
    guint n_lone = 0, n_uneven = 0;

    for (guint32 i = 0; i < spread->n_functions; i++) {
        guint32 function = spread->functions[i];
        const GmsSpreadStats *stats = gms_spread_get_function(spread, function);
        gboolean lone = stats->n_busy == 1;
        double least = lone ? LONE_WORK_SHARE : GMS_LEAST_RANK_DIFFERENCE;
        if (!stats->uneven || stats->saving < least * spread->whole.max ||
            (!lone && stats->slowest == blamed_rank) ||
            (lone ? n_lone++ : n_uneven++) >= GMS_MOST_OF_A_KIND)
            continue;

        const char *name = gms_profile_function_short_name(spread->profile, function);
        GmsFinding *finding = lone ? add_lone_work(findings, spread, name, stats)
                                   : add_uneven_function(findings, spread, name, stats);
        finding->function = function;
        finding->index = stats->slowest;
        gms_finding_set_saving(finding, GMS_OF_SLOWEST_RANK, spread->unit, stats->saving,
                               spread->whole.max);
    }
}

/* The MPI summaries of some ranks. Seconds are means, but for least_mpi. */
typedef struct {
    guint32 count;
    guint32 least_waiting; /* index */
    double least_mpi, mpi, elapsed, unseen;
} Waits;

static Waits measure_waits(const GmsProfile *profile, const GmsQuery *query)
{
    g_autofree GmsMpiRank *ranks = gms_mpi_time_ranks(profile, query);
    Waits waits = {.least_mpi = INFINITY};

    for (guint32 index = 0; index < profile->n_ranks; index++) {
        const GmsMpiRank *mpi = &ranks[index];
        if (!query->ranks->has[index] || !mpi->known ||
            isnan(mpi->mpi_seconds + mpi->elapsed_seconds + mpi->unseen_seconds))
            continue;
        waits.count++;
        waits.mpi += (mpi->mpi_seconds - waits.mpi) / waits.count;
        waits.elapsed += (mpi->elapsed_seconds - waits.elapsed) / waits.count;
        waits.unseen += (mpi->unseen_seconds - waits.unseen) / waits.count;
        if (mpi->mpi_seconds < waits.least_mpi) {
            waits.least_mpi = mpi->mpi_seconds;
            waits.least_waiting = index;
        }
    }
    return waits;
}

/* Adds where the ranks of a query spend most MPI time, if stacks tell that. */
static void tell_longest_site(GmsFinding *finding, const GmsProfile *profile, const GmsQuery *query)
{
    g_autoptr(GArray) sites = gms_mpi_sum_sites(profile, query);

    if (sites->len == 0 || g_array_index(sites, GmsMpiSite, 0).function == GMS_NONE)
        return;

    const GmsMpiSite *site = &g_array_index(sites, GmsMpiSite, 0);
    g_autofree char *where = gms_finding_describe_place(profile, site->function, site->place);
    /* Translators: an MPI routine, and a function with its line. */
    gms_finding_add_evidence(finding, _("The longest wait is in %s, called by %s."), site->routine,
                             where);
}

static void advise_on_waiting(GPtrArray *findings, const GmsSpread *spread, const Waits *waits)
{
    double saving = waits->mpi - waits->least_mpi;

    if (waits->count < 2 || saving < GMS_LEAST_RANK_DIFFERENCE * waits->elapsed)
        return;

    const GmsSpreadRank *rank = &spread->ranks[gms_spread_find_rank(spread, waits->least_waiting)];
    gboolean seen = rank->blame != GMS_NONE && rank->blame_cost > 0;
    GmsFinding *finding = gms_findings_add(
        findings, "waits-least",
        seen ? _("Speed up or unload this rank. The others’ time in MPI is waiting, which tuning "
                 "the communication will not cure.")
        : gms_profile_measures_totals(spread->profile)
            ? _("Its samples do not show the extra time, so look at its waiting with --metric "
                "wait, and at its node.")
            : _("Its samples do not show the extra time, so look outside the executable: at its "
                "libraries, its input and output, and its node."),
        _("The others wait for rank %u"), number_of(spread->profile, rank->index));
    finding->evidence = g_strdup_printf(
        _("The slow rank is the one that waits least: it spent %s in MPI, against a mean of %s on "
          "the others."),
        gms_format_seconds(waits->least_mpi).text,
        gms_format_seconds(waits->mpi + saving / (waits->count - 1)).text);

    g_auto(GmsQuery) others = gms_query_copy(&spread->query, spread->profile);
    gms_rank_set_put(others.ranks, rank->index, FALSE);
    tell_longest_site(finding, spread->profile, &others);
    if (seen)
        gms_finding_add_evidence(finding, _("Meanwhile rank %u spent %s longer in %s."),
                                 number_of(spread->profile, rank->index),
                                 gms_format_cost(spread->unit, rank->blame_cost).text,
                                 gms_profile_function_short_name(spread->profile, rank->blame));
    finding->function = seen ? rank->blame : GMS_NONE;
    finding->index = rank->index;
    gms_finding_set_saving(finding, GMS_OF_ELAPSED_TIME, GMS_UNIT_SECONDS, saving, waits->elapsed);
}

static void advise_on_elapsed_time(GPtrArray *findings, const GmsTally *tally, const Waits *waits)
{
    const GmsProfile *profile = tally->profile;

    if (waits->least_mpi >= MPI_SHARE * waits->elapsed) {
        GmsFinding *finding = gms_findings_add(
            findings, "mpi-time",
            _("See which MPI routines take the time. Send fewer and larger messages, overlap them "
              "with work, and check that no two ranks share a core."),
            _("MPI takes at least %s of the elapsed time"),
            gms_format_percent(waits->least_mpi / waits->elapsed).text);
        finding->evidence = g_strdup_printf(
            _("Even the rank that waits least spent %s of %s in MPI."),
            gms_format_seconds(waits->least_mpi).text, gms_format_seconds(waits->elapsed).text);
        tell_longest_site(finding, profile, &tally->query);
        gms_finding_set_saving(finding, GMS_OF_ELAPSED_TIME, GMS_UNIT_SECONDS, waits->least_mpi,
                               waits->elapsed);
    }
    if (waits->unseen >= UNSEEN_SHARE * waits->elapsed) {
        GmsFinding *finding =
            gms_findings_add(findings, "unseen-time",
                             gms_profile_measures_totals(profile)
                                 ? _("The ranks were asleep or had no core. --metric wait shows "
                                     "where they slept; also check that no two ranks share a core.")
                                 : _("It is spent in shared libraries, in the kernel or waiting. "
                                     "Link statically to have "
                                     "libraries sampled, or profile one with LD_PROFILE."),
                             _("%s of the elapsed time is unseen"),
                             gms_format_percent(waits->unseen / waits->elapsed).text);
        finding->evidence = g_strdup_printf(
            _("On average, %s of a rank’s %s was neither sampled nor spent in MPI."),
            gms_format_seconds(waits->unseen).text, gms_format_seconds(waits->elapsed).text);
        gms_finding_set_saving(finding, GMS_OF_ELAPSED_TIME, GMS_UNIT_SECONDS, waits->unseen,
                               waits->elapsed);
    }
}

/* Whether a rank that looks faster may be the slowest, with its time in shared libraries. */
static gboolean hides_slowest_rank(const GmsSpread *spread)
{
    g_auto(GmsLibraryTime) library = gms_library_time_find(spread->profile, spread->query.ranks);

    return library.odd_rank != GMS_NONE && library.odd_rank != spread->whole.slowest;
}

void gms_advise_on_ranks(GPtrArray *findings, const GmsTally *tally, const GmsSpread *spread)
{
    if (spread && !hides_slowest_rank(spread))
        advise_on_uneven_functions(findings, spread, advise_on_imbalance(findings, spread));
    if (!tally->profile->job->has_mpi)
        return;

    Waits waits = measure_waits(tally->profile, spread ? &spread->query : &tally->query);
    if (waits.elapsed < LEAST_ELAPSED_SECONDS)
        return;
    if (spread)
        advise_on_waiting(findings, spread, &waits);
    advise_on_elapsed_time(findings, tally, &waits);
}
