/* What to know before trusting the numbers of gmon files. */
#include "model/gmon/gmon-source.h"

#include <glib/gi18n.h>

#include "model/gmon/charges.h"
#include "model/gmon/library-time.h"
#include "model/trust.h"

/* docs/accuracy.md gives the reasons for these. */
#define GUESSED_SHARE 0.2
#define NEARLY_FULL_COUNT (1U << 31)
#define NEARLY_FULL_BIN 49152

static const GmsProgramInfo *executable_of(const GmsTally *tally)
{
    return gms_program_get_info(tally->profile->modules[0].program);
}

static GmsShortText share_text(const GmsTally *tally, double samples)
{
    return gms_format_percent(samples / tally->samples);
}

static gboolean has_calls(const GmsTally *tally)
{
    for (guint32 s = 0; s < tally->profile->n_sites; s++)
        if (tally->site_calls[s] > 0 && tally->profile->sites[s].kind != GMS_CALL_BLOCK)
            return TRUE;
    return FALSE;
}

static void check_sample_count(const GmsTally *tally, GPtrArray *notices)
{
    if (tally->profile->gmon->shapes->len == 0)
        gms_notices_add(
            notices, "no-time", GMS_NOTICE_WARNING,
            _("Call counts are still exact. For time, the target needs a sampling timer."),
            _("The profile has no histogram, so it holds no time."));
    else if (tally->samples == 0)
        gms_notices_add(notices, "no-time", GMS_NOTICE_WARNING,
                        _("Call counts are still exact. For time, run a larger problem, or link "
                          "statically to see into libraries."),
                        _("No time was sampled: the run was too short, or spent its time in shared "
                          "libraries or waiting."));
    gms_trust_check_sample_count(tally, notices);
}

static void check_instrumentation(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    guint32 hottest = GMS_NONE;
    double samples = 0;

    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 f = tally->active[i], local = 0;
        const GmsModule *module = gms_profile_module_of(profile, f, &local);

        if (tally->functions[f].self_samples < MAX(0.01 * tally->samples, 1))
            break;
        /* The loader counts the calls into a library, which needs no -pg. */
        if (tally->functions[f].calls > 0 || gms_program_get_info(module->program)->is_library ||
            gms_program_function_kind(module->program, local) != GMS_FUNCTION_CODE ||
            gms_program_function_is_instrumented(module->program, local) != GMS_NO)
            continue;
        hottest = hottest == GMS_NONE ? f : hottest;
        samples += tally->functions[f].self_samples;
    }
    if (gms_trust_is_notable(tally, samples))
        gms_notices_add(
            notices, "missing-pg", GMS_NOTICE_WARNING, _("Compile that code with -pg too."),
            _("%s of the time is in code built without -pg, such as %s. Its calls are "
              "not counted, and its callers are only inferred from the code."),
            share_text(tally, samples).text, gms_profile_function_short_name(profile, hottest))
            ->function = hottest;
}

static void check_guesses(const GmsTally *tally, GPtrArray *notices)
{
    g_autoptr(GmsCharges) charges = gms_charges_new(tally);
    /* By function: whether it, or one above it, has several ways to it. */
    g_autofree guint8 *is_guessed = g_new0(guint8, tally->profile->n_functions);
    guint32 worst = GMS_NONE;
    double samples = 0;

    for (guint32 i = charges->n_ordered; i-- > 0;) {
        guint32 f = charges->order[i];
        const GmsFunctionTally *function = &tally->functions[f];

        is_guessed[f] = !function->has_one_way ||
                        (function->dominator != GMS_NONE && is_guessed[function->dominator]);
        samples += is_guessed[f] ? function->self_samples : 0;
        if (!function->has_one_way &&
            (worst == GMS_NONE ||
             function->total_range.min > tally->functions[worst].total_range.min))
            worst = f;
    }
    if (!gms_trust_is_notable(tally, samples) || samples < GUESSED_SHARE * tally->samples)
        return;

    g_autofree char *cure = gms_trust_offer_recording(tally->profile);
    gms_notices_add(notices, "guessed-totals",
                    2 * samples > tally->samples ? GMS_NOTICE_WARNING : GMS_NOTICE_INFO, cure,
                    _("%s of the sampled time is shared among callers by guess, "
                      "above all that of %s. Guessed totals show as ranges, or with ≈."),
                    share_text(tally, samples).text,
                    gms_profile_function_short_name(tally->profile, worst))
        ->function = worst;
}

static void check_call_wrapping(const GmsTally *tally, GPtrArray *notices)
{
    for (guint32 s = 0; s < tally->profile->n_sites; s++) {
        guint32 callee = tally->profile->sites[s].callee;

        if (tally->site_calls[s] / MAX(tally->query.ranks->count, 1) < NEARLY_FULL_COUNT ||
            tally->profile->sites[s].kind == GMS_CALL_BLOCK)
            continue;
        gms_notices_add(notices, "count-wrap", GMS_NOTICE_INFO, _("Profile a shorter run."),
                        _("One place calls %s billions of times. A file’s counts wrap at %s, so "
                          "calls may be too few, and times per call too long."),
                        gms_profile_function_short_name(tally->profile, callee),
                        gms_format_count(G_MAXUINT32 + 1.0).text)
            ->function = callee;
        return;
    }
}

