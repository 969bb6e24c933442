#include "graph/draw/shapes.h"

#include <math.h>
#include <string.h>

static GmsShape *add_shape(GmsScene *scene, GmsShapeKind kind, GmsColor color, double min_zoom)
{
    GmsShape shape = {.kind = kind, .color = color, .min_zoom = min_zoom, .max_zoom = G_MAXDOUBLE};

    g_array_append_val(scene->shapes, shape);
    g_array_index(scene->items, GmsItem, scene->items->len - 1).n_shapes++;
    return &g_array_index(scene->shapes, GmsShape, scene->shapes->len - 1);
}

GmsScene *gms_scene_new_empty(const char *name, GmsTheme theme, GmsDescribeItem describe,
                              gconstpointer subject)
{
    GmsScene *scene = g_new(GmsScene, 1);

    *scene = (GmsScene){
        .name = name,
        .describe = describe,
        .subject = subject,
        .theme = theme,
        .items = g_array_new(FALSE, FALSE, sizeof(GmsItem)),
        .shapes = g_array_new(FALSE, FALSE, sizeof(GmsShape)),
        .owned = g_ptr_array_new_with_free_func(g_free),
    };
    return scene;
}

void gms_scene_begin_item(GmsScene *scene, GmsItemKind kind, guint32 index, GmsRect bounds)
{
    GmsItem item = {kind, index, bounds, scene->shapes->len, 0};

    g_array_append_val(scene->items, item);
}

GmsShape *gms_scene_add_box(GmsScene *scene, GmsRect rect, double radius, GmsColor color,
                            double min_zoom)
{
    GmsShape *shape = add_shape(scene, GMS_SHAPE_BOX, color, min_zoom);

    shape->rect = rect;
    shape->radius = fmin(radius, MIN(rect.width, rect.height) / 2);
    return shape;
}

GmsShape *gms_scene_add_points(GmsScene *scene, const GmsPoint *points, guint count,
                               double line_width, GmsColor color, double min_zoom)
{
    GmsShape *shape =
        add_shape(scene, line_width > 0 ? GMS_SHAPE_CURVE : GMS_SHAPE_TRIANGLE, color, min_zoom);

    shape->points = points;
    shape->n_points = count;
    shape->line_width = line_width;
    return shape;
}

GmsShape *gms_scene_add_text(GmsScene *scene, const char *text, GmsFont font, double x, double y,
                             GmsColor color)
{
    GmsShape *shape = add_shape(scene, GMS_SHAPE_TEXT, color, GMS_DETAIL_ZOOM);

    shape->text = text;
    shape->font = font;
    shape->rect = (GmsRect){x, y + 0.35 * gms_font_size(font), 0, 0};
    return shape;
}

gpointer gms_scene_own(GmsScene *scene, gpointer memory)
{
    g_ptr_array_add(scene->owned, memory);
    return memory;
}

void gms_scene_add_cycle_badge(GmsScene *scene, GmsPoint centre, guint32 cycle)
{
    const double digit_width = 5.8;
    const char *number = gms_scene_own(scene, g_strdup_printf("%u", cycle + 1));
    double width = digit_width * strlen(number);

    gms_scene_add_box(scene, gms_rect_around(centre, width + 8, 14), 7, scene->theme.cycle,
                      GMS_DETAIL_ZOOM);
    gms_scene_add_text(scene, number, GMS_FONT_TAG, centre.x - width / 2, centre.y,
                       scene->theme.background);
}
