#include "graph/draw/export.h"

#include <cairo-pdf.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/output.h"
#include "graph/draw/painter.h"
#include "graph/draw/writers.h"

#define TIME_LIMIT 300
#define PNG_SCALE 2
#define PNG_MOST_PIXELS 64e6
#define PNG_LONGEST_SIDE 32000
#define PDF_SCALE 0.75 /* points per pixel */
#define PDF_LONGEST_SIDE 14400

gboolean gms_graph_format_from_name(const char *name, GmsGraphFormat *format)
{
    static const char *const names[] = {"svg", "pdf", "png", "dot", "gv"};
    const char *dot = strrchr(name, '.');

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_ascii_strcasecmp(dot ? dot + 1 : name, names[i]) == 0) {
            *format = MIN(i, GMS_GRAPH_DOT);
            return TRUE;
        }
    }
    return FALSE;
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int size)
{
    g_string_append_len(bytes, (const char *)data, size);
    return CAIRO_STATUS_SUCCESS;
}

static void paint(const GmsScene *scene, cairo_surface_t *surface, double scale)
{
    g_autoptr(GmsPainter) painter = gms_painter_new(scene);
    cairo_t *cr = cairo_create(surface);

    cairo_scale(cr, scale, scale);
    cairo_translate(cr, -scene->bounds.x, -scene->bounds.y);
    gms_painter_draw(painter, cr, 1, FALSE);
    cairo_destroy(cr);
}

static cairo_status_t write_png(const GmsScene *scene, GString *bytes)
{
    GmsRect page = scene->bounds;
    double scale = fmin(fmin(PNG_SCALE, PNG_LONGEST_SIDE / MAX(page.width, page.height)),
                        sqrt(PNG_MOST_PIXELS / (page.width * page.height)));
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, ceil(page.width * scale), ceil(page.height * scale));

    paint(scene, surface, scale);
    cairo_status_t status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t write_pdf(const GmsScene *scene, GString *bytes)
{
    GmsRect page = scene->bounds;
    double scale = fmin(PDF_SCALE, PDF_LONGEST_SIDE / MAX(page.width, page.height));
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        append_bytes, bytes, page.width * scale, page.height * scale);

    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, scene->name);
    paint(scene, surface, scale);
    cairo_surface_finish(surface);
    cairo_status_t status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

static GString *draw(const GmsScene *scene, GmsGraphFormat format, const char *path, GError **error)
{
    if (format == GMS_GRAPH_SVG)
        return gms_scene_to_svg(scene);

    g_autoptr(GString) bytes = g_string_new(NULL);
    cairo_status_t status =
        format == GMS_GRAPH_PNG ? write_png(scene, bytes) : write_pdf(scene, bytes);
    if (status == CAIRO_STATUS_SUCCESS)
        return g_steal_pointer(&bytes);
    gms_fail(error, GMS_ERROR_IO, path, "%s", cairo_status_to_string(status));
    return NULL;
}

static gboolean write_bytes(const GString *bytes, const char *path, GCancellable *cancellable,
                            GError **error)
{
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           gms_output_write_all(path, bytes->str, bytes->len, error);
}

gboolean gms_scene_export(const GmsScene *scene, GmsGraphFormat format, const char *path,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) bytes = draw(scene, format, path, error);

    return bytes && write_bytes(bytes, path, cancellable, error);
}

gboolean gms_graph_export(const GmsTally *tally, const GmsDiff *diff, const GmsSpread *spread,
                          const GmsGraphFilter *filter, gboolean dark, GmsGraphFormat format,
                          const char *path, GCancellable *cancellable, GError **error)
{
    G_GNUC_UNUSED g_auto(GmsPlainNumbers) plain = gms_plain_numbers_begin();
    g_autoptr(GmsGraph) graph = gms_graph_new(tally, diff, spread, filter);
    GmsTheme theme = gms_theme(dark, FALSE);

    if (format == GMS_GRAPH_DOT) {
        g_autoptr(GString) bytes = gms_graph_to_dot(graph, &theme);
        return write_bytes(bytes, path, cancellable, error);
    }

    g_autoptr(GmsLayout) layout =
        gms_layout_new(g_steal_pointer(&graph), TIME_LIMIT, cancellable, error);
    if (!layout)
        return FALSE;

    g_autoptr(GmsScene) scene = gms_scene_new(layout, theme);
    gms_scene_make_page(scene);
    return gms_scene_export(scene, format, path, cancellable, error);
}
