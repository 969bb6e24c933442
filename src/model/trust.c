#include "model/trust.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/text.h"
#include "load/inputs/folder.h"
#include "model/profile-private.h"

/* docs/accuracy.md gives the reasons for these. */
#define FEW_SAMPLES 200
#define VERY_FEW_SAMPLES 50
#define NOTABLE_SHARE 0.1
#define NOTABLE_SAMPLES 5
#define NEARLY_FULL_BIN 49152

static const GmsProgramInfo *executable_of(const GmsTally *tally)
{
    return gms_program_get_info(tally->profile->modules[0].program);
}

static gboolean is_notable(const GmsTally *tally, double samples)
{
    return samples >= NOTABLE_SAMPLES && samples >= NOTABLE_SHARE * tally->samples;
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
    guint samples = MIN(tally->samples, FEW_SAMPLES);

    if (tally->profile->priv->shapes->len == 0)
        gms_notices_add(
            notices, "no-time", GMS_NOTICE_WARNING,
            _("Call counts are still exact. For time, the target needs a sampling timer."),
            _("The profile has no histogram, so it holds no time."));
    else if (samples == 0)
        gms_notices_add(notices, "no-time", GMS_NOTICE_WARNING,
                        _("Call counts are still exact. For time, run a larger problem, or link "
                          "statically to see into libraries."),
                        _("No time was sampled: the run was too short, or spent its time in shared "
                          "libraries or waiting."));
    else if (samples < FEW_SAMPLES)
        gms_notices_add(
            notices, "few-samples",
            samples < VERY_FEW_SAMPLES ? GMS_NOTICE_WARNING : GMS_NOTICE_INFO,
            _("Run for longer, or open several runs together."),
            ngettext("With only %u sample, a share can be off by %s of the whole time.",
                     "With only %u samples, a share can be off by %s of the whole time.", samples),
            samples, gms_format_percent(1 / sqrt(samples)).text);
}

static void check_symbols(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProgramInfo *info = executable_of(tally);

    if (!info->has_symbols)
        gms_notices_add(notices, "no-symbols", GMS_NOTICE_WARNING,
                        _("Give the unstripped executable or its debug file, or use --debug-dir."),
                        _("%s is stripped, so most of its code has no name."), info->name);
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
    if (is_notable(tally, samples))
        gms_notices_add(
            notices, "missing-pg", GMS_NOTICE_WARNING, _("Compile that code with -pg too."),
            _("%s of the time is in code built without -pg, such as %s. Its calls are "
              "unknown, and its time is missing from its callers’ totals."),
            share_text(tally, samples).text, gms_profile_function_short_name(profile, hottest))
            ->function = hottest;
}

static void check_threads(const GmsTally *tally, GPtrArray *notices)
{
    if (executable_of(tally)->uses_threads)
        gms_notices_add(notices, "threads", GMS_NOTICE_INFO,
                        _("For exact counts, run with one thread (OMP_NUM_THREADS=1)."),
                        _("The program uses threads or OpenMP. Calls made at the same moment are "
                          "lost, so call counts are lower bounds."));
}

static void check_overwriting(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    const char *name = profile->runs[0].input->name;
    g_autofree char *folder = g_path_get_dirname(name);
    g_autofree char *run_folder = gms_folder_of_run(name);

    if (executable_of(tally)->uses_mpi && profile->n_ranks == 1 &&
        g_str_equal(gms_path_tail(name), "gmon.out") && g_str_equal(folder, run_folder))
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

    for (guint32 r = 0; r < profile->n_runs; r++) {
        const GmsRun *run = &profile->runs[r];
        if (gms_rank_set_counts_run(tally->ranks, r) &&
            run->fullest.samples >= (fullest ? fullest->fullest.samples + 1 : NEARLY_FULL_BIN))
            fullest = run;
    }
    if (!fullest)
        return;

    guint32 function = profile->spots[profile->bins[fullest->fullest.bin].first_spot].function;
    gms_notices_add(
        notices, "bin-wrap", GMS_NOTICE_WARNING, _("Profile shorter runs, and open them together."),
        _("In %s, a counter in %s has reached %s of at most %s. Counters wrap or "
          "stop there, so the hottest code may have lost time."),
        fullest->file, gms_profile_function_short_name(profile, function),
        gms_format_count(fullest->fullest.samples).text, gms_format_count(G_MAXUINT16).text)
        ->function = function;
}

