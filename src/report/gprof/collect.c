#include <math.h>

#include "program/uses.h"
#include "report/gprof/graph.h"
#include "report/gprof/symspec.h"

typedef struct {
    const GmsTally *tally;
    const GmsGprofSettings *settings;
    GArray *nodes, *arcs;
    guint32 *owner;    /* by function: the one that it is charged to */
    guint32 *entry_of; /* by function: its node, or GMS_NONE */
    GHashTable *lines; /* of LineKey */
} Collector;

typedef struct {
    guint32 function, node;
    GmsPlace place;
} LineKey;

static guint hash_line(gconstpointer data)
{
    const LineKey *key = data;

    return (key->function * 31 + key->place.line) * 31 + GPOINTER_TO_UINT(key->place.file);
}

static gboolean equal_lines(gconstpointer a, gconstpointer b)
{
    const LineKey *x = a, *y = b;

    return x->function == y->function && gms_place_equal(x->place, y->place);
}

static GmsGprofNode *node_at(const Collector *collector, guint32 node)
{
    return &g_array_index(collector->nodes, GmsGprofNode, node);
}

static void charge_static_functions(const GmsModule *module, guint32 *owner)
{
    guint32 count = 0, global = GMS_NONE;
    const GmsPiece *pieces = gms_program_get_pieces(module->program, &count);

    for (guint32 i = 0; i < count; i++) {
        const GmsPiece *piece = &pieces[i];

        if (gms_program_function_kind(module->program, piece->function) != GMS_FUNCTION_CODE ||
            piece != gms_program_function_entry(module->program, piece->function))
            continue;
        if (!(piece->flags & GMS_PIECE_LOCAL))
            global = module->first_function + piece->function;
        else if (global != GMS_NONE)
            owner[module->first_function + piece->function] = global;
    }
}

static guint32 add_node(Collector *collector, guint32 function)
{
    guint32 local = 0;
    const GmsModule *module = gms_profile_module_of(collector->tally->profile, function, &local);
    const GmsPiece *piece = gms_program_function_entry(module->program, local);
    GmsGprofNode node = {
        .function = function,
        .whole = collector->nodes->len,
        .symbol = piece ? piece->symbol : "",
        .address = piece ? piece->start : 0,
        .is_static = piece && piece->flags & GMS_PIECE_LOCAL,
    };

    g_array_append_val(collector->nodes, node);
    return node.whole;
}

static gboolean names_place(const GmsSymspec *spec)
{
    return spec && (spec->file || spec->line);
}

static gboolean has_place(const GPtrArray *specs)
{
    for (guint i = 0; i < specs->len; i++) {
        const GmsSymspec *spec = specs->pdata[i];
        if (names_place(spec) || names_place(spec->from) || names_place(spec->to))
            return TRUE;
    }
    return FALSE;
}

static gboolean needs_all_places(const GmsGprofSettings *settings)
{
    for (GmsGprofChoice choice = 0; choice < GMS_GPROF_N_CHOICES; choice++)
        if (has_place(settings->specs[choice].only) || has_place(settings->specs[choice].except))
            return TRUE;
    return settings->by_line || settings->source || settings->counts || settings->places_in_names ||
           has_place(settings->cuts);
}

/* Without options only the index needs places, and only those of static functions. */
static void find_places(Collector *collector)
{
    const GmsProfile *profile = collector->tally->profile;
    gboolean all = needs_all_places(collector->settings);
    g_autofree guint32 *functions = g_new(guint32, collector->nodes->len);
    guint32 count = 0;

    for (guint32 i = 0; i < collector->nodes->len; i++)
        if (all || (collector->settings->graph && node_at(collector, i)->is_static))
            functions[count++] = node_at(collector, i)->function;
    gms_profile_prepare_places(profile, functions, count, NULL);
    for (guint32 i = 0; i < count; i++)
        node_at(collector, collector->entry_of[functions[i]])->place =
            gms_profile_function_place(profile, functions[i]);
}

static void add_functions(Collector *collector)
{
    const GmsTally *tally = collector->tally;
    const GmsGprofSettings *settings = collector->settings;

    for (guint32 function = 0; function < tally->profile->n_functions; function++) {
        guint32 *entry = &collector->entry_of[collector->owner[function]];

        if (!tally->functions[function].active &&
            !((settings->unused || settings->source || settings->static_calls) &&
              gms_profile_function_kind(tally->profile, function) == GMS_FUNCTION_CODE))
            continue;
        if (*entry == GMS_NONE)
            *entry = add_node(collector, collector->owner[function]);
        node_at(collector, *entry)->is_entry = TRUE;
        if (!settings->by_line)
            node_at(collector, *entry)->self += tally->functions[function].self_cost;
    }
    find_places(collector);
}

static guint32 entry_node(const Collector *collector, guint32 function)
{
    return collector->entry_of[collector->owner[function]];
}

static guint32 line_node(Collector *collector, guint32 function, GmsPlace place, guint64 address)
{
    guint32 entry = entry_node(collector, function);
    LineKey key = {.function = collector->owner[function], .place = place};
    LineKey start = {.function = key.function, .place = node_at(collector, entry)->place};

    if (equal_lines(&key, &start))
        return entry;

    const LineKey *known = g_hash_table_lookup(collector->lines, &key);
    if (known)
        return known->node;
    key.node = add_node(collector, key.function);
    node_at(collector, key.node)->place = place;
    node_at(collector, key.node)->address = address;
    g_hash_table_add(collector->lines, g_memdup2(&key, sizeof key));
    return key.node;
}

