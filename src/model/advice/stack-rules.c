/* The rules that need stacks: time lost to waiting, to the kernel and to the allocator. */
#include "model/advice/finding.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/job/job.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/stack-list.h"

/* Of the CPU time; and for waiting, of the busiest threads' wall time. */
#define ALLOCATOR_SHARE 0.1
#define KERNEL_SHARE 0.15
#define WAITING_SHARE 0.2
/* Below this, a run's start-up could be all that there is to find. */
#define LEAST_SECONDS 0.1
/* A page fault takes about a microsecond. At this rate they explain much of the kernel's time. */
#define MANY_FAULTS_PER_KERNEL_SECOND 100000

/* The own line that most of some cost is spent for. */
typedef struct {
    guint32 function; /* GMS_NONE if there is none */
    GmsPlace place;
    const char *callee; /* the function that it calls to spend it, or NULL */
    double cost;
} Culprit;

/* The innermost frame of a location that is in own code, or NULL. */
static const GmsFrame *find_own_frame(const GmsTally *tally, GmsOwnCode *own, guint32 location)
{
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    guint32 function = tally->profile->locations[location].function;

    if (gms_profile_function_kind(tally->profile, function) != GMS_FUNCTION_CODE)
        return NULL;
    for (guint32 i = frames->first[location]; i < frames->first[location + 1]; i++)
        if (gms_own_code_has_place(own, function, frames->frames[i].place))
            return &frames->frames[i];
    return NULL;
}

/* Blames the stacks that pass through a function of group 0, or all if group_of is NULL. */
static Culprit find_culprit(const GmsTally *tally, const char *const *rules,
                            const guint32 *group_of)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, rules);
    g_autoptr(GArray) list = gms_stack_list_new(tally);
    const GmsListedStack *stacks = (const GmsListedStack *)(void *)list->data;
    g_autofree guint32 *owner = gms_ids_new(list->len); /* the innermost own stack on the way */
    g_autofree guint32 *entry = gms_ids_new(list->len); /* the function that the owner called */
    g_autofree guint8 *counts = g_new0(guint8, list->len + 1);
    g_autofree double *costs = g_new0(double, profile->n_locations + 1);
    Culprit culprit = {.function = GMS_NONE};

    for (guint32 s = 0; s < list->len; s++) {
        guint32 caller = stacks[s].caller;
        guint32 function = profile->locations[stacks[s].location].function;

        counts[s] = !group_of || group_of[function] == 0 || (caller != GMS_NONE && counts[caller]);
        if (find_own_frame(tally, own, stacks[s].location)) {
            owner[s] = s;
        } else if (caller != GMS_NONE) {
            owner[s] = owner[caller];
            entry[s] = owner[s] == caller ? function : entry[caller];
        }
        if (!counts[s] || owner[s] == GMS_NONE || stacks[s].self_cost == 0)
            continue;

        guint32 location = stacks[owner[s]].location;
        costs[location] += stacks[s].self_cost;
        if (costs[location] > culprit.cost)
            culprit = (Culprit){
                profile->locations[location].function, find_own_frame(tally, own, location)->place,
                entry[s] != GMS_NONE ? gms_profile_function_short_name(profile, entry[s]) : NULL,
                costs[location]};
    }
    return culprit;
}

/* Ends the finding's evidence with the culprit, and points the finding at it. */
static void name_culprit(GmsFinding *finding, const GmsProfile *profile, Culprit culprit)
{
    if (culprit.function == GMS_NONE)
        return;

    g_autofree char *where = gms_finding_describe_place(profile, culprit.function, culprit.place);
    GmsShortText cost = gms_format_seconds(culprit.cost);

    if (culprit.callee)
        /* Translators: a time, a function with its line, and another function. */
        gms_finding_add_evidence(finding, _("The largest part, %s, is where %s calls %s."),
                                 cost.text, where, culprit.callee);
    else
        /* Translators: a time, and a function with its line. */
        gms_finding_add_evidence(finding, _("The largest part, %s, is in %s."), cost.text, where);
    finding->function = culprit.function;
    finding->place = culprit.place;
}

static gboolean is_allocator(const GmsProfile *profile, guint32 function, const GRegex *symbols)
{
    const GmsPiece *entry = gms_profile_function_entry(profile, function);

    return entry && g_regex_match(symbols, entry->symbol, 0, NULL);
}