static void check_overhead(const GmsTally *tally, GPtrArray *notices)
{
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 f = tally->active[i];
        double samples = tally->functions[f].self_samples;

        if (!is_notable(tally, samples))
            break;
        if (gms_profile_function_kind(tally->profile, f) == GMS_FUNCTION_OVERHEAD)
            gms_notices_add(notices, "overhead", GMS_NOTICE_WARNING,
                            _("Build with optimisation so that small functions are inlined, or "
                              "compile them without -pg."),
                            _("%s of the time is the profiler’s own counting of calls, so small "
                              "functions that are called often look dearer than they are."),
                            share_text(tally, samples).text)
                ->function = f;
    }
}

static void check_main(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    const GArray *shapes = profile->priv->shapes;
    guint32 function = gms_profile_main_function(profile);
    gboolean from_library = FALSE;

    if (function == GMS_NONE)
        return;
    const GmsPiece *piece = gms_profile_function_entry(profile, function);
    for (guint i = 0; i < shapes->len; i++) {
        const GmsHistogramShape *shape = &g_array_index(shapes, GmsHistogramShape, i);

        if (shape->module != 0)
            continue;
        if (shape->binning.low < piece->end && shape->binning.high > piece->start)
            return;
        /* A probe's range is only where it found samples. */
        from_library |= shape->binning.scale != 0;
    }
    if (from_library)
        gms_notices_add(notices, "main-not-sampled", GMS_NOTICE_WARNING,
                        _("Compile with -fno-reorder-functions, or link with glibc 2.35 or later."),
                        _("main lies outside the sampled range, so its own time, the time of what "
                          "was inlined into it, and the calls it makes are missing."))
            ->function = function;
}

static void check_ambiguity(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    guint32 worst = GMS_NONE;
    double samples = 0;

    for (guint32 b = 0; b < profile->n_bins; b++) {
        const GmsSpot *spots = &profile->spots[profile->bins[b].first_spot];
        gboolean shared = FALSE;

        for (guint32 i = 1; i < profile->bins[b].n_spots; i++)
            shared |= spots[i].function != spots[0].function;
        if (!shared)
            continue;
        samples += tally->bin_samples[b];
        if (worst == GMS_NONE || tally->bin_samples[b] > tally->bin_samples[worst])
            worst = b;
    }
    if (!is_notable(tally, samples))
        return;

    const GmsSpot *first = &profile->spots[profile->bins[worst].first_spot], *other = first;
    while (other->function == first->function)
        other++;
    gms_notices_add(notices, "ambiguous", GMS_NOTICE_WARNING,
                    _("Compile with -falign-functions=16, or sample with narrower bins."),
                    _("%s of the time is in bins that span two functions, such as %s and %s. It is "
                      "shared by size, which is a guess."),
                    share_text(tally, samples).text,
                    gms_profile_function_short_name(profile, first->function),
                    gms_profile_function_short_name(profile, other->function))
        ->function = first->function;
}

static int compare_levels(gconstpointer a, gconstpointer b)
{
    return (int)(*(GmsNotice *const *)b)->level - (int)(*(GmsNotice *const *)a)->level;
}

GPtrArray *gms_trust_check(const GmsTally *tally)
{
    GPtrArray *notices = gms_notices_new();

    gms_notices_extend(notices, tally->profile->notices);
    check_symbols(tally, notices);
    if (tally->profile->n_runs > 0) {
        check_overwriting(tally, notices);
        if (has_calls(tally)) {
            check_instrumentation(tally, notices);
            check_threads(tally, notices);
        } else {
            gms_notices_add(notices, "no-arcs", GMS_NOTICE_WARNING,
                            _("Use -pg when compiling as well as when linking. A debug probe "
                              "records no calls, and inlined calls are never recorded."),
                            _("No calls were recorded, so there is no call graph and totals equal "
                              "self times."));
        }
        check_sample_count(tally, notices);
        check_wrapping(tally, notices);
        check_overhead(tally, notices);
        check_main(tally, notices);
        check_ambiguity(tally, notices);
    }
    g_ptr_array_sort(notices, compare_levels);
    return notices;
}
