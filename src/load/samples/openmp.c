#include "load/samples/openmp.h"

#include "base/sort.h"
#include "program/named.h"

typedef enum {
    CODE_PROGRAM,
    CODE_RUNTIME,
    CODE_SYSTEM, /* the C library and the kernel, which start threads and put them to sleep */
    CODE_MARK,
} Code;

/* Where a stack stands in a team. Its members are recorded stacks, or GMS_NONE. */
typedef struct {
    guint32 entry;          /* its outermost frame in the runtime */
    guint32 body;           /* the first frame that the runtime ran for the program */
    guint8 has_program : 1; /* up to entry; if not, the runtime started the thread */
    guint8 is_cut_short : 1;
    guint8 in_runtime : 1;
} Standing;

/* A sample of a thread that starts regions. */
typedef struct {
    gint64 time;
    guint32 starter; /* the stack that called the runtime; GMS_NONE outside regions */
    guint32 process;
    guint64 region; /* see identify_body(); 0 where any region will do */
} Anchor;

typedef struct {
    GmsProfile *profile;
    GArray *stacks;
    Standing *standings;  /* of the stacks as they were recorded */
    guint64 *region_from; /* by location: the region that a call from there starts, or 0 */
    GmsKeyTable hung;     /* pairs of a caller and a worker's stack; each is a new stack */
    guint32 n_recorded;
    GArray *flags; /* of guint8 */
} Joiner;

static Code classify_module(const GmsModule *module)
{
    const char *name = gms_program_get_info(module->program)->name;

    if (g_regex_match_simple("^lib(gomp|omp|iomp5)[.-]", name, 0, 0))
        return CODE_RUNTIME;
    if (g_regex_match_simple("^(lib(c|pthread)[.-]|ld-|\\[)|\\.ko\\b", name, 0, 0))
        return CODE_SYSTEM;
    return CODE_PROGRAM;
}

/* A static executable has the runtime and the C library in it. */
static Code classify_symbol(const char *symbol)
{
    static const char *const runtime[] = {"GOMP_", "gomp_", "__kmp"};
    static const char *const system[] = {"clone",    "clone3",       "__clone",
                                         "__clone3", "start_thread", NULL};

    for (gsize i = 0; i < G_N_ELEMENTS(runtime); i++)
        if (g_str_has_prefix(symbol, runtime[i]))
            return CODE_RUNTIME;
    return g_strv_contains(system, symbol) ? CODE_SYSTEM : CODE_PROGRAM;
}

/* By location. NULL if none is in the runtime. */
static guint8 *classify_locations(const GmsProfile *profile)
{
    g_autofree guint8 *of_modules = g_new0(guint8, profile->n_modules);
    g_autofree guint8 *codes = g_new0(guint8, profile->n_locations + 1);
    gboolean any = FALSE;

    for (guint32 m = 1; m < profile->n_modules; m++)
        of_modules[m] = classify_module(&profile->modules[m]);
    for (guint32 l = 0; l < profile->n_locations; l++) {
        guint32 function = profile->locations[l].function;
        const GmsModule *module = gms_profile_module_of(profile, function, NULL);
        const GmsPiece *entry = gms_profile_function_entry(profile, function);
        GmsFunctionKind kind = gms_profile_function_kind(profile, function);

        codes[l] = of_modules[module - profile->modules];
        if (codes[l] == CODE_PROGRAM && kind == GMS_FUNCTION_NO_SYMBOL &&
            gms_program_is_named(module->program))
            codes[l] = CODE_MARK;
        else if (codes[l] == CODE_PROGRAM && entry && kind == GMS_FUNCTION_CODE)
            codes[l] = classify_symbol(entry->symbol);
        any |= codes[l] == CODE_RUNTIME;
    }
    return any ? g_steal_pointer(&codes) : NULL;
}

static GmsTraceStack *stack_at(const Joiner *joiner, guint32 stack)
{
    return &g_array_index(joiner->stacks, GmsTraceStack, stack);
}

static Standing stand_on(Standing standing, guint32 stack, Code code)
{
    if (code == CODE_RUNTIME) {
        standing.entry = MIN(standing.entry, stack);
        standing.in_runtime = TRUE;
    } else if (code != CODE_SYSTEM && standing.entry != GMS_NONE) {
        standing.body = MIN(standing.body, stack);
        standing.in_runtime = FALSE;
    } else if (code != CODE_SYSTEM) {
        standing.has_program = code == CODE_PROGRAM;
        standing.is_cut_short |= code == CODE_MARK;
    }
    return standing;
}