static void add_sampled_lines(Collector *collector)
{
    const GmsTally *tally = collector->tally;
    const GmsProfile *profile = tally->profile;
    const GmsFrames *frames = gms_profile_get_location_frames(profile, NULL);

    for (guint32 l = 0; l < profile->n_locations; l++) {
        const GmsLocation *location = &profile->locations[l];

        if (tally->locations[l].cost == 0)
            continue;
        guint32 node = line_node(collector, location->function,
                                 frames->frames[frames->first[l]].place, location->address);
        node_at(collector, node)->self += tally->locations[l].cost;
    }
}

static void add_calls(Collector *collector)
{
    const GmsTally *tally = collector->tally;
    const GmsProfile *profile = tally->profile;
    const GmsGprofSettings *settings = collector->settings;
    const GmsFrames *frames = settings->by_line && (settings->graph || settings->cuts->len > 0)
                                  ? gms_profile_get_site_frames(profile, NULL)
                                  : NULL;

    for (guint32 i = 0; i < profile->n_sites; i++) {
        const GmsCallSite *site = &profile->sites[i];

        if (tally->site_calls[i] == 0 || site->kind == GMS_CALL_INTERNAL ||
            site->kind == GMS_CALL_BLOCK)
            continue;

        /* In a mean, a call that one rank in a hundred makes must not vanish. */
        GmsGprofArc arc = {
            .callee = entry_node(collector, site->callee),
            .calls = tally->scale == 1
                         ? tally->site_calls[i]
                         : (guint64)MAX(1, round(tally->site_calls[i] * tally->scale)),
        };
        if (site->kind == GMS_CALL_OUTSIDE) {
            node_at(collector, arc.callee)->calls += arc.calls;
            continue;
        }
        arc.caller = frames ? line_node(collector, site->caller,
                                        frames->frames[frames->first[i]].place, site->from)
                            : entry_node(collector, site->caller);
        g_array_append_val(collector->arcs, arc);
    }
}

/* Adds an arc without calls for every call in the code to another of the module's functions. */
static void add_static_calls(Collector *collector, const GmsModule *module)
{
    GmsProgram *program = module->program;
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(GmsUse));
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint first = collector->arcs->len;

    for (guint32 caller = 0; caller < gms_program_count_functions(program); caller++) {
        if (gms_program_function_kind(program, caller) != GMS_FUNCTION_CODE)
            continue;
        gms_program_list_uses(program, caller, uses);
        for (guint i = 0; i < uses->len; i++) {
            const GmsUse *use = &g_array_index(uses, GmsUse, i);

            if (use->kind != GMS_USE_CALL || !use->piece ||
                gms_program_function_kind(program, use->piece->function) != GMS_FUNCTION_CODE)
                continue;
            GmsGprofArc arc = {
                .caller = entry_node(collector, module->first_function + caller),
                .callee = entry_node(collector, module->first_function + use->piece->function),
            };
            g_array_append_val(collector->arcs, arc);
            g_array_append_vals(addresses, &(guint64){use->end - 1}, 1);
        }
    }
    if (!collector->settings->by_line || addresses->len == 0)
        return;

    const guint64 *at = &g_array_index(addresses, guint64, 0);
    g_autoptr(GmsFrames) frames = gms_program_locate(program, at, addresses->len, NULL);
    for (guint i = 0; i < addresses->len; i++) {
        GmsGprofArc *arc = &g_array_index(collector->arcs, GmsGprofArc, first + i);

        arc->caller = line_node(collector, node_at(collector, arc->caller)->function,
                                frames->frames[frames->first[i]].place, at[i]);
    }
}

void gms_gprof_graph_collect(GmsGprofGraph *graph)
{
    const GmsProfile *profile = graph->tally->profile;
    g_autofree guint32 *owner = g_new(guint32, profile->n_functions);
    g_autofree guint32 *entry_of = g_new(guint32, profile->n_functions);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(hash_line, equal_lines, g_free, NULL);
    Collector collector = {
        .tally = graph->tally,
        .settings = graph->settings,
        .nodes = g_array_sized_new(FALSE, FALSE, sizeof(GmsGprofNode), graph->tally->n_active),
        .arcs = g_array_sized_new(FALSE, FALSE, sizeof(GmsGprofArc), profile->n_sites),
        .owner = owner,
        .entry_of = entry_of,
        .lines = lines,
    };

    for (guint32 function = 0; function < profile->n_functions; function++) {
        owner[function] = function;
        entry_of[function] = GMS_NONE;
    }
    for (guint32 i = 0; graph->settings->no_static && i < profile->n_modules; i++)
        charge_static_functions(&profile->modules[i], owner);
    add_functions(&collector);
    if (graph->settings->by_line)
        add_sampled_lines(&collector);
    add_calls(&collector);
    for (guint32 i = 0; graph->settings->static_calls && i < profile->n_modules; i++)
        add_static_calls(&collector, &profile->modules[i]);

    graph->n_plain = graph->n_nodes = collector.nodes->len;
    graph->n_arcs = collector.arcs->len;
    graph->nodes = (GmsGprofNode *)g_array_free(collector.nodes, FALSE);
    graph->arcs = (GmsGprofArc *)g_array_free(collector.arcs, FALSE);
}