static void advise_on_allocator(GPtrArray *findings, const GmsTally *whole,
                                const char *const *rules)
{
    /* The C library's names with their inner aliases, and C++'s operators new and delete. */
    g_autoptr(GRegex) symbols =
        g_regex_new("^(_*(GI_+)?(libc_)?(malloc|calloc|realloc|c?free|memalign|posix_memalign|"
                    "aligned_alloc)(@|$)|_Z(nw|na|dl|da)[mjP])",
                    G_REGEX_RAW, 0, NULL);
    g_autofree guint32 *group_of = gms_ids_new(whole->profile->n_functions);

    for (guint32 i = 0; i < whole->n_active; i++)
        if (is_allocator(whole->profile, whole->active[i], symbols))
            group_of[whole->active[i]] = 0;

    g_autofree double *cost = gms_tally_total_groups(whole, group_of, 1);
    if (!gms_advice_surely_reaches(whole, *cost, ALLOCATOR_SHARE))
        return;

    GmsFinding *finding = gms_findings_add(
        findings, "allocator",
        _("Allocate once outside the loop and reuse the memory, or reserve room before a container "
          "grows. If the allocations must stay, try a faster allocator."),
        _("Allocating and freeing memory takes %s of the time"),
        gms_format_percent(gms_tally_share(whole, *cost)).text);
    finding->evidence = g_strdup_printf(_("%s was spent in malloc, free and their like."),
                                        gms_format_seconds(*cost).text);
    name_culprit(finding, whole->profile, find_culprit(whole, rules, group_of));
    gms_advice_set_saving(finding, whole, *cost);
}

/* The processes' own accounts, which know the kernel's time even where it could not be sampled. */
typedef struct {
    double user_seconds, system_seconds, faults;
} Usage;

static Usage add_up_usage(const GmsTally *tally)
{
    const GmsQuery *query = &tally->query;
    Usage usage = {0};

    if (gms_query_is_partial(query))
        return usage;
    for (guint32 p = 0; p < tally->profile->n_processes; p++) {
        const GmsProcess *process = &tally->profile->processes[p];

        if (!query->ranks->has[process->rank] || isnan(process->system_seconds))
            continue;
        usage.user_seconds += process->user_seconds * tally->scale;
        usage.system_seconds += process->system_seconds * tally->scale;
        usage.faults += fmax(process->minor_faults + process->major_faults, 0) * tally->scale;
    }
    return usage;
}

/* Marks as group 0 the functions of the kernel that have part in their names. */
static guint32 *group_kernel(const GmsTally *tally, const char *part)
{
    guint32 *group_of = gms_ids_new(tally->profile->n_functions);

    for (guint32 i = 0; i < tally->n_active; i++) {
        const GmsModule *module = gms_profile_module_of(tally->profile, tally->active[i], NULL);

        if (g_str_has_prefix(gms_program_get_info(module->program)->name, "[kernel") &&
            strstr(gms_profile_function_name(tally->profile, tally->active[i]), part))
            group_of[tally->active[i]] = 0;
    }
    return group_of;
}

static void advise_on_kernel(GPtrArray *findings, const GmsTally *whole, const char *const *rules)
{
    g_autofree guint32 *group_of = group_kernel(whole, "");
    g_autofree guint32 *in_fault = group_kernel(whole, "page_fault");
    g_autofree double *faulting = gms_tally_total_groups(whole, in_fault, 1);
    g_autofree double *sampled = gms_tally_total_groups(whole, group_of, 1);
    Usage usage = add_up_usage(whole);
    double seconds = fmin(fmax(*sampled, usage.system_seconds), whole->cost);
    gboolean counted = usage.faults >= MANY_FAULTS_PER_KERNEL_SECOND * seconds;
    gboolean faults = counted || *faulting >= seconds / 2;

    /* Ranks that wait for another call the kernel as they spin. */
    if (seconds < LEAST_SECONDS || seconds < KERNEL_SHARE * whole->cost ||
        (whole->profile->job->has_mpi && !faults))
        return;

    GmsFinding *finding = gms_findings_add(
        findings, faults ? "page-faults" : "kernel-time",
        faults ? _("Memory costs a page fault when it is first touched. Keep large arrays instead "
                   "of freeing and allocating them again, or use huge pages. A hot line that only "
                   "stores is paying for this.")
               : _("Make fewer system calls: read and write in larger pieces, and do not poll."),
        _("The kernel takes %s of the time"),
        gms_format_percent(gms_tally_share(whole, seconds)).text);
    finding->evidence = g_strdup_printf(_("It ran for %s on the program’s behalf."),
                                        gms_format_seconds(seconds).text);
    if (counted)
        gms_finding_add_evidence(finding, _("Page faults: %s."),
                                 gms_format_count(round(usage.faults)).text);
    else if (faults)
        gms_finding_add_evidence(finding, _("Page faults took %s of that."),
                                 gms_format_seconds(*faulting).text);
    name_culprit(finding, whole->profile, find_culprit(whole, rules, group_of));
    gms_advice_set_saving(finding, whole, seconds);
}

