#include "app/ranks/painter.h"

#include <math.h>

static PangoAttrList *make_attributes(PangoWeight weight)
{
    PangoAttrList *attributes = pango_attr_list_new();

    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_attr_list_insert(attributes, pango_attr_weight_new(weight));
    return attributes;
}

GmsPainter gms_painter_begin(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    gboolean stark = adw_style_manager_get_high_contrast(adw_style_manager_get_default());
    graphene_rect_t bounds =
        GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget));
    GmsPainter painter = {.cr = gtk_snapshot_append_cairo(snapshot, &bounds),
                          .layout = gtk_widget_create_pango_layout(widget, NULL),
                          .plain = make_attributes(PANGO_WEIGHT_NORMAL),
                          .bold = make_attributes(PANGO_WEIGHT_BOLD),
                          .dark = gms_style_is_dark()};

    gtk_style_context_get_color(style, &painter.ink);
    if (!gtk_style_context_lookup_color(style, "accent_color", &painter.accent))
        painter.accent = painter.ink;
    painter.dim = gms_rgba_fade(painter.ink, stark ? 0.9 : 0.62);
    painter.faint = gms_rgba_fade(painter.ink, stark ? 0.45 : 0.13);
    pango_layout_set_ellipsize(painter.layout, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_single_paragraph_mode(painter.layout, TRUE);
    return painter;
}

void gms_painter_end(GmsPainter *painter)
{
    cairo_destroy(painter->cr);
    g_object_unref(painter->layout);
    pango_attr_list_unref(painter->plain);
    pango_attr_list_unref(painter->bold);
}

static void trace(cairo_t *cr, GmsBox box, double radius)
{
    radius = MIN(radius, MIN(box.width, box.height) / 2);
    if (radius < 1) {
        cairo_rectangle(cr, box.x, box.y, box.width, box.height);
        return;
    }
    cairo_new_sub_path(cr);
    for (int corner = 0; corner < 4; corner++)
        cairo_arc(cr, corner == 0 || corner == 3 ? box.x + box.width - radius : box.x + radius,
                  corner < 2 ? box.y + box.height - radius : box.y + radius, radius,
                  corner * G_PI_2, (corner + 1) * G_PI_2);
    cairo_close_path(cr);
}

void gms_painter_fill(GmsPainter *painter, GmsBox box, double radius, GdkRGBA color)
{
    if (box.width <= 0 || box.height <= 0)
        return;
    trace(painter->cr, box, radius);
    gdk_cairo_set_source_rgba(painter->cr, &color);
    cairo_fill(painter->cr);
}

void gms_painter_outline(GmsPainter *painter, GmsBox box, double radius, double line_width,
                         GdkRGBA color)
{
    trace(painter->cr,
          (GmsBox){box.x + line_width / 2, box.y + line_width / 2, box.width - line_width,
                   box.height - line_width},
          radius);
    gdk_cairo_set_source_rgba(painter->cr, &color);
    cairo_set_line_width(painter->cr, line_width);
    cairo_stroke(painter->cr);
}

void gms_painter_clip(GmsPainter *painter, GmsBox box)
{
    cairo_save(painter->cr);
    trace(painter->cr, box, 0);
    cairo_clip(painter->cr);
}

static void set_text(GmsPainter *painter, const char *text, GmsTextStyle style, int width)
{
    pango_layout_set_attributes(painter->layout,
                                style & GMS_TEXT_BOLD ? painter->bold : painter->plain);
    pango_layout_set_width(painter->layout, width);
    pango_layout_set_text(painter->layout, text, -1);
}

void gms_painter_text(GmsPainter *painter, GmsBox box, const char *text, GmsTextStyle style,
                      GdkRGBA color)
{
    int width, height;

    set_text(painter, text, style, MAX(box.width, 1) * PANGO_SCALE);
    pango_layout_get_pixel_size(painter->layout, &width, &height);

    double spare = box.width - width;
    double x = box.x + (style & GMS_TEXT_RIGHT ? spare : style & GMS_TEXT_CENTRE ? spare / 2 : 0);
    gdk_cairo_set_source_rgba(painter->cr, &color);
    cairo_move_to(painter->cr, round(x), round(box.y + (box.height - height) / 2));
    pango_cairo_show_layout(painter->cr, painter->layout);
    cairo_new_path(painter->cr);
}

double gms_painter_text_width(GmsPainter *painter, const char *text, GmsTextStyle style)
{
    int width;

    set_text(painter, text, style, -1);
    pango_layout_get_pixel_size(painter->layout, &width, NULL);
    return width;
}
