#include <glib/gi18n.h>

#include "model/gmon/gmon-source.h"
#include "report/gprof/parts.h"

#define SEPARATOR "-----------------------------------------------"
#define INDEX_COLUMNS 3
#define TRADITIONAL_NAME_WIDTH 19
#define INDEX_NUMBER_WIDTH 5

static double total_of(const GmsGprofNode *node)
{
    return node->weighted_self + node->weighted_children;
}

static gboolean has_entry(const GmsGprofGraph *graph, const GmsGprofNode *node)
{
    return node->is_entry && (node->calls > 0 || node->inner_calls > 0 || total_of(node) > 0 ||
                              graph->settings->unused);
}

/* By time. Ties go to cycles, then to names without an underscore in front, then by calls. */
GmsKeyed *gms_gprof_number_nodes(GmsGprofGraph *graph)
{
    const guint64 most_calls = G_MAXUINT64 >> 2;
    GmsKeyed *order = gms_gprof_list_nodes(graph);

    for (guint32 i = graph->n_plain; i < graph->n_nodes; i++)
        order[i].id = i;
    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[order[i].id];
        order[i].key = (guint64)(node->symbol[0] == '_' ? 2 : 1) << 62 |
                       (most_calls - MIN(node->calls, most_calls));
    }
    gms_sort_keyed(order, graph->n_nodes);
    for (guint32 i = 0; i < graph->n_nodes; i++)
        order[i].key = gms_gprof_key_of_time(total_of(&graph->nodes[order[i].id]));
    gms_sort_keyed(order, graph->n_nodes);
    for (guint32 i = 0; i < graph->n_nodes; i++)
        graph->nodes[order[i].id].index = i + 1;
    return order;
}

static guint print_number(GmsPrinter *printer, const GmsGprofNode *node)
{
    guint length = gms_printer_text(printer, node->printed ? "[" : "(");

    length += gms_printer_whole(printer, 0, node->index);
    return length + gms_printer_text(printer, node->printed ? "]" : ")");
}

void gms_gprof_end_with_name(const GmsGprofGraph *graph, const GmsGprofNode *node,
                             GmsPrinter *printer)
{
    if (node->n_members > 0) {
        gms_printer_format(printer, "<cycle %u as a whole> ", node->cycle);
    } else {
        gms_gprof_print_name(graph, node, printer);
        gms_printer_text(printer, node->cycle ? " <cycle " : " ");
        if (node->cycle) {
            gms_printer_whole(printer, 0, node->cycle);
            gms_printer_text(printer, "> ");
        }
    }
    print_number(printer, node);
    gms_printer_end_line(printer);
}

/* How much wider the column of the children's time is than usual. */
static int extra_width(const GmsGprofGraph *graph)
{
    return graph->settings->traditional ? 4 : 0;
}

static void print_times(const GmsGprofGraph *graph, GmsPrinter *printer, double self,
                        double children)
{
    gms_printer_spaces(printer, 1);
    gms_printer_fixed(printer, 7, 2, self);
    gms_printer_spaces(printer, 1);
    gms_printer_fixed(printer, 7 + extra_width(graph), 2, children);
}

/* "calls/of", or "calls+of" unless of is 0, or else "calls". */
static void print_calls(GmsPrinter *printer, guint64 calls, const char *sign, guint64 of)
{
    gms_printer_spaces(printer, 1);
    gms_printer_whole(printer, 7, calls);
    if (of > 0 || *sign == '/') {
        gms_printer_text(printer, sign);
        gms_printer_whole(printer, -7, of);
    } else {
        gms_printer_spaces(printer, 8);
    }
}

static void print_primary(const GmsGprofGraph *graph, const GmsGprofNode *node, GmsPrinter *printer)
{
    double all = graph->weighted_seconds;

    gms_printer_spaces(printer, 6 - (int)print_number(printer, node));
    gms_printer_spaces(printer, 1);
    gms_printer_fixed(printer, 5, 1, all > 0 ? 100 * total_of(node) / all : 0);
    print_times(graph, printer, node->weighted_self, node->weighted_children);
    if (node->calls > 0 || node->inner_calls > 0)
        print_calls(printer, node->calls, "+", node->inner_calls);
    else
        gms_printer_spaces(printer, 16);
    gms_printer_spaces(printer, 1);
    gms_gprof_end_with_name(graph, node, printer);
}

/* 0 for self-recursion, 1 inside a cycle, and 2 for an arc that carries time. */
static int rank_of_arc(const GmsGprofGraph *graph, const GmsGprofArc *arc)
{
    if (arc->caller == arc->callee)
        return 0;
    return graph->nodes[arc->caller].whole == graph->nodes[arc->callee].whole ? 1 : 2;
}