/* The stack that started the region, or GMS_NONE. */
static guint32 find_starter(const Joiner *joiner, const Standing *standing)
{
    return standing->entry != GMS_NONE && standing->has_program
               ? stack_at(joiner, standing->entry)->caller
               : GMS_NONE;
}

static gboolean is_of_worker(const Standing *standing)
{
    return standing->entry != GMS_NONE && !standing->has_program && !standing->is_cut_short;
}

/* A function's regions are pieces of it. Never 0. */
static guint64 identify_body(const Joiner *joiner, guint32 body)
{
    const GmsLocation *location = &joiner->profile->locations[stack_at(joiner, body)->location];
    const GmsModule *module = gms_profile_module_of(joiner->profile, location->function, NULL);
    const GmsPiece *piece = gms_program_piece_at(module->program, location->address);

    return (location->function + G_GUINT64_CONSTANT(1)) << 32 | (guint32)(piece ? piece->start : 0);
}

static void find_standings(Joiner *joiner, const guint8 *codes)
{
    for (guint32 r = 0; r < joiner->n_recorded; r++) {
        GmsTraceStack *stack = stack_at(joiner, r);
        Standing *standing = &joiner->standings[r];
        guint32 starter;

        *standing = stack->caller != GMS_NONE ? joiner->standings[stack->caller]
                                              : (Standing){.entry = GMS_NONE, .body = GMS_NONE};
        *standing = stand_on(*standing, r, codes[stack->location]);
        starter = find_starter(joiner, standing);
        g_array_index(joiner->flags, guint8, r) =
            (standing->in_runtime ? GMS_STACK_IN_OPENMP : 0) |
            (starter != GMS_NONE || standing->body != GMS_NONE ? GMS_STACK_IN_REGION : 0);
        /* Folded stacks, which have no threads, stay as they were written. */
        if (standing->body == r && starter != GMS_NONE && joiner->profile->n_threads > 0) {
            stack->caller = starter;
            joiner->region_from[stack_at(joiner, starter)->location] = identify_body(joiner, r);
        }
    }
}

static guint8 *find_roles(const Joiner *joiner)
{
    g_autofree guint8 *roles = g_new0(guint8, joiner->profile->n_threads + 1);
    gboolean any = FALSE;

    GMS_FOR_SERIES (series, joiner->profile->samples, 0) {
        for (guint32 i = 0; i < series->length && roles[series->thread] == GMS_TEAM_NONE; i++) {
            const Standing *standing = &joiner->standings[series->stacks[i]];

            if (is_of_worker(standing))
                roles[series->thread] = GMS_TEAM_WORKER;
            else if (find_starter(joiner, standing) != GMS_NONE)
                roles[series->thread] = GMS_TEAM_PRIMARY;
        }
        any |= roles[series->thread] == GMS_TEAM_WORKER;
    }
    return any ? g_steal_pointer(&roles) : NULL;
}

static int compare_anchors(gconstpointer first, gconstpointer second)
{
    const Anchor *a = first, *b = second;

    if (a->process != b->process)
        return GMS_COMPARE(a->process, b->process);
    return a->region != b->region ? GMS_COMPARE(a->region, b->region)
                                  : GMS_COMPARE(a->time, b->time);
}

static void add_anchors(const Joiner *joiner, const GmsSeries *series, GArray *anchors)
{
    guint32 process = joiner->profile->threads[series->thread].process;

    for (guint32 i = 0; i < series->length; i++) {
        const Standing *standing = &joiner->standings[series->stacks[i]];
        Anchor anchor = {series->times[i], find_starter(joiner, standing), process, 0};

        if (standing->is_cut_short)
            continue;
        g_array_append_val(anchors, anchor);
        if (anchor.starter == GMS_NONE)
            continue;
        anchor.region = standing->body != GMS_NONE
                            ? identify_body(joiner, standing->body)
                            : joiner->region_from[stack_at(joiner, anchor.starter)->location];
        if (anchor.region != 0)
            g_array_append_val(anchors, anchor);
    }
}

