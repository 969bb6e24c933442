/* The rules about loops, which judge by their instructions. */
#include "model/advice/finding.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "model/labels.h"
#include "model/range.h"

/* The share of all samples that a loop must reach even at the low end of its noise. */
#define HOT_LOOP_SHARE 0.05
/* The share of a loop's time from which divisions are what bounds it. */
#define DIVISION_SHARE 0.3

static GmsFinding *advise_on_division(GPtrArray *findings, const GmsLoop *loop, const char *where)
{
    GmsFinding *finding = gms_findings_add(
        findings, "division-loop",
        _("Divide once and multiply by the reciprocal, or move divisions and square roots out of "
          "the loop."),
        _("The loop at %s is bound by division"), where);

    finding->evidence =
        g_strdup_printf(_("%s of its samples wait for a division or a square root."),
                        gms_format_percent(loop->division_cost / loop->self_cost).text);
    return finding;
}

static GmsFinding *advise_on_scalar_code(GPtrArray *findings, const GmsTally *tally,
                                         const GmsLoop *loop, const char *where)
{
    GmsFinding *finding = gms_findings_add(
        findings, "scalar-loop",
        _("Try -O3 and -march=native, if you have not. To learn what holds the compiler back, use "
          "-fopt-info-vec-missed with GCC or -Rpass-analysis=loop-vectorize with Clang."),
        _("The loop at %s is not vectorised"), where);

    finding->evidence = g_strdup_printf(
        _("This loop of %s takes %s of the sampled time, and computes with scalar instructions."),
        gms_profile_function_label(tally->profile, loop->function),
        gms_format_total_share(tally, loop->self_cost, loop->self_range).text);
    return finding;
}

void gms_advise_on_loops(GPtrArray *findings, const GmsTally *tally, const GmsLoops *loops)
{
    for (guint32 i = 0, found = 0; i < loops->n_loops && found < GMS_MOST_OF_A_KIND; i++) {
        const GmsLoop *loop = &loops->loops[i];
        gboolean divides = loop->division_cost >= DIVISION_SHARE * loop->self_cost;

        if (!loop->place.file ||
            !(divides || gms_loop_get_arithmetic(loop) == GMS_ARITHMETIC_SCALAR) ||
            !gms_advice_surely_reaches(tally, loop->self_cost, HOT_LOOP_SHARE))
            continue;

        g_autofree char *where = gms_loop_to_text(loop);
        GmsFinding *finding = divides ? advise_on_division(findings, loop, where)
                                      : advise_on_scalar_code(findings, tally, loop, where);
        finding->function = loop->function;
        finding->place = loop->place;
        if (divides)
            gms_advice_set_saving(finding, tally, loop->division_cost);
        else
            gms_advice_set_self_saving(finding, tally, loop->self_cost, loop->self_range);
        found++;
    }
}