/* The lightest first. */
static int compare_arcs(gconstpointer a, gconstpointer b, gpointer data)
{
    const GmsGprofGraph *graph = data;
    const GmsGprofArc *x = &graph->arcs[*(const guint32 *)a],
                      *y = &graph->arcs[*(const guint32 *)b];
    int order = rank_of_arc(graph, x) - rank_of_arc(graph, y);

    if (order == 0)
        order = GMS_COMPARE(x->self + x->children, y->self + y->children);
    return order != 0 ? order : GMS_COMPARE(x->calls, y->calls);
}

static void print_arc(const GmsGprofGraph *graph, const GmsGprofArc *arc, guint32 named,
                      GmsPrinter *printer)
{
    gms_printer_spaces(printer, 12);
    if (rank_of_arc(graph, arc) == 2) {
        print_times(graph, printer, arc->self, arc->children);
        print_calls(printer, arc->calls, "/", graph->nodes[graph->nodes[arc->callee].whole].calls);
    } else {
        gms_printer_spaces(printer, 16 + extra_width(graph));
        print_calls(printer, arc->calls, "", 0);
    }
    gms_printer_spaces(printer, 5);
    gms_gprof_end_with_name(graph, &graph->nodes[named], printer);
}

/* The heaviest callers and callees stand next to the function. */
static void print_function(const GmsGprofGraph *graph, guint32 id, GArray *scratch,
                           GmsPrinter *printer)
{
    g_array_set_size(scratch, 0);
    for (guint32 i = graph->first_to[id]; i < graph->first_to[id + 1]; i++)
        g_array_append_val(scratch, graph->arcs_to[i]);
    g_array_sort_with_data(scratch, compare_arcs, (gpointer)graph);
    for (guint i = 0; i < scratch->len; i++) {
        const GmsGprofArc *arc = &graph->arcs[g_array_index(scratch, guint32, i)];
        print_arc(graph, arc, arc->caller, printer);
    }
    if (scratch->len == 0) {
        gms_printer_spaces(printer, 49 + extra_width(graph));
        gms_printer_text(printer, "<spontaneous>\n");
    }

    print_primary(graph, &graph->nodes[id], printer);

    g_array_set_size(scratch, 0);
    for (guint32 i = graph->first_from[id]; i < graph->first_from[id + 1]; i++)
        g_array_append_val(scratch, i);
    g_array_sort_with_data(scratch, compare_arcs, (gpointer)graph);
    for (guint i = scratch->len; i-- > 0;) {
        const GmsGprofArc *arc = &graph->arcs[g_array_index(scratch, guint32, i)];
        print_arc(graph, arc, arc->callee, printer);
    }
}

static void print_cycle(const GmsGprofGraph *graph, const GmsGprofNode *cycle, GmsPrinter *printer)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, cycle->n_members);

    for (guint32 i = 0; i < cycle->n_members; i++)
        order[i] = (GmsKeyed){graph->nodes[cycle->members[i]].index, cycle->members[i]};
    gms_sort_keyed(order, cycle->n_members);

    print_primary(graph, cycle, printer);
    for (guint32 i = 0; i < cycle->n_members; i++) {
        const GmsGprofNode *member = &graph->nodes[order[i].id];

        gms_printer_spaces(printer, 12);
        print_times(graph, printer, member->weighted_self, member->weighted_children);
        print_calls(printer, member->calls, "+", member->inner_calls);
        gms_printer_spaces(printer, 5);
        gms_gprof_end_with_name(graph, member, printer);
    }
}

void gms_gprof_print_granularity(const GmsGprofGraph *graph, double seconds, const char *none,
                                 GmsPrinter *printer)
{
    const GmsGmonData *gmon = graph->tally->profile->gmon;
    guint64 bytes = gmon && gmon->n_bins > 0 ? gmon->bins[0].end - gmon->bins[0].start : 0;

    gms_printer_format(
        printer, "\ngranularity: each sample hit covers %" G_GUINT64_FORMAT " byte(s)", bytes);
    if (seconds > 0)
        gms_printer_format(printer, " for %.2f%% of %.2f seconds\n\n",
                           100 * gms_gprof_sample_seconds(graph) / seconds, seconds);
    else
        gms_printer_text(printer, none);
}

static void print_heading(const GmsGprofGraph *graph, GmsPrinter *printer)
{
    gms_printer_begin_page(printer);
    if (!graph->settings->traditional)
        gms_printer_text(printer, graph->settings->brief
                                      ? "\t\t\tCall graph\n\n"
                                      : "\t\t     Call graph (explanation follows)\n\n");
    gms_gprof_print_granularity(graph, graph->weighted_seconds, " no time propagated\n\n", printer);
    gms_printer_text(printer,
                     graph->settings->traditional
                         ? "                                  called/total       parents \n"
                           "index  %time    self descendants  called+self    name    \tindex\n"
                           "                                  called/total       children\n\n"
                         : "index % time    self  children    called     name\n");
}

