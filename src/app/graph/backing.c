#include "app/graph/backing.h"

#include "graph/draw/painter.h"

#define SLOW_MICROSECONDS 8000

struct _GmsBacking {
    GmsPainter *painter;
    GmsWindowOnScene window;
    gboolean slow, draft;
    /* GTK keeps the last frame, so drawing over its picture would have cairo copy that first. */
    cairo_surface_t *picture, *spare;
};

GmsBacking *gms_backing_new(const GmsScene *scene)
{
    GmsBacking *backing = g_new0(GmsBacking, 1);

    backing->painter = gms_painter_new(scene);
    return backing;
}

void gms_backing_free(GmsBacking *backing)
{
    g_clear_pointer(&backing->picture, cairo_surface_destroy);
    g_clear_pointer(&backing->spare, cairo_surface_destroy);
    gms_painter_free(backing->painter);
    g_free(backing);
}

static void draw_part(GmsBacking *backing, cairo_t *cr, GmsWindowOnScene window, GdkRectangle part)
{
    if (part.width <= 0 || part.height <= 0)
        return;
    cairo_save(cr);
    gdk_cairo_rectangle(cr, &part);
    cairo_clip(cr);
    cairo_translate(cr, -window.x, -window.y);
    cairo_scale(cr, window.zoom * window.scale, window.zoom * window.scale);
    gms_painter_draw(backing->painter, cr, window.zoom, backing->draft);
    cairo_restore(cr);
}

/* Copies what the last picture shares with the next, and returns where that is in the next. */
static GdkRectangle copy_overlap(const GmsBacking *backing, cairo_t *cr, GmsWindowOnScene window)
{
    GmsWindowOnScene last = backing->window;
    GdkRectangle old = {last.x - window.x, last.y - window.y, last.width, last.height}, kept;

    if (last.zoom != window.zoom || last.scale != window.scale ||
        !gdk_rectangle_intersect(&old, &(GdkRectangle){0, 0, window.width, window.height}, &kept))
        return (GdkRectangle){0};
    cairo_set_source_surface(cr, backing->picture, old.x, old.y);
    gdk_cairo_rectangle(cr, &kept);
    cairo_fill(cr);
    return kept;
}

static cairo_surface_t *take_spare(GmsBacking *backing, int width, int height)
{
    cairo_surface_t *spare = g_steal_pointer(&backing->spare);

    if (spare && cairo_image_surface_get_width(spare) == width &&
        cairo_image_surface_get_height(spare) == height)
        return spare;
    g_clear_pointer(&spare, cairo_surface_destroy);
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
}

cairo_surface_t *gms_backing_get(GmsBacking *backing, GmsWindowOnScene window)
{
    GmsWindowOnScene last = backing->window;

    if (last.x == window.x && last.y == window.y && last.width == window.width &&
        last.height == window.height && last.scale == window.scale && last.zoom == window.zoom)
        return backing->picture;

    gint64 start = g_get_monotonic_time();
    cairo_surface_t *next = take_spare(backing, window.width, window.height);
    cairo_t *cr = cairo_create(next);
    GdkRectangle kept = copy_overlap(backing, cr, window);
    int right = kept.x + kept.width, bottom = kept.y + kept.height;
    const GdkRectangle rest[] = {{0, 0, window.width, kept.y},
                                 {0, kept.y, kept.x, kept.height},
                                 {right, kept.y, window.width - right, kept.height},
                                 {0, bottom, window.width, window.height - bottom}};
    backing->draft |= backing->slow && last.zoom > 0 && last.zoom != window.zoom;
    for (guint i = 0; i < G_N_ELEMENTS(rest); i++)
        draw_part(backing, cr, window, rest[i]);
    cairo_destroy(cr);

    /* The first picture also shapes the text, so its time says little. */
    if (kept.width == 0 && !backing->draft)
        backing->slow = g_get_monotonic_time() - start > SLOW_MICROSECONDS && last.width > 0;
    backing->spare = backing->picture;
    backing->picture = next;
    backing->window = window;
    return next;
}

gboolean gms_backing_is_draft(const GmsBacking *backing)
{
    return backing->draft;
}

void gms_backing_refine(GmsBacking *backing)
{
    backing->draft = FALSE;
    backing->window.zoom = 0;
}
