#include <glib/gi18n.h>

#include "report/gprof/parts.h"

typedef struct {
    char prefix;
    double per_second;
} Unit;

/* The one in which the slowest call takes from 1 to 1000. */
static Unit choose_unit(const GmsGprofGraph *graph)
{
    static const Unit units[] = {
        {'T', 1e-12}, {'G', 1e-9}, {'M', 1e-6}, {'K', 1e-3}, {' ', 1},
        {'m', 1e3},   {'u', 1e6},  {'n', 1e9},  {'p', 1e12}, {'f', 1e15},
    };
    double slowest = 0;
    gsize unit = 0;

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[i];
        if (node->calls > 0)
            slowest = MAX(slowest, (node->self + node->children) / node->calls);
    }
    while (slowest > 0 && unit + 1 < G_N_ELEMENTS(units) && slowest * units[unit].per_second < 1)
        unit++;
    return units[unit];
}

static GmsKeyed *sort_rows(const GmsGprofGraph *graph)
{
    GmsKeyed *order = gms_gprof_list_nodes(graph);

    for (guint32 i = 0; i < graph->n_plain; i++)
        order[i].key = ~graph->nodes[order[i].id].calls;
    gms_sort_keyed(order, graph->n_plain);
    for (guint32 i = 0; i < graph->n_plain; i++)
        order[i].key = gms_gprof_key_of_time(graph->nodes[order[i].id].self);
    gms_sort_keyed(order, graph->n_plain);
    return order;
}

static void print_field(GmsPrinter *printer, int width, double value)
{
    gms_printer_spaces(printer, 1);
    gms_printer_fixed(printer, width, 2, value);
}

static void print_row(const GmsGprofGraph *graph, const GmsGprofNode *node, double cumulative,
                      Unit unit, GmsPrinter *printer)
{
    gboolean traditional = graph->settings->traditional;

    gms_printer_fixed(printer, traditional ? 5 : 6, traditional ? 1 : 2,
                      graph->seconds > 0 ? 100 * node->self / graph->seconds : 0);
    print_field(printer, traditional ? 10 : 9, cumulative);
    print_field(printer, 8, node->self);
    if (node->calls > 0) {
        gms_printer_spaces(printer, 1);
        gms_printer_whole(printer, 8, node->calls);
        print_field(printer, 8, unit.per_second * node->self / node->calls);
        print_field(printer, 8, unit.per_second * (node->self + node->children) / node->calls);
    } else {
        gms_printer_spaces(printer, 27);
    }
    gms_printer_spaces(printer, 2);
    if (traditional) {
        gms_gprof_end_with_name(graph, node, printer);
    } else {
        gms_gprof_print_name(graph, node, printer);
        gms_printer_end_line(printer);
    }
}

static const char *explanation(void)
{
    return _("\n"
             "Each row is a function, with the copies that the compiler made of it.\n"
             "\n"
             "  % time      Its share of the time that was sampled inside this executable.\n"
             "              Shared libraries, the kernel and waiting are not in that time.\n"
             "  cumulative  The self time of this row and of all above it.\n"
             "  self        The time of its own code, which is measured. A time of n samples\n"
             "              is good to about the square root of n.\n"
             "  calls       How often other functions called it. Blank means unknown: it was\n"
             "              built without -pg, or no caller was recorded.\n"
             "  self/call   Self time divided by calls, in the unit of the heading.\n"
             "  total/call  The same with the time of its callees, which is an estimate.\n");
}

void gms_gprof_print_flat(const GmsGprofGraph *graph, GmsPrinter *printer)
{
    g_autofree GmsKeyed *order = sort_rows(graph);
    Unit unit = choose_unit(graph);
    double cumulative = 0;

    gms_printer_begin_page(printer);
    if (graph->settings->traditional)
        gms_gprof_print_granularity(graph, graph->seconds, "", printer);
    else
        gms_printer_format(printer, "Flat profile:\n\nEach sample counts as %g seconds.\n",
                           gms_gprof_sample_seconds(graph));
    if (graph->seconds <= 0)
        gms_printer_text(printer, " no time accumulated\n\n");
    gms_printer_format(printer,
                       "  %%   cumulative   self              self     total           \n"
                       " time   seconds   seconds    calls  %cs/call  %cs/call  name    \n",
                       unit.prefix, unit.prefix);

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[order[i].id];

        cumulative += node->self;
        if ((node->self > 0 || node->calls > 0 || graph->settings->unused) &&
            gms_gprof_is_chosen(graph, node, GMS_GPROF_FLAT))
            print_row(graph, node, cumulative, unit, printer);
    }
    if (!graph->settings->brief)
        gms_printer_text(printer, explanation());
}
