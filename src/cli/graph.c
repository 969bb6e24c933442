#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/meter.h"
#include "cli/sides.h"
#include "cli/values.h"
#include "graph/draw/export.h"
#include "model/ranks/spread.h"
#include "model/trust.h"

/* In the orders of GmsClusterBy and GmsFocusDirection. */
#define CLUSTERS "none, library, file, scope"
#define DIRECTIONS "both, callers, callees"

/* The options that need checking or a profile, as they were typed. */
typedef struct {
    char *format, *nodes, *focus, *direction, *depth, *cycle, *min_time, *min_calls, *cluster;
    char *baseline;
    GStrv hide, hide_subtrees, show;
    gboolean dark;
} Given;

static void clear_given(Given *given)
{
    char *texts[] = {given->format,  given->nodes,   given->focus,    given->direction,
                     given->depth,   given->cycle,   given->min_time, given->min_calls,
                     given->cluster, given->baseline};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(given->hide);
    g_strfreev(given->hide_subtrees);
    g_strfreev(given->show);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, clear_given)

/* GLib would take the file after a bare --cluster for its value. */
static void complete_bare_cluster(GStrv words)
{
    for (; *words && !g_str_equal(*words, "--"); words++) {
        guint choice = 0;
        if (g_str_equal(*words, "--cluster") &&
            !(words[1] && gms_value_choice("", words[1], CLUSTERS, &choice, NULL))) {
            g_free(*words);
            *words = g_strdup("--cluster=file");
        }
    }
}

static gboolean parse(GmsInvocation *invocation, Given *given, GmsGraphFilter *filter,
                      GError **error)
{
    const GOptionEntry entries[] = {
        GMS_TEXT("format", &given->format, N_("Write this format, whatever the name of the output"),
                 "svg|pdf|png|dot"),
        GMS_TEXT("nodes", &given->nodes, N_("Draw at most N boxes"), N_("N")),
        GMS_TEXT("focus", &given->focus, N_("Draw only this function, its callers and its callees"),
                 N_("NAME")),
        GMS_TEXT("direction", &given->direction, N_("Which way to go from the focus"),
                 "both|callers|callees"),
        GMS_TEXT("depth", &given->depth, N_("Go at most N calls from the focus"), N_("N")),
        GMS_TEXT("cycle", &given->cycle, N_("Draw only the cycle that holds this function"),
                 N_("NAME")),
        GMS_TEXT("match", &filter->pattern, N_("Draw only the functions that match"),
                 N_("PATTERN")),
        GMS_TEXT("min-time", &given->min_time,
                 N_("Draw only functions with this share of total time"), N_("PERCENT")),
        GMS_TEXT("min-calls", &given->min_calls, N_("Draw only functions with N calls or more"),
                 N_("N")),
        GMS_TEXTS("show", &given->show, N_("Draw this function in any case"), N_("NAME")),
        GMS_TEXTS("hide", &given->hide, N_("Hide the functions that match"), N_("PATTERN")),
        GMS_TEXTS("hide-subtree", &given->hide_subtrees,
                  N_("Hide this function, and all that only it leads to"), N_("NAME")),
        GMS_FLAG("hide-libraries", &filter->hide_libraries,
                 N_("Hide shared libraries and code from system headers")),
        GMS_TEXT("cluster", &given->cluster, N_("Group the boxes; by file if no value follows"),
                 "library|file|scope"),
        GMS_FLAG("collapse-clusters", &filter->collapse_clusters,
                 N_("Draw each cluster as one box")),
        GMS_FLAG("collapse-cycles", &filter->collapse_cycles, N_("Draw each cycle as one box")),
        GMS_FLAG("merge-templates", &filter->merge_templates,
                 N_("Draw the instances of a template as one box")),
        GMS_FLAG("hot-path", &filter->hot_path, N_("Highlight the hot path")),
        GMS_FLAG("sized-boxes", &filter->sized_boxes,
                 N_("Make boxes wide by total time and high by self time")),
        GMS_FLAG("color-by-total", &filter->color_by_total,
                 N_("Color boxes by total time, not self time")),
        GMS_FLAG("left-to-right", &filter->left_to_right, N_("Put callers to the left, not above")),
        GMS_FLAG("spread", &filter->spread, N_("Show how self time is spread over the ranks")),
        GMS_TEXT("baseline", &given->baseline,
                 N_("Color by the change since this folder or archive"), N_("RUN")),
        GMS_FLAG("dark", &given->dark, N_("Use colors for a dark background")),
        G_OPTION_ENTRY_NULL,
    };

    complete_bare_cluster(invocation->words);
    return gms_invocation_parse(invocation, entries, GMS_TAKES_TARGET | GMS_TAKES_MEAN, error);
}

