#include "model/threads/groups.h"

#include <glib/gi18n.h>

#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/samples/sample-source.h"
#include "program/named.h"

/* How many of a series' samples are asked where their thread started. */
#define STACKS_LOOKED_AT 8

/* How a stack's outermost frames suit as a thread's start, the best last. */
typedef enum { START_NONE, START_IN_LIBRARY, START_IN_OWN_CODE } StartKind;

typedef struct {
    StartKind kind;
    guint32 function;
} Start;

static gboolean only_starts_threads(const GmsProfile *profile, guint32 function)
{
    static const char *const symbols[] = {
        "_start",       "__libc_start_main",      "clone", "clone3", "__clone", "__clone3",
        "start_thread", "__libc_start_call_main", NULL};
    const GmsPiece *entry = gms_profile_function_entry(profile, function);

    return !entry || gms_profile_function_kind(profile, function) != GMS_FUNCTION_CODE ||
           g_strv_contains(symbols, entry->symbol) ||
           g_str_has_prefix(entry->symbol, "__libc_start_main");
}

static Start find_start(const GmsProfile *profile, GmsOwnCode *own, guint32 stack)
{
    Start start = {START_NONE, GMS_NONE};

    for (; stack != GMS_NONE; stack = profile->samples->stacks[stack].caller) {
        guint32 function = profile->samples->stacks[stack].function;
        StartKind kind = only_starts_threads(profile, function)     ? START_NONE
                         : gms_own_code_has_function(own, function) ? START_IN_OWN_CODE
                                                                    : START_IN_LIBRARY;

        if (kind >= MAX(start.kind, START_IN_LIBRARY))
            start = (Start){kind, function};
    }
    return start;
}

static gboolean is_whole_stack(const GmsProfile *profile, guint32 stack)
{
    const GmsSampledStack *stacks = profile->samples->stacks;

    while (stacks[stack].caller != GMS_NONE)
        stack = stacks[stack].caller;

    const GmsModule *module = gms_profile_module_of(profile, stacks[stack].function, NULL);
    return gms_profile_function_kind(profile, stacks[stack].function) != GMS_FUNCTION_NO_SYMBOL ||
           !gms_program_is_named(module->program);
}

/* By thread. */
static Start *find_starts(const GmsProfile *profile)
{
    const GmsSampleData *data = profile->samples;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, NULL);
    Start *starts = g_new0(Start, profile->n_threads + 1);

    GMS_FOR_SERIES (series, data, 0) {
        /* The first and last samples may lie in constructors and exit handlers. */
        for (guint look = 0; look < STACKS_LOOKED_AT && series->length > 0; look++) {
            guint32 at = series->length / 2 + (guint64)series->length * look / STACKS_LOOKED_AT / 2;
            guint32 stack = data->stack_of_recorded[series->stacks[at]];

            if (starts[series->thread].kind == START_IN_OWN_CODE || !is_whole_stack(profile, stack))
                continue;

            Start start = find_start(profile, own, stack);
            if (start.kind > starts[series->thread].kind)
                starts[series->thread] = start;
        }
    }
    return starts;
}

static char *name_start(const GmsProfile *profile, guint32 thread, Start start)
{
    const guint8 *roles = profile->samples->team_roles;

    if (roles && roles[thread] == GMS_TEAM_WORKER)
        return g_strdup(_("OpenMP worker"));
    return g_strdup(start.kind != START_NONE
                        ? gms_profile_function_short_name(profile, start.function)
                        : _("(unknown start)"));
}

/* "worker-" for "worker-12", and a name of digits alone as it is. */
static char *strip_number(const char *name)
{
    gsize length = strlen(name);

    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;
    return length > 0 && name[length] ? g_strdup_printf("%.*s*", (int)length, name)
                                      : g_strdup(name);
}

static char *name_member(const GmsProfile *profile, guint32 rank, const char *name, gint64 id)
{
    GmsShortText number = gms_format_plain((double)id, 0);

    if (profile->n_ranks == 1)
        return g_strdup_printf("%s %s", name, number.text);
    return g_strdup_printf("%u: %s %s", profile->ranks[rank].number, name, number.text);
}

