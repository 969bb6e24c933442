#include "app/widgets/drawing.h"

#include <math.h>

#include "app/widgets/style.h"

#define CORNER_RADIUS 5

double gms_dim_opacity(void)
{
    return gms_style_is_high_contrast() ? 0.9 : 0.6;
}

GdkRGBA gms_rgba_fade(GdkRGBA color, double alpha)
{
    color.alpha *= alpha;
    return color;
}

GdkRGBA gms_ink(GtkWidget *widget, double alpha)
{
    GdkRGBA color;

    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
    return gms_rgba_fade(color, alpha);
}

GdkRGBA gms_accent(GtkWidget *widget)
{
    GdkRGBA color = gms_ink(widget, 1);

    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "accent_color", &color);
    return color;
}

GdkRGBA gms_heat_mark(double heat)
{
    return gms_color_to_rgba(gms_heat_mark_color(heat, gms_style_is_dark()), 1);
}

GdkRGBA gms_change_mark(double change)
{
    double strong = copysign(0.55 + 0.45 * fabs(change), change);

    return gms_color_to_rgba(gms_change_color(strong, gms_style_is_dark()), 1);
}

static PangoLayout *make_layout(GtkWidget *widget, const char *text, double scale)
{
    PangoLayout *layout = gtk_widget_create_pango_layout(widget, text);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

    pango_attr_list_insert(attributes, pango_attr_scale_new(scale));
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout, attributes);
    return layout;
}

PangoLayout *gms_numeric_layout_new(GtkWidget *widget, const char *text)
{
    return make_layout(widget, text, 1);
}

PangoLayout *gms_small_layout_new(GtkWidget *widget, const char *text)
{
    return make_layout(widget, text, 0.88);
}

int gms_layout_width(PangoLayout *layout)
{
    int width;

    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

void gms_draw_text(GtkSnapshot *snapshot, PangoLayout *layout, const graphene_rect_t *area,
                   float xalign, const GdkRGBA *color)
{
    int width, height;

    pango_layout_get_pixel_size(layout, &width, &height);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(
        snapshot, &GRAPHENE_POINT_INIT(roundf(area->origin.x + (area->size.width - width) * xalign),
                                       floorf(area->origin.y + (area->size.height - height) / 2)));
    gtk_snapshot_append_layout(snapshot, layout, color);
    gtk_snapshot_restore(snapshot);
}

static GskRoundedRect rounded(const graphene_rect_t *area)
{
    GskRoundedRect shape;

    gsk_rounded_rect_init_from_rect(
        &shape, area, MIN(CORNER_RADIUS, MIN(area->size.width, area->size.height) / 2));
    return shape;
}

void gms_draw_pill(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color)
{
    GskRoundedRect shape = rounded(area);

    gtk_snapshot_push_rounded_clip(snapshot, &shape);
    gtk_snapshot_append_color(snapshot, color, area);
    gtk_snapshot_pop(snapshot);
}

void gms_draw_outline(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color)
{
    GskRoundedRect shape = rounded(area);

    gtk_snapshot_append_border(snapshot, &shape, (float[]){1, 1, 1, 1},
                               (GdkRGBA[]){*color, *color, *color, *color});
}