static gboolean read_values(const Given *given, GmsGraphFilter *filter, GError **error)
{
    guint direction = GMS_FOCUS_BOTH, min_calls = 0;
    guint cluster = filter->collapse_clusters ? GMS_CLUSTER_FILE : GMS_CLUSTER_NONE;

    if (!given->focus && (given->direction || given->depth))
        return gms_fail(error, GMS_ERROR_USAGE, given->depth ? "--depth" : "--direction",
                        _("this option needs --focus"));
    if (!gms_value_count("--nodes", given->nodes, 1, GMS_GRAPH_MAX_NODES, &filter->nodes, error) ||
        !gms_value_choice("--direction", given->direction, DIRECTIONS, &direction, error) ||
        !gms_value_count("--depth", given->depth, 0, G_MAXINT, &filter->depth, error) ||
        !gms_value_percent("--min-time", given->min_time, &filter->min_share, error) ||
        !gms_value_count("--min-calls", given->min_calls, 0, G_MAXUINT, &min_calls, error) ||
        !gms_value_choice("--cluster", given->cluster, CLUSTERS, &cluster, error))
        return FALSE;
    filter->direction = direction;
    filter->min_calls = min_calls;
    filter->cluster_by = cluster;
    for (char **pattern = given->hide; pattern && *pattern; pattern++)
        g_ptr_array_add(filter->hide_patterns, g_strdup(*pattern));
    return TRUE;
}

static gboolean find_functions(const Given *given, const GmsTally *tally, GmsGraphFilter *filter,
                               GError **error)
{
    if (!gms_value_function("--focus", given->focus, tally, &filter->focus, error) ||
        !gms_value_function("--cycle", given->cycle, tally, &filter->cycle_of, error) ||
        !gms_value_functions("--show", given->show, tally, filter->pinned, error) ||
        !gms_value_functions("--hide-subtree", given->hide_subtrees, tally, filter->hidden_subtrees,
                             error))
        return FALSE;
    return !given->cycle || tally->functions[filter->cycle_of].cycle != GMS_NONE ||
           /* Translators: %s is a function, and a cycle is a ring of calls. */
           gms_fail(error, GMS_ERROR_INVALID, "--cycle", _("%s is in no cycle"), given->cycle);
}

gboolean gms_run_graph(GmsInvocation *invocation, GError **error)
{
    g_auto(Given) given = {0};
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    GmsGraphFormat format = GMS_GRAPH_SVG;

    if (!parse(invocation, &given, filter, error) ||
        !gms_value_picture_format(given.format, invocation->output_path, TRUE, &format, error) ||
        !read_values(&given, filter, error))
        return FALSE;

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    if (!tally || !find_functions(&given, tally, filter, error))
        return FALSE;

    g_autoptr(GmsDiff) diff =
        given.baseline ? gms_sides_compare_with(invocation, given.baseline, tally, error) : NULL;
    if (given.baseline && !diff)
        return FALSE;

    g_autoptr(GmsSpread) spread = filter->spread && tally->query.ranks->count > 1
                                      ? gms_spread_new(tally->profile, &tally->query)
                                      : NULL;
    g_autoptr(GPtrArray) notices = diff ? gms_sides_check(diff) : gms_trust_check(tally);
    gms_meter_hide();
    if (!gms_graph_export(diff ? diff->after : tally, diff, spread, filter, given.dark, format,
                          invocation->output_path, NULL, error))
        return FALSE;
    gms_invocation_tell(invocation, notices);
    return TRUE;
}
