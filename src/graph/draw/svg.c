#include "graph/draw/writers.h"

#define NUMBER(value) gms_format_plain(value, 2).text

static void append_escaped(GString *svg, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);

    g_string_append(svg, escaped);
}

static void append_paint(GString *svg, const GmsShape *shape)
{
    if (shape->line_width > 0)
        g_string_append_printf(svg, " fill=\"none\" stroke=\"#%06x\" stroke-width=\"%s\"",
                               gms_color_to_hex(shape->color), NUMBER(shape->line_width));
    else
        g_string_append_printf(svg, " fill=\"#%06x\"", gms_color_to_hex(shape->color));
    if (shape->dashed)
        g_string_append_printf(svg, " stroke-dasharray=\"%s %s\"",
                               NUMBER(GMS_DASH(shape->line_width)),
                               NUMBER(GMS_DASH_GAP(shape->line_width)));
}

static void append_text(GString *svg, const GmsShape *shape, GmsFonts *fonts)
{
    /* With textLength, text keeps to its box on a machine that has other fonts. */
    g_string_append_printf(svg,
                           "<text x=\"%s\" y=\"%s\" font-size=\"%s\"%s textLength=\"%s\" "
                           "lengthAdjust=\"spacingAndGlyphs\"",
                           NUMBER(shape->rect.x), NUMBER(shape->rect.y),
                           NUMBER(gms_font_size(shape->font)),
                           gms_font_is_bold(shape->font) ? " font-weight=\"bold\"" : "",
                           NUMBER(gms_fonts_measure(fonts, shape->font, shape->text)));
    append_paint(svg, shape);
    g_string_append_c(svg, '>');
    append_escaped(svg, shape->text);
    g_string_append(svg, "</text>\n");
}

static void append_figure(GString *svg, const GmsShape *shape)
{
    if (shape->kind == GMS_SHAPE_BOX) {
        g_string_append_printf(svg, "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" rx=\"%s\"",
                               NUMBER(shape->rect.x), NUMBER(shape->rect.y),
                               NUMBER(shape->rect.width), NUMBER(shape->rect.height),
                               NUMBER(shape->radius));
    } else {
        gboolean curved = shape->kind == GMS_SHAPE_CURVE;
        g_string_append(svg, "<path d=\"M");
        for (guint i = 0; i < shape->n_points; i++)
            g_string_append_printf(svg, "%s %s,%s", i == 1 && curved ? " C" : "",
                                   NUMBER(shape->points[i].x), NUMBER(shape->points[i].y));
        g_string_append(svg, curved ? "\"" : " Z\"");
    }
    append_paint(svg, shape);
    g_string_append(svg, "/>\n");
}

static char *item_title(const GmsScene *scene, const GmsItem *item)
{
    if (item->kind == GMS_ITEM_CAPTION || item->kind == GMS_ITEM_LEGEND)
        return g_strdup(scene->name);
    return scene->describe(scene->subject, item);
}

GString *gms_scene_to_svg(const GmsScene *scene)
{
    static const char *const classes[] = {"cluster", "edge", "node", "caption", "legend", "frame"};
    g_autoptr(GmsFonts) fonts = gms_fonts_new();
    GString *svg = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    GmsRect page = scene->bounds;

    g_string_append_printf(svg,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%s\" height=\"%s\" "
                           "viewBox=\"%s %s %s %s\" font-family=\"" GMS_FONT_FAMILIES "\" "
                           "text-rendering=\"geometricPrecision\">\n",
                           NUMBER(page.width), NUMBER(page.height), NUMBER(page.x), NUMBER(page.y),
                           NUMBER(page.width), NUMBER(page.height));
    append_figure(svg, &(GmsShape){.rect = page, .color = scene->theme.background});
    for (guint i = 0; i < scene->items->len; i++) {
        const GmsItem *item = &g_array_index(scene->items, GmsItem, i);
        g_autofree char *title = item_title(scene, item);
        g_string_append_printf(svg, "<g class=\"%s\"><title>", classes[item->kind]);
        append_escaped(svg, title);
        g_string_append(svg, "</title>\n");
        for (guint n = 0; n < item->n_shapes; n++) {
            const GmsShape *shape = &g_array_index(scene->shapes, GmsShape, item->first_shape + n);
            if (shape->max_zoom <= 1)
                continue;
            if (shape->kind == GMS_SHAPE_TEXT)
                append_text(svg, shape, fonts);
            else
                append_figure(svg, shape);
        }
        g_string_append(svg, "</g>\n");
    }
    return g_string_append(svg, "</svg>\n");
}
