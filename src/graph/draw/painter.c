#include "graph/draw/painter.h"

#include <math.h>

/* Below this zoom, dashes cost more than they show. */
#define PLAIN_ZOOM 0.4
#define READABLE_ZOOM 0.9
#define DRAFT_EDGES 80
#define THINNEST_PIXELS 0.6

struct _GmsPainter {
    const GmsScene *scene;
    GmsFonts *fonts;
    PangoLayout **texts; /* by shape; made when first drawn */
};

GmsPainter *gms_painter_new(const GmsScene *scene)
{
    GmsPainter *painter = g_new(GmsPainter, 1);

    *painter = (GmsPainter){scene, gms_fonts_new(), g_new0(PangoLayout *, scene->shapes->len)};
    return painter;
}

void gms_painter_free(GmsPainter *painter)
{
    for (guint i = 0; i < painter->scene->shapes->len; i++)
        g_clear_object(&painter->texts[i]);
    g_free(painter->texts);
    g_object_unref(painter->fonts);
    g_free(painter);
}

void gms_cairo_set_color(cairo_t *cr, GmsColor color, double alpha)
{
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, alpha);
}

void gms_cairo_rounded_rect(cairo_t *cr, GmsRect rect, double radius)
{
    double left = rect.x + radius, right = rect.x + rect.width - radius;
    double top = rect.y + radius, bottom = rect.y + rect.height - radius;

    cairo_new_sub_path(cr);
    cairo_arc(cr, right, top, radius, -G_PI_2, 0);
    cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(cr, left, bottom, radius, G_PI_2, G_PI);
    cairo_arc(cr, left, top, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

void gms_cairo_curve(cairo_t *cr, const GmsPoint *points, guint count, GmsRect area)
{
    gboolean joined = FALSE;

    for (const GmsPoint *at = points; at + 3 < points + count; at += 3) {
        gboolean seen = gms_rect_overlaps(gms_rect_of_points(at, 4), area);
        if (seen && !joined)
            cairo_move_to(cr, at[0].x, at[0].y);
        if (seen)
            cairo_curve_to(cr, at[1].x, at[1].y, at[2].x, at[2].y, at[3].x, at[3].y);
        /* Dashes start anew on each piece, or they would creep as pieces come into view. */
        joined = seen && cairo_get_dash_count(cr) == 0;
    }
}

GmsRect gms_cairo_get_clip(cairo_t *cr)
{
    GmsPoint from, to;

    cairo_clip_extents(cr, &from.x, &from.y, &to.x, &to.y);
    return gms_rect_between(from, to);
}

static void draw_text(GmsPainter *painter, cairo_t *cr, guint index, double zoom)
{
    const GmsShape *shape = &g_array_index(painter->scene->shapes, GmsShape, index);

    if (!painter->texts[index])
        painter->texts[index] = gms_fonts_shape(painter->fonts, shape->font, shape->text);
    cairo_move_to(cr, shape->rect.x, shape->rect.y);
    cairo_save(cr);
    if (shape->most_growth > 1) {
        double growth = CLAMP(READABLE_ZOOM / zoom, 1, shape->most_growth);

        cairo_scale(cr, growth, growth);
    }
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(painter->texts[index], 0));
    cairo_restore(cr);
    cairo_new_path(cr);
}

static void draw_figure(const GmsShape *shape, cairo_t *cr, GmsRect area, double zoom,
                        gboolean draft)
{
    gboolean dashed = shape->dashed && zoom >= PLAIN_ZOOM && !draft;
    double dashes[] = {GMS_DASH(shape->line_width), GMS_DASH_GAP(shape->line_width)};

    cairo_set_dash(cr, dashes, dashed ? G_N_ELEMENTS(dashes) : 0, 0);
    if (shape->kind == GMS_SHAPE_CURVE) {
        gms_cairo_curve(cr, shape->points, shape->n_points,
                        gms_rect_grow(area, shape->line_width + 1 / zoom));
    } else if (shape->kind == GMS_SHAPE_TRIANGLE) {
        for (guint i = 0; i < shape->n_points; i++)
            cairo_line_to(cr, shape->points[i].x, shape->points[i].y);
    } else if (shape->radius * zoom < 1.5) {
        cairo_rectangle(cr, shape->rect.x, shape->rect.y, shape->rect.width, shape->rect.height);
    } else {
        gms_cairo_rounded_rect(cr, shape->rect, shape->radius);
    }

    if (shape->line_width > 0) {
        cairo_set_line_width(cr, MAX(shape->line_width, THINNEST_PIXELS / zoom));
        cairo_stroke(cr);
    } else {
        cairo_fill(cr);
    }
}

void gms_painter_draw(GmsPainter *painter, cairo_t *cr, double zoom, gboolean draft)
{
    const GmsScene *scene = painter->scene;
    GmsRect area = gms_cairo_get_clip(cr);

    cairo_save(cr);
    gms_cairo_set_color(cr, scene->theme.background, 1);
    cairo_paint(cr);
    cairo_set_tolerance(cr, draft ? 0.5 : 0.2);
    cairo_set_antialias(cr, draft ? CAIRO_ANTIALIAS_FAST : CAIRO_ANTIALIAS_DEFAULT);
    for (guint i = 0; i < scene->items->len; i++) {
        const GmsItem *item = &g_array_index(scene->items, GmsItem, i);
        if (!gms_rect_overlaps(item->bounds, area) ||
            (draft && item->kind == GMS_ITEM_EDGE && item->index >= DRAFT_EDGES))
            continue;
        for (guint index = item->first_shape; index < item->first_shape + item->n_shapes; index++) {
            const GmsShape *shape = &g_array_index(scene->shapes, GmsShape, index);
            if (zoom < shape->min_zoom || zoom >= shape->max_zoom)
                continue;
            gms_cairo_set_color(cr, shape->color, 1);
            if (shape->kind == GMS_SHAPE_TEXT)
                draw_text(painter, cr, index, zoom);
            else
                draw_figure(shape, cr, area, zoom, draft);
        }
    }
    cairo_restore(cr);
}
