#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "graph/layout/layers.h"
#include "model/flow.h"

/* dot gets numbered boxes and nothing else, so no name from a file can upset it. */

#define POINTS_PER_INCH 72.0
#define MANY_SLOTS 400
#define VERY_MANY_SLOTS 2500

static void write_slots(GString *text, const GmsLayers *layers, guint32 cluster)
{
    for (guint i = 0; i < layers->slots->len; i++) {
        const GmsSlot *slot = &g_array_index(layers->slots, GmsSlot, i);
        if (slot->cluster == cluster)
            g_string_append_printf(text, "%u [width=%s height=%s]\n", i,
                                   gms_format_plain(slot->width / POINTS_PER_INCH, 3).text,
                                   gms_format_plain(slot->height / POINTS_PER_INCH, 3).text);
    }
}

static void write_chain(GString *text, const GmsLayers *layers, guint32 index)
{
    const GmsChain *chain = &layers->chains[index];

    for (guint32 step = chain->trunk == index ? 0 : chain->n_lanes; step <= chain->n_lanes; step++)
        g_string_append_printf(text, "%u->%u [weight=%ld]\n", gms_chain_slot(chain, step),
                               gms_chain_slot(chain, step + 1),
                               gms_layers_weigh_step(layers, index, step));
}

/* A node with nothing above it would rise to the top, so it hangs from a node of the layer above.
 */
static void write_hangers(GString *text, const GmsLayers *layers)
{
    const GmsGraph *graph = layers->layout->graph;
    const GmsCard *cards = layers->layout->cards;
    g_autofree gboolean *held = g_new0(gboolean, graph->n_nodes);
    guint32 above = 0;

    for (guint32 i = 0; i < graph->n_edges; i++)
        held[layers->chains[i].lower] = TRUE;
    for (guint32 node = 0; node < graph->n_nodes; node++) {
        if (held[node] || cards[node].layer == 0)
            continue;
        do
            above = (above + 1) % graph->n_nodes;
        while (cards[above].layer + 1 != cards[node].layer);
        g_string_append_printf(text, "%u->%u\n", above, node);
    }
}

static GString *write_input(const GmsLayers *layers)
{
    const GmsGraph *graph = layers->layout->graph;
    GString *text = g_string_new("digraph {\n"
                                 "graph [splines=none nodesep=0.09 ranksep=0.1]\n"
                                 "node [shape=box fixedsize=true label=\"\"]\n");

    if (layers->slots->len > VERY_MANY_SLOTS)
        g_string_append(text, "graph [mclimit=0.2 nslimit=0.2 remincross=false searchsize=10]\n");
    else if (layers->slots->len > MANY_SLOTS)
        g_string_append(text, "graph [mclimit=0.5 nslimit=2 remincross=false]\n");
    if (graph->n_clusters > 0)
        g_string_append(text, "graph [newrank=true]\n");
    write_slots(text, layers, GMS_NONE);
    for (guint32 i = 0; i < graph->n_clusters; i++) {
        if (graph->clusters[i].collapsed)
            continue;
        g_string_append_printf(text, "subgraph cluster%u {\nmargin=%d\n", i,
                               GMS_FENCE_MARGIN +
                                   (graph->filter->left_to_right ? GMS_FENCE_TITLE / 2 : 0));
        write_slots(text, layers, i);
        g_string_append(text, "}\n");
    }
    for (guint32 i = 0; i < graph->n_edges; i++)
        write_chain(text, layers, i);
    write_hangers(text, layers);
    return g_string_append(text, "}\n");
}

/* A file rather than a pipe, which would raise SIGPIPE if dot ended early. */
static int make_input_file(const GString *text, GError **error)
{
    int file = memfd_create("graph", MFD_CLOEXEC);

    if (file >= 0 && pwrite(file, text->str, text->len, 0) == (gssize)text->len)
        return file;
    gms_fail_errno(error, "dot", errno);
    if (file >= 0)
        close(file);
    return -1;
}