static char *name_group(const GmsProfile *profile, GmsMerge merge, guint32 t, const Start *starts)
{
    const GmsThread *thread = &profile->threads[t];
    const GmsProcess *process = &profile->processes[thread->process];

    if (starts)
        return name_start(profile, t, starts[t]);
    switch (merge) {
    case GMS_MERGE_BY_NAME:
        return strip_number(thread->name);
    case GMS_MERGE_BY_PROCESS:
        return name_member(profile, process->rank, process->name, process->pid);
    case GMS_MERGE_BY_RANK:
        return g_strdup_printf(_("Rank %u"), profile->ranks[process->rank].number);
    default:
        return name_member(profile, process->rank, thread->name, thread->tid);
    }
}

static void assign_groups(GmsThreadGroups *groups, const GmsProfile *profile)
{
    GmsMerge merge = groups->merge;
    g_autofree Start *starts =
        merge == GMS_MERGE_BY_START && profile->n_threads > 0 ? find_starts(profile) : NULL;
    g_auto(GmsKeyTable) keys = {0};

    for (guint32 t = 0; t < profile->n_threads; t++) {
        g_autofree char *text = name_group(profile, merge, t, starts);
        const char *name = g_string_chunk_insert_const(groups->names, text);
        /* The system gives ids out again, so a name alone does not tell these apart. */
        guint32 member = merge == GMS_MERGE_NOTHING      ? t
                         : merge == GMS_MERGE_BY_PROCESS ? profile->threads[t].process
                                                         : 0;
        guint32 group = groups->group_of[t] = gms_key_table_add(&keys, (guintptr)name, member, 0);

        groups->groups[group].name = name;
        groups->groups[group].n_threads++;
    }
    groups->n_groups = keys.count;
}

GmsThreadGroups *gms_thread_groups_new(const GmsProfile *profile, GmsMerge merge)
{
    GmsThreadGroups *groups = g_atomic_rc_box_new0(GmsThreadGroups);
    g_autofree guint32 *next = g_new0(guint32, profile->n_threads + 1);

    groups->merge = merge;
    groups->groups = g_new0(GmsThreadGroup, profile->n_threads + 1);
    groups->group_of = gms_ids_new(profile->n_threads);
    groups->members = gms_ids_new(profile->n_threads);
    groups->names = g_string_chunk_new(1024);
    assign_groups(groups, gms_profile_get_whole(profile));

    for (guint32 g = 0; g < groups->n_groups; g++) {
        groups->groups[g].threads = groups->members + next[g];
        next[g + 1] = next[g] + groups->groups[g].n_threads;
    }
    for (guint32 t = 0; t < profile->n_threads; t++)
        groups->members[next[groups->group_of[t]]++] = t;
    return groups;
}

GmsThreadGroups *gms_thread_groups_ref(GmsThreadGroups *groups)
{
    return g_atomic_rc_box_acquire(groups);
}

static void clear_groups(gpointer data)
{
    GmsThreadGroups *groups = data;

    g_free(groups->groups);
    g_free(groups->group_of);
    g_free(groups->members);
    g_string_chunk_free(groups->names);
}

void gms_thread_groups_unref(GmsThreadGroups *groups)
{
    g_atomic_rc_box_release_full(groups, clear_groups);
}

gboolean gms_thread_is_chosen(const GmsProfile *profile, const GmsQuery *query, guint32 thread)
{
    return query->ranks->has[gms_thread_rank(profile, thread)] &&
           (!query->threads || query->threads->has[thread]);
}

/* Returns whether any thread has that name or id. */
static gboolean add_threads(const char *item, const GmsProfile *profile, GmsThreadSet *threads)
{
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(item);
    gint64 tid = 0;
    gboolean is_id = g_ascii_string_to_signed(item, 10, 0, G_MAXINT64, &tid, NULL), found = FALSE;

    for (guint32 t = 0; t < profile->n_threads; t++) {
        if ((is_id && profile->threads[t].tid == tid) ||
            g_pattern_spec_match_string(pattern, profile->threads[t].name)) {
            gms_rank_set_put(threads, t, TRUE);
            found = TRUE;
        }
    }
    return found;
}

GmsThreadSet *gms_thread_set_parse(const GmsProfile *profile, const char *text, char **unknown)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) items = g_strsplit(valid, ",", -1);
    g_autoptr(GmsRankSet) threads = gms_rank_set_new(profile->n_threads, FALSE);

    for (char **item = items; *item; item++) {
        if (!add_threads(g_strstrip(*item), profile, threads)) {
            *unknown = g_strdup(*item);
            return NULL;
        }
    }
    return g_steal_pointer(&threads);
}
