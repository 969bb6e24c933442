#include "report/gprof.h"

#include "base/text.h"
#include "report/gprof/parts.h"
#include "report/gprof/symspec.h"

static GPtrArray *new_symspecs(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gms_symspec_free);
}

GmsGprofSettings *gms_gprof_settings_new(void)
{
    GmsGprofSettings *settings = g_new0(GmsGprofSettings, 1);

    settings->flat = settings->graph = TRUE;
    for (GmsGprofChoice choice = 0; choice < GMS_GPROF_N_CHOICES; choice++)
        settings->specs[choice] = (GmsGprofSpecs){new_symspecs(), new_symspecs()};
    settings->cuts = new_symspecs();
    settings->width = 80;
    settings->min_count = 1;
    settings->table_length = 10;
    settings->notices = gms_notices_new();
    return settings;
}

void gms_gprof_settings_free(GmsGprofSettings *settings)
{
    for (GmsGprofChoice choice = 0; choice < GMS_GPROF_N_CHOICES; choice++) {
        g_ptr_array_unref(settings->specs[choice].only);
        g_ptr_array_unref(settings->specs[choice].except);
    }
    g_ptr_array_unref(settings->cuts);
    g_ptr_array_unref(settings->notices);
    g_free(settings);
}

gboolean gms_gprof_write(const GmsTally *tally, const GmsGprofSettings *settings, FILE *stream,
                         GError **error)
{
    g_autoptr(GmsGprofSettings) usual = settings ? NULL : gms_gprof_settings_new();
    g_autoptr(GmsGprofGraph) graph = gms_gprof_graph_new(tally, settings ? settings : usual);
    G_GNUC_UNUSED g_auto(GmsPlainNumbers) plain = gms_plain_numbers_begin();
    g_auto(GmsPrinter) printer = gms_printer_begin(stream);

    settings = graph->settings;
    if (settings->file_info && !gms_gprof_print_file_info(graph, &printer, error))
        return FALSE;

    g_autofree GmsKeyed *order = settings->graph || (settings->flat && settings->traditional)
                                     ? gms_gprof_number_nodes(graph)
                                     : NULL;
    if (settings->graph && settings->traditional)
        gms_gprof_print_call_graph(graph, order, &printer);
    if (settings->flat)
        gms_gprof_print_flat(graph, &printer);
    if (settings->graph && !settings->traditional)
        gms_gprof_print_call_graph(graph, order, &printer);
    if (settings->graph)
        gms_gprof_print_index(graph, &printer);
    if (settings->counts)
        gms_gprof_print_counts(graph, &printer);
    return !settings->source || gms_gprof_print_source(graph, &printer, error);
}
