#include "app/ranks/pen.h"

#include <math.h>

#include "graph/draw/painter.h"

static PangoAttrList *make_attributes(PangoWeight weight)
{
    PangoAttrList *attributes = pango_attr_list_new();

    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_attr_list_insert(attributes, pango_attr_weight_new(weight));
    return attributes;
}

GmsPen gms_pen_begin(GtkWidget *widget, GtkSnapshot *snapshot)
{
    graphene_rect_t bounds =
        GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget));
    GmsPen pen = {
        .cr = gtk_snapshot_append_cairo(snapshot, &bounds),
        .layout = gtk_widget_create_pango_layout(widget, NULL),
        .plain = make_attributes(PANGO_WEIGHT_NORMAL),
        .bold = make_attributes(PANGO_WEIGHT_BOLD),
        .dark = gms_style_is_dark(),
        .ink = gms_ink(widget, 1),
        .dim = gms_ink(widget, gms_dim_opacity()),
        .faint = gms_ink(widget, gms_style_is_high_contrast() ? 0.45 : 0.13),
        .accent = gms_accent(widget),
    };

    pango_layout_set_ellipsize(pen.layout, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_single_paragraph_mode(pen.layout, TRUE);
    return pen;
}

void gms_pen_end(GmsPen *pen)
{
    cairo_destroy(pen->cr);
    g_object_unref(pen->layout);
    pango_attr_list_unref(pen->plain);
    pango_attr_list_unref(pen->bold);
}

static void trace(cairo_t *cr, GmsRect box, double radius)
{
    radius = MIN(radius, MIN(box.width, box.height) / 2);
    if (radius < 1)
        cairo_rectangle(cr, box.x, box.y, box.width, box.height);
    else
        gms_cairo_rounded_rect(cr, box, radius);
}

void gms_pen_fill(GmsPen *pen, GmsRect box, double radius, GdkRGBA color)
{
    if (box.width <= 0 || box.height <= 0)
        return;
    trace(pen->cr, box, radius);
    gdk_cairo_set_source_rgba(pen->cr, &color);
    cairo_fill(pen->cr);
}

void gms_pen_outline(GmsPen *pen, GmsRect box, double radius, double line_width, GdkRGBA color)
{
    trace(pen->cr, gms_rect_grow(box, -line_width / 2), radius);
    gdk_cairo_set_source_rgba(pen->cr, &color);
    cairo_set_line_width(pen->cr, line_width);
    cairo_stroke(pen->cr);
}

void gms_pen_clip(GmsPen *pen, GmsRect box)
{
    cairo_save(pen->cr);
    trace(pen->cr, box, 0);
    cairo_clip(pen->cr);
}

static void set_text(GmsPen *pen, const char *text, GmsTextStyle style, int width)
{
    pango_layout_set_attributes(pen->layout, style & GMS_TEXT_BOLD ? pen->bold : pen->plain);
    pango_layout_set_width(pen->layout, width);
    pango_layout_set_text(pen->layout, text, -1);
}

void gms_pen_text(GmsPen *pen, GmsRect box, const char *text, GmsTextStyle style, GdkRGBA color)
{
    int width, height;

    set_text(pen, text, style, MAX(box.width, 1) * PANGO_SCALE);
    pango_layout_get_pixel_size(pen->layout, &width, &height);

    double spare = box.width - width;
    double x = box.x + (style & GMS_TEXT_RIGHT ? spare : style & GMS_TEXT_CENTRE ? spare / 2 : 0);
    gdk_cairo_set_source_rgba(pen->cr, &color);
    cairo_move_to(pen->cr, round(x), round(box.y + (box.height - height) / 2));
    pango_cairo_show_layout(pen->cr, pen->layout);
    cairo_new_path(pen->cr);
}

void gms_pen_name(GmsPen *pen, GmsRect box, const char *name, GmsTextStyle style, GdkRGBA color)
{
    set_text(pen, "", style, -1);

    g_autofree char *fitted = gms_fit_name_in_layout(name, box.width, pen->layout);
    gms_pen_text(pen, box, fitted, style, color);
}

void gms_pen_highlight(GmsPen *pen, GmsRect box)
{
    int line;

    set_text(pen, "", GMS_TEXT_LEFT, -1);
    pango_layout_get_pixel_size(pen->layout, NULL, &line);

    double height = MIN(box.height - 2, line + 6);
    gms_pen_fill(
        pen, (GmsRect){box.x - 5, round(box.y + (box.height - height) / 2), box.width + 10, height},
        5, gms_rgba_fade(pen->accent, 0.2));
}

double gms_pen_text_width(GmsPen *pen, const char *text, GmsTextStyle style)
{
    int width;

    set_text(pen, text, style, -1);
    pango_layout_get_pixel_size(pen->layout, &width, NULL);
    return width;
}