static GSubprocess *start_dot(const GString *input, GError **error)
{
    /* Not closing descriptors lets GLib use posix_spawn(); forking a large profile is slow. */
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE |
                                  G_SUBPROCESS_FLAGS_INHERIT_FDS);
    g_autofree char *program = g_find_program_in_path("dot");

    if (!program) {
        gms_fail(error, GMS_ERROR_IO, "dot", "%s",
                 _("The program was not found. Install Graphviz to draw call graphs."));
        return NULL;
    }
    int file = make_input_file(input, error);
    if (file < 0)
        return NULL;
    g_subprocess_launcher_take_stdin_fd(launcher, file);
    return g_subprocess_launcher_spawn(launcher, error, program, "-Tplain", NULL);
}

static void keep_result(GObject *source, GAsyncResult *result, gpointer kept)
{
    *(GAsyncResult **)kept = g_object_ref(result);
}

static gboolean give_up(gpointer cancellable)
{
    g_cancellable_cancel(cancellable);
    return G_SOURCE_REMOVE;
}

static void pass_on_cancel(GCancellable *cancellable, gpointer inner)
{
    g_cancellable_cancel(inner);
}

static GAsyncResult *wait_for_output(GSubprocess *dot, double time_limit, GCancellable *cancellable)
{
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(GSource) timer = g_timeout_source_new(1000 * time_limit);
    g_autoptr(GCancellable) stop = g_cancellable_new();
    gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(pass_on_cancel), stop, NULL)
                    : 0;
    GAsyncResult *result = NULL;

    g_main_context_push_thread_default(context);
    g_source_set_callback(timer, give_up, stop, NULL);
    g_source_attach(timer, context);
    g_subprocess_communicate_async(dot, NULL, stop, keep_result, &result);
    while (!result)
        g_main_context_iteration(context, TRUE);
    g_source_destroy(timer);
    g_cancellable_disconnect(cancellable, handler);

    /* After a cancellation, the reads and the wait hold on to the context until they have ended. */
    g_subprocess_force_exit(dot);
    g_subprocess_wait(dot, NULL, NULL);
    while (g_main_context_iteration(context, FALSE))
        continue;
    g_main_context_pop_thread_default(context);
    return result;
}

static char *text_of(GBytes *bytes)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);

    return g_strndup(size > 0 ? data : "", size);
}

/* Reads the lines "node NUMBER X Y ...". */
static gboolean read_output(GmsLayers *layers, char *output)
{
    guint count = 0;
    char *rest;

    for (char *at = strtok_r(output, "\n", &rest); at; at = strtok_r(NULL, "\n", &rest)) {
        if (!g_str_has_prefix(at, "node "))
            continue;
        guint64 index = g_ascii_strtoull(at + strlen("node "), &at, 10);
        double x = g_ascii_strtod(at, NULL) * POINTS_PER_INCH;
        if (index >= layers->slots->len || !(fabs(x) < 1e7))
            return FALSE;
        g_array_index(layers->slots, GmsSlot, index).centre.x = x;
        count++;
    }
    return count == layers->slots->len;
}

gboolean gms_layers_place(GmsLayers *layers, double time_limit, GCancellable *cancellable,
                          GError **error)
{
    g_autoptr(GString) input = write_input(layers);
    g_autoptr(GSubprocess) dot = start_dot(input, error);
    if (!dot)
        return FALSE;

    g_autoptr(GAsyncResult) result = wait_for_output(dot, time_limit, cancellable);
    g_autoptr(GBytes) output = NULL, complaints = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_subprocess_communicate_finish(dot, result, &output, &complaints, &failure)) {
        if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED))
            return gms_fail(error, GMS_ERROR_IO, "dot", "%s", failure->message);
        if (!g_cancellable_set_error_if_cancelled(cancellable, error))
            g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                                _("Laying out the graph took too long. Show fewer functions."));
        return FALSE;
    }

    g_autofree char *text = text_of(output);
    if (read_output(layers, text))
        return TRUE;
    g_autofree char *reason = text_of(complaints);
    reason[MIN(strcspn(reason, "\n"), 200)] = '\0';
    /* Translators: %s is Graphviz's own message. */
    return gms_fail(error, GMS_ERROR_IO, "dot", _("Graphviz could not lay out the graph. %s"),
                    reason);
}