/* The starter of the anchor of the same process and region that is nearest in time, or GMS_NONE. */
static guint32 find_nearest(const GArray *anchors, Anchor wanted)
{
    const Anchor *all = (const Anchor *)(void *)anchors->data, *nearest = NULL;
    guint low = 0, high = anchors->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (compare_anchors(&all[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low > 0 ? low - 1 : 0; i <= low && i < anchors->len; i++)
        if (all[i].process == wanted.process && all[i].region == wanted.region &&
            (!nearest || all[i].time - wanted.time <= wanted.time - nearest->time))
            nearest = &all[i];
    return nearest ? nearest->starter : GMS_NONE;
}

/* Copies the frames from top down to stack under caller. path is scratch space. */
static guint32 hang(Joiner *joiner, guint32 caller, guint32 top, guint32 stack, GArray *path)
{
    g_array_set_size(path, 0);
    for (guint32 frame = stack; frame != stack_at(joiner, top)->caller;
         frame = stack_at(joiner, frame)->caller)
        g_array_append_val(path, frame);

    for (guint i = path->len; i-- > 0;) {
        guint32 frame = g_array_index(path, guint32, i);
        guint32 copy = joiner->n_recorded + gms_key_table_add(&joiner->hung, caller, frame, 0);

        if (copy == joiner->stacks->len) {
            GmsTraceStack hung = {caller, stack_at(joiner, frame)->location};
            guint8 flags = g_array_index(joiner->flags, guint8, frame) | GMS_STACK_IN_REGION;

            g_array_append_val(joiner->stacks, hung);
            g_array_append_val(joiner->flags, flags);
        }
        caller = copy;
    }
    return caller;
}

static void hang_series(Joiner *joiner, const GmsSeries *series, const GArray *anchors)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 process = joiner->profile->threads[series->thread].process;

    for (guint32 i = 0; i < series->length; i++) {
        const Standing *standing = &joiner->standings[series->stacks[i]];
        gboolean works = standing->body != GMS_NONE;

        if (!is_of_worker(standing))
            continue;

        guint32 starter =
            find_nearest(anchors, (Anchor){series->times[i], GMS_NONE, process,
                                           works ? identify_body(joiner, standing->body) : 0});
        if (starter != GMS_NONE)
            series->stacks[i] = hang(joiner, starter, works ? standing->body : standing->entry,
                                     series->stacks[i], path);
    }
}

static void hang_rank(Joiner *joiner, guint32 rank)
{
    const GmsSampleData *data = joiner->profile->samples;
    const GmsSeries *all = (const GmsSeries *)(void *)data->series->data;
    guint32 first = gms_samples_first_series(data, rank);
    guint32 end = gms_samples_first_series(data, rank + 1);
    g_autoptr(GArray) anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));

    for (guint32 s = first; s < end; s++)
        if (data->team_roles[all[s].thread] == GMS_TEAM_PRIMARY &&
            all[s].kind != GMS_SERIES_UNSAMPLED)
            add_anchors(joiner, &all[s], anchors);
    g_array_sort(anchors, compare_anchors);
    for (guint32 s = first; s < end; s++)
        if (data->team_roles[all[s].thread] == GMS_TEAM_WORKER)
            hang_series(joiner, &all[s], anchors);
}

void gms_openmp_join_teams(GmsProfile *profile, GArray *stacks)
{
    GmsSampleData *data = profile->samples;
    g_autofree guint8 *codes = classify_locations(profile);

    if (!codes) {
        data->stack_flags = g_new0(guint8, stacks->len + 1);
        return;
    }

    g_autofree Standing *standings = g_new0(Standing, stacks->len + 1);
    g_autofree guint64 *region_from = g_new0(guint64, profile->n_locations + 1);
    Joiner joiner = {profile, stacks, standings, region_from, .n_recorded = stacks->len};
    joiner.flags = g_array_set_size(g_array_new(TRUE, TRUE, 1), stacks->len);
    find_standings(&joiner, codes);
    if (gms_profile_has(profile, GMS_HAS_THREADS | GMS_HAS_TIMES))
        data->team_roles = find_roles(&joiner);
    for (guint32 rank = 0; data->team_roles && rank < profile->n_ranks; rank++)
        hang_rank(&joiner, rank);
    gms_key_table_clear(&joiner.hung);
    data->stack_flags = (guint8 *)g_array_free(joiner.flags, FALSE);
}