static const char *explanation(void)
{
    return _("\n"
             "Each block is about the function whose number stands at the left margin. Its\n"
             "callers are above it and its callees below it, the heaviest nearest to it.\n"
             "\n"
             "On the function's own line:\n"
             "  % time    Self and children together, as a share of all sampled time.\n"
             "  self      The time of its own code, which is measured.\n"
             "  children  Its share of the time of its callees. This is an estimate: every\n"
             "            call to a function is taken to cost the same.\n"
             "  called    Calls from other functions and, after a plus, from itself.\n"
             "\n"
             "On the line of a caller or a callee, self and children are the parts of the\n"
             "callee's two times that go to the caller, and called is their calls out of all\n"
             "calls to the callee. <spontaneous> means that no caller was recorded. A number\n"
             "in round brackets belongs to a block that an option left out.\n"
             "\n"
             "Functions that call each other in a ring form a cycle, which has a block of its\n"
             "own that lists them. It counts calls from outside and, after a plus, inside.\n"
             "Time goes to the callers of the cycle as a whole, and none between its members.\n");
}

void gms_gprof_print_call_graph(const GmsGprofGraph *graph, const GmsKeyed *order,
                                GmsPrinter *printer)
{
    g_autoptr(GArray) scratch = g_array_new(FALSE, FALSE, sizeof(guint32));

    print_heading(graph, printer);
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        const GmsGprofNode *node = &graph->nodes[order[i].id];

        if (!node->printed || !has_entry(graph, node))
            continue;
        if (node->n_members > 0)
            print_cycle(graph, node, printer);
        else
            print_function(graph, order[i].id, scratch, printer);
        gms_printer_text(printer, graph->settings->traditional ? "\n" SEPARATOR "\n" : SEPARATOR);
        gms_printer_end_line(printer);
    }
    if (!graph->settings->brief)
        gms_printer_text(printer, explanation());
}

/* Returns the column after it. As in gprof, the spaces around the number are not counted. */
static int print_index_item(const GmsGprofGraph *graph, const GmsGprofNode *node, int column,
                            int start, GmsPrinter *printer)
{
    column += 3;
    for (guint32 rest = node->index; rest >= 10; rest /= 10)
        column++;
    gms_printer_spaces(printer, MAX(0, start + INDEX_NUMBER_WIDTH - column) + 1);
    column = MAX(column, start + INDEX_NUMBER_WIDTH);
    print_number(printer, node);
    gms_printer_spaces(printer, 1);

    if (node->n_members > 0)
        return column + gms_printer_format(printer, "<cycle %u>", node->cycle);
    column += gms_gprof_print_name(graph, node, printer);
    if (node->is_static && node->place.file && !graph->settings->by_line) {
        column += gms_printer_text(printer, " (");
        column += gms_gprof_print_file(graph, node->place.file, printer);
        column += gms_printer_text(printer, ")");
    }
    return column;
}

/* The columns are of a fixed width, and longer names are cut. */
static void print_traditional_index_item(const GmsGprofNode *node, GmsPrinter *printer)
{
    g_autofree char *number = g_strdup_printf(node->printed ? "[%u]" : "(%u)", node->index);
    g_autofree char *name =
        node->n_members > 0 ? g_strdup_printf("<cycle %u>", node->cycle) : g_strdup(node->name);
    int length = MIN(g_utf8_strlen(name, -1), TRADITIONAL_NAME_WIDTH);

    *g_utf8_offset_to_pointer(name, length) = '\0';
    gms_printer_format(printer, "%6s %s", number, name);
    gms_printer_spaces(printer, TRADITIONAL_NAME_WIDTH - length);
}

void gms_gprof_print_index(const GmsGprofGraph *graph, GmsPrinter *printer)
{
    g_autofree GmsKeyed *order = gms_gprof_list_nodes(graph);
    guint32 count = 0;

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[order[i].id];
        if (node->calls > 0 || node->self > 0 || graph->settings->unused)
            order[count++] = order[i];
    }
    for (guint32 i = graph->n_plain; i < graph->n_nodes; i++)
        order[count++].id = i;

    guint32 rows = (count + INDEX_COLUMNS - 1) / INDEX_COLUMNS;
    guint column_width = (MAX(graph->settings->width, 1) - 1) / INDEX_COLUMNS;
    gms_printer_text(printer, "\f\nIndex by function name\n\n");
    for (guint32 row = 0; row < rows; row++) {
        int column = 0;
        for (guint32 i = row; i < count; i += rows) {
            const GmsGprofNode *node = &graph->nodes[order[i].id];

            if (graph->settings->traditional)
                print_traditional_index_item(node, printer);
            else
                column = print_index_item(graph, node, column, i / rows * column_width, printer);
        }
        gms_printer_end_line(printer);
    }
}
