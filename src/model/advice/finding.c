#include "model/advice/finding.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "model/labels.h"

static void free_finding(gpointer data)
{
    GmsFinding *finding = data;

    g_free(finding->title);
    g_free(finding->evidence);
    g_free(finding->next_step);
    g_free(finding->saving);
    g_free(finding->saving_label);
    g_free(finding);
}

GPtrArray *gms_findings_new(void)
{
    return g_ptr_array_new_with_free_func(free_finding);
}

GmsFinding *gms_findings_add(GPtrArray *findings, const char *id, const char *next_step,
                             const char *title_format, ...)
{
    GmsFinding *finding = g_new(GmsFinding, 1);
    va_list arguments;

    va_start(arguments, title_format);
    *finding = (GmsFinding){.id = id,
                            .title = g_strdup_vprintf(title_format, arguments),
                            .next_step = g_strdup(next_step),
                            .function = GMS_NONE,
                            .index = GMS_NONE};
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

void gms_finding_add_evidence(GmsFinding *finding, const char *format, ...)
{
    g_autofree char *start = finding->evidence;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    finding->evidence = g_strjoin(" ", start, sentence, NULL);
}

char *gms_finding_describe_place(const GmsProfile *profile, guint32 function, GmsPlace place)
{
    const char *name = gms_profile_function_label(profile, function);
    g_autofree char *line = gms_place_to_text(place);

    return line ? g_strdup_printf("%s (%s)", name, line) : g_strdup(name);
}

static const char *title_of(const GmsNotice *notice)
{
    static const struct {
        const char *id, *title;
    } titles[] = {
        {"ambiguous", N_("Some time cannot be placed exactly")},
        {"assumed-rate", N_("The sampling rate is assumed")},
        {"bin-wrap", N_("A sample counter may have wrapped")},
        {"count-wrap", N_("A call count may have wrapped")},
        {"counts-unmatched", N_("Line counts do not match the program")},
        {"cut-short", N_("A file is cut short")},
        {"cut-stacks", N_("Some stacks are cut short")},
        {"damaged-file", N_("A file is damaged")},
        {"duplicate-file", N_("A file was given twice")},
        {"earlier-build", N_("Some files are older than the executable")},
        {"few-samples", N_("There are few samples")},
        {"forked", N_("Forked children are not sampled")},
        {"guessed-totals", N_("Many totals are guesses")},
        {"job-file-incomplete", N_("A file is incomplete")},
        {"job-file-skipped", N_("A file was skipped")},
        {"job-ranks-guessed", N_("Rank numbers are a guess")},
        {"library-time", N_("Time in libraries is missing")},
        {"lost-samples", N_("Samples were lost")},
        {"main-not-sampled", N_("main was not sampled")},
        {"mismatch", N_("The executable does not match")},
        {"missing-pg", N_("Hot code was built without -pg")},
        {"module-missing", N_("A library or executable is missing")},
        {"module-rebuilt", N_("A library or executable has changed")},
        {"my-code", N_("Library time is charged to your code")},
        {"no-arcs", N_("No calls were recorded")},
        {"no-stacks", N_("No stacks were recorded")},
        {"no-symbols", N_("The executable has no symbols")},
        {"no-time", N_("No time was sampled")},
        {"one-rank", N_("Only one rank’s file is left")},
        {"overhead", N_("Profiling overhead is high")},
        {"ranks-guessed", N_("Rank numbers are a guess")},
        {"repeats", N_("One of several runs is shown")},
        {"several-folders", N_("The files come from several folders")},
        {"several-jobs", N_("The files come from several jobs")},
        {"skipped-file", N_("A file was skipped")},
        {"stacks-mismatch", N_("The executable does not match")},
        {"sum-with-parts", N_("A sum was given with its parts")},
        {"threads", N_("Threads distort the profile")},
    };

    for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(titles[i].id, notice->id))
            return _(titles[i].title);
    return notice->level == GMS_NOTICE_WARNING ? _("Warning about the data")
                                               : _("Note about the data");
}

void gms_findings_add_notice(GPtrArray *findings, const GmsNotice *notice)
{
    GmsFinding *finding =
        gms_findings_add(findings, notice->id, notice->cure, "%s", title_of(notice));

    finding->kind = notice->level == GMS_NOTICE_WARNING ? GMS_FINDING_WARNING : GMS_FINDING_NOTE;
    finding->evidence = g_strdup(notice->cause);
    finding->function = notice->function;
}

void gms_finding_set_saving(GmsFinding *finding, GmsSavingBasis basis, GmsUnit unit, double cost,
                            double whole)
{
    static const struct {
        const char *label, *sentence;
    } texts[] = {
        /* Translators: in these, the first %s is a time, and any second a percentage. */
        [GMS_OF_SAMPLED_TIME] = {N_("Saves at most %s"),
                                 N_("It could save at most %s, which is %s of the sampled time.")},
        [GMS_OF_SUMMED_RANKS] =
            {N_("Saves at most %s over all ranks"),
             N_("It could save at most %s over all ranks, which is %s of the sampled time.")},
        [GMS_OF_SLOWEST_RANK] =
            {N_("Saves the slowest rank at most %s"),
             N_("Perfect balance could save at most %s, which is %s of the slowest rank’s time.")},
        [GMS_OF_ELAPSED_TIME] = {N_("Saves at most %s of elapsed time"),
                                 N_("It could save at most %s, which is %s of the elapsed time.")},
    };
    GmsShortText time = gms_format_cost(unit, cost);

    finding->saving_cost = cost;
    finding->saving_share = MIN(cost / whole, 1);
    finding->saving_label = g_strdup_printf(_(texts[basis].label), time.text);
    finding->saving = g_strdup_printf(_(texts[basis].sentence), time.text,
                                      gms_format_percent(finding->saving_share).text);
}
