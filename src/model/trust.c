#include "model/trust.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/limits.h"
#include "base/text.h"
#include "model/own/my-code.h"
#include "model/profile-source.h"
#include "model/threads/teams.h"
#include "program/debug-faults.h"

/* docs/accuracy.md gives the reasons for these. */
#define FEW_SAMPLES 200
#define VERY_FEW_SAMPLES 50
#define NOTABLE_SHARE 0.1
#define NOTABLE_SAMPLES 5

gboolean gms_trust_is_notable(const GmsTally *tally, double samples)
{
    return samples >= NOTABLE_SAMPLES && samples >= NOTABLE_SHARE * tally->samples;
}

char *gms_trust_offer_recording(const GmsProfile *profile)
{
    const GmsProgramInfo *info = gms_program_get_info(profile->modules[0].program);
    g_autofree char *path = g_strconcat("./", info->name, NULL);
    gboolean is_plain = path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "./_-+")] == '\0';
    g_autofree char *word = is_plain ? g_strdup(path) : g_shell_quote(path);
    g_autofree char *command =
        g_strconcat(info->uses_mpi ? "mpirun " : "", "gmonscope-cli record -- ",
                    info->is_library ? "COMMAND" : word, NULL);

    /* Translators: what follows the colon is a command. */
    return g_strdup_printf(_("To measure it, record a run: %s"), command);
}

void gms_trust_check_sample_count(const GmsTally *tally, GPtrArray *notices)
{
    guint samples = MIN(tally->samples, FEW_SAMPLES);

    if (samples > 0 && samples < FEW_SAMPLES)
        gms_notices_add(
            notices, "few-samples",
            samples < VERY_FEW_SAMPLES ? GMS_NOTICE_WARNING : GMS_NOTICE_INFO,
            _("Run for longer, or on a larger input."),
            ngettext("With only %u sample, a share can be off by %s of the whole time.",
                     "With only %u samples, a share can be off by %s of the whole time.", samples),
            samples, gms_format_percent(1 / sqrt(samples)).text);
}

static void check_symbols(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProgramInfo *info = gms_program_get_info(tally->profile->modules[0].program);

    if (!info->has_symbols)
        gms_notices_add(notices, "no-symbols", GMS_NOTICE_WARNING,
                        _("Give the unstripped executable or its debug file, or use --debug-dir."),
                        _("%s is stripped, so most of its code has no name."), info->name);
}

static void check_debug_information(GmsProgram *program, GPtrArray *notices)
{
    GmsDebugFaults faults = gms_program_get_debug_faults(program);
    const char *name = gms_program_get_info(program)->name;

    if (faults & GMS_DEBUG_DAMAGED)
        gms_notices_add(notices, "damaged-debug", GMS_NOTICE_WARNING,
                        _("Copy it again, or link it again from the same objects."),
                        _("The debug information of %s is damaged, so some of its code has no "
                          "lines. The times of functions are still right."),
                        name);
    if (faults & GMS_DEBUG_PAST_LIMIT) {
        g_autofree char *most = g_format_size_full(GMS_MAX_PROGRAM_BYTES, G_FORMAT_SIZE_IEC_UNITS);
        gms_notices_add(notices, "debug-past-limit", GMS_NOTICE_WARNING,
                        _("Compile with -g1 or -gsplit-dwarf, or link without -gz."),
                        _("A debug section of %s would unpack to more than the limit of %s, or of "
                          "%d times its size, so lines are missing."),
                        name, most, GMS_MAX_COMPRESSION_RATIO);
    }
    if (faults & GMS_DEBUG_NO_SUPPLEMENT)
        gms_notices_add(notices, "no-dwz-file", GMS_NOTICE_INFO,
                        _("Give that file too, or use --debug-dir or --debuginfod."),
                        _("The dwz file that %s shares with other programs was not found, so "
                          "inlined functions may have no name."),
                        name);
}

/* Only those that took time, since the check reads their lists of units. */
static void check_modules(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    g_autofree gboolean *is_active = g_new0(gboolean, profile->n_modules);

    for (guint32 i = 0; i < tally->n_active; i++)
        is_active[gms_profile_module_of(profile, tally->active[i], NULL) - profile->modules] = TRUE;
    for (guint32 m = 0; m < profile->n_modules; m++)
        if (is_active[m])
            check_debug_information(profile->modules[m].program, notices);
}

void gms_trust_check_overhead(const GmsTally *tally, GPtrArray *notices)
{
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 f = tally->active[i];
        double samples = tally->functions[f].self_samples;

        if (!gms_trust_is_notable(tally, samples))
            break;
        if (gms_profile_function_kind(tally->profile, f) == GMS_FUNCTION_OVERHEAD)
            gms_notices_add(notices, "overhead", GMS_NOTICE_WARNING,
                            _("Build with optimisation so that small functions are inlined, or "
                              "compile them without -pg."),
                            _("%s of the time is the profiler’s own counting of calls, so small "
                              "functions that are called often look dearer than they are."),
                            gms_format_percent(samples / tally->samples).text)
                ->function = f;
    }
}

/* The window shows only the first. What makes every number wrong comes before what hides time, and
 * that before what only blurs it. Notices that are not listed follow those of their level. */
static int rank_of(const GmsNotice *notice)
{
    static const char *const order[] = {
        "mismatch",     "no-time",        "no-symbols",     "module-rebuilt",
        "forked",       "sum-with-parts", "several-jobs",   "cut-short",
        "damaged-file", "skipped-file",   "module-missing", "library-time",
    };
    guint place = 0;

    while (place < G_N_ELEMENTS(order) && !g_str_equal(order[place], notice->id))
        place++;
    /* My Code changes what every number means, so it leads the notes. */
    return g_str_equal(notice->id, "my-code") ? -1 : (int)place;
}

static int compare_notices(gconstpointer a, gconstpointer b)
{
    const GmsNotice *x = *(GmsNotice *const *)a, *y = *(GmsNotice *const *)b;

    return x->level != y->level ? (int)y->level - (int)x->level : rank_of(x) - rank_of(y);
}

static GPtrArray *check_whole(const GmsTally *tally)
{
    GPtrArray *notices = gms_notices_new();

    gms_notices_extend(notices, tally->profile->notices);
    check_symbols(tally, notices);
    check_modules(tally, notices);
    if (tally->profile->n_ranks > 0)
        tally->profile->source->add_notices(tally, notices);
    gms_teams_add_notice(tally, notices);
    g_ptr_array_sort(notices, compare_notices);
    return notices;
}

GPtrArray *gms_trust_check(const GmsTally *tally)
{
    if (!gms_profile_is_my_code(tally->profile))
        return check_whole(tally);

    g_autoptr(GmsTally) whole = gms_tally_new(gms_profile_get_whole(tally->profile), &tally->query);
    g_autoptr(GPtrArray) others = check_whole(whole);
    GPtrArray *notices = gms_notices_new();

    gms_my_code_add_notice(tally, notices);
    gms_notices_extend(notices, others);
    g_ptr_array_sort(notices, compare_notices);
    return notices;
}