static void check_overwriting(const GmsTally *tally, GPtrArray *notices)
{
    if (executable_of(tally)->uses_mpi && tally->profile->gmon->shares_folder)
        gms_notices_add(
            notices, "one-rank", GMS_NOTICE_INFO,
            _("To keep all, have each rank set GMON_OUT_PREFIX to its number, as in rank7."),
            _("This is an MPI program. Ranks in one folder write gmon.out over each other, so this "
              "may be only the one that ended last."));
}

static void check_wrapping(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    const GmsRun *fullest = NULL;

    for (guint32 r = 0; r < profile->gmon->n_runs; r++) {
        const GmsRun *run = &profile->gmon->runs[r];
        if (gms_run_counts(run, tally->query.ranks) &&
            run->fullest.samples >= (fullest ? fullest->fullest.samples + 1 : NEARLY_FULL_BIN))
            fullest = run;
    }
    if (!fullest)
        return;

    g_autofree char *file = gms_text_file_name(fullest->input->name);
    guint32 function =
        profile->locations[profile->gmon->bins[fullest->fullest.bin].first_location].function;
    gms_notices_add(notices, "bin-wrap", GMS_NOTICE_WARNING, _("Profile a shorter run."),
                    _("In %s, a counter in %s has reached %s of at most %s. Counters wrap or "
                      "stop there, so the hottest code may have lost time."),
                    fullest->rank != GMS_NONE ? profile->ranks[fullest->rank].file : file,
                    gms_profile_function_short_name(profile, function),
                    gms_format_count(fullest->fullest.samples).text,
                    gms_format_count(G_MAXUINT16).text)
        ->function = function;
}

static void check_main(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    const GArray *shapes = profile->gmon->shapes;
    guint32 function = gms_profile_main_function(profile);
    gboolean from_library = FALSE, from_glibc = FALSE;

    /* Without -pg, a debug probe took the samples, and its range is only where it found some. */
    if (function == GMS_NONE || !executable_of(tally)->uses_mcount)
        return;
    const GmsPiece *piece = gms_profile_function_entry(profile, function);
    for (guint i = 0; i < shapes->len; i++) {
        const GmsHistogramShape *shape = &g_array_index(shapes, GmsHistogramShape, i);

        if (shape->module != 0)
            continue;
        if (shape->binning.low < piece->end && shape->binning.high > piece->start)
            return;
        from_library |= shape->binning.scale != 0;
        from_glibc |= gms_binning_is_glibc(&shape->binning) && !executable_of(tally)->is_pe;
    }
    if (from_library)
        gms_notices_add(
            notices, "main-not-sampled", GMS_NOTICE_WARNING,
            from_glibc ? _("Compile with -fno-reorder-functions, or link with glibc 2.35 or later.")
                       : _("Have the runtime sample all of the code."),
            _("main lies outside the sampled range, so its own time, the time of what "
              "was inlined into it, and the calls it makes are missing."))
            ->function = function;
}

static void check_ambiguity(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    const guint64 *bin_samples = gms_tally_bin_samples(tally);
    guint32 worst = GMS_NONE;
    double samples = 0;

    for (guint32 b = 0; b < profile->gmon->n_bins; b++) {
        const GmsLocation *locations = &profile->locations[profile->gmon->bins[b].first_location];
        gboolean shared = FALSE;

        for (guint32 i = 1; i < profile->gmon->bins[b].n_locations; i++)
            shared |= locations[i].function != locations[0].function;
        if (!shared)
            continue;
        samples += bin_samples[b];
        if (worst == GMS_NONE || bin_samples[b] > bin_samples[worst])
            worst = b;
    }
    if (!gms_trust_is_notable(tally, samples))
        return;

    const GmsLocation *first = &profile->locations[profile->gmon->bins[worst].first_location],
                      *other = first;
    while (other->function == first->function)
        other++;
    gms_notices_add(notices, "ambiguous", GMS_NOTICE_WARNING,
                    _("Compile with -falign-functions=16, or sample with narrower bins."),
                    _("%s of the time is in bins that span two functions, such as %s and %s. It is "
                      "shared by their number of instructions, which is a guess."),
                    share_text(tally, samples).text,
                    gms_profile_function_short_name(profile, first->function),
                    gms_profile_function_short_name(profile, other->function))
        ->function = first->function;
}

void gms_gmon_add_notices(const GmsTally *tally, GPtrArray *notices)
{
    gboolean forked = gms_gmon_check_forks(tally, notices);

    check_overwriting(tally, notices);
    gms_library_time_add_notice(tally, notices);
    if (has_calls(tally)) {
        check_instrumentation(tally, notices);
        gms_gmon_check_threads(tally, notices);
        check_guesses(tally, notices);
        check_call_wrapping(tally, notices);
    } else {
        gms_notices_add(notices, "no-arcs", GMS_NOTICE_WARNING,
                        _("Use -pg when compiling as well as when linking. A debug probe "
                          "records no calls, and inlined calls are never recorded."),
                        _("No calls were recorded, so there is no call graph and totals are "
                          "not known."));
    }
    /* A longer run does not help a child that is not sampled. */
    if (!forked)
        check_sample_count(tally, notices);
    check_wrapping(tally, notices);
    gms_trust_check_overhead(tally, notices);
    check_main(tally, notices);
    check_ambiguity(tally, notices);
}
