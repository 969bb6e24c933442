#include "report/gprof/parts.h"

#include <math.h>

#include "base/text.h"

#define USUAL_RATE 100

guint gms_gprof_print_file(const GmsGprofGraph *graph, const char *file, GmsPrinter *printer)
{
    g_autofree char *name =
        graph->settings->full_paths ? gms_text_clean(file) : gms_text_file_name(file);

    return gms_printer_text(printer, name);
}

guint gms_gprof_print_name(const GmsGprofGraph *graph, const GmsGprofNode *node,
                           GmsPrinter *printer)
{
    guint length = gms_printer_text(printer, node->name);

    if ((graph->settings->by_line || graph->settings->places_in_names) && node->place.file) {
        length += gms_printer_text(printer, " (");
        length += gms_gprof_print_file(graph, node->place.file, printer);
        length += gms_printer_text(printer, ":");
        length += gms_printer_whole(printer, 0, node->place.line);
        if (graph->settings->by_line)
            length += gms_printer_format(printer, " @ %" G_GINT64_MODIFIER "x", node->address);
        length += gms_printer_text(printer, ")");
    }
    return length;
}

GmsKeyed *gms_gprof_list_nodes(const GmsGprofGraph *graph)
{
    GmsKeyed *order = g_new0(GmsKeyed, graph->n_nodes);

    for (guint32 i = 0; i < graph->n_plain; i++)
        order[graph->nodes[i].alphabetical].id = i;
    return order;
}

guint64 gms_gprof_key_of_time(double seconds)
{
    return ~gms_sort_key_of_double(round(seconds * 1e9));
}

double gms_gprof_sample_seconds(const GmsGprofGraph *graph)
{
    const GmsTally *tally = graph->tally;
    double rate = tally->profile->rate;

    /* Where rates differ, this is their mean. */
    if (tally->samples > 0)
        return tally->cost / tally->samples;
    return 1 / (rate > 0 ? rate : USUAL_RATE);
}