/* Of each rank's chosen threads, the one with the most CPU time. Helpers wait by design. */
static GmsThreadSet *choose_busiest_threads(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    g_autofree guint32 *busiest = gms_ids_new(profile->n_ranks);
    GmsThreadSet *threads = gms_rank_set_new(profile->n_threads, FALSE);

    for (guint32 t = 0; t < profile->n_threads; t++) {
        guint32 *best = &busiest[profile->processes[profile->threads[t].process].rank];

        if ((!tally->query.threads || tally->query.threads->has[t]) &&
            (*best == GMS_NONE ||
             tally->thread_tallies[t].cost > tally->thread_tallies[*best].cost))
            *best = t;
    }
    for (guint32 rank = 0; rank < profile->n_ranks; rank++)
        if (tally->query.ranks->has[rank] && busiest[rank] != GMS_NONE)
            gms_rank_set_put(threads, busiest[rank], TRUE);
    return threads;
}

static void advise_on_waiting(GPtrArray *findings, const GmsTally *whole, const char *const *rules)
{
    GmsQuery query = whole->query;

    query.metric = gms_profile_find_metric(whole->profile, "wait");
    /* The rules about ranks speak of the waits of an MPI job. */
    if (query.metric == GMS_NONE || whole->profile->job->has_mpi)
        return;

    g_autoptr(GmsRankSet) threads = query.threads = choose_busiest_threads(whole);
    g_autoptr(GmsTally) waits = gms_tally_new(whole->profile, &query);
    double wall = waits->cost;
    for (guint32 t = 0; t < threads->size; t++)
        wall += threads->has[t] ? whole->thread_tallies[t].cost * whole->scale : 0;
    if (waits->cost < LEAST_SECONDS || waits->cost < WAITING_SHARE * wall)
        return;

    GmsFinding *finding = gms_findings_add(
        findings, "waiting",
        _("Look at the metric “wait” for all the places. Overlap the wait with work, hold locks "
          "for less time, or read and write in larger pieces."),
        _("The busiest thread waits for %s of its time"),
        gms_format_percent(waits->cost / wall).text);
    finding->evidence =
        g_strdup_printf(_("It slept or was blocked for %s of %s, which CPU time does not show."),
                        gms_format_seconds(waits->cost).text, gms_format_seconds(wall).text);
    name_culprit(finding, whole->profile, find_culprit(waits, rules, NULL));
    gms_finding_set_saving(finding, GMS_OF_ELAPSED_TIME, GMS_UNIT_SECONDS, waits->cost, wall);
}

void gms_advise_on_stacks(GPtrArray *findings, const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;

    if (!gms_profile_has(profile, GMS_HAS_STACKS) || tally->unit != GMS_UNIT_SECONDS ||
        tally->query.metric != gms_profile_find_metric(profile, "cpu"))
        return;

    /* Library code has no frames of its own where its time is charged to own code. */
    const char *const *rules = gms_my_code_get_rules(profile);
    g_autoptr(GmsTally) unfolded =
        gms_profile_is_my_code(profile)
            ? gms_tally_new(gms_profile_get_whole(profile), &tally->query)
            : NULL;
    const GmsTally *whole = unfolded ? unfolded : tally;

    advise_on_allocator(findings, whole, rules);
    advise_on_kernel(findings, whole, rules);
    advise_on_waiting(findings, whole, rules);
}
