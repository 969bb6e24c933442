#include "app/graph/backing.h"

#include <stdlib.h>
#include <string.h>

#include "graph/painter.h"

struct _GmsBacking {
    GmsPainter *painter;
    GmsWindowOnScene window;
    const guint32 *pixels; /* owned by the texture */
    GdkTexture *texture;
};

GmsBacking *gms_backing_new(const GmsScene *scene)
{
    GmsBacking *backing = g_new0(GmsBacking, 1);

    backing->painter = gms_painter_new(scene);
    return backing;
}

void gms_backing_free(GmsBacking *backing)
{
    g_clear_object(&backing->texture);
    gms_painter_free(backing->painter);
    g_free(backing);
}

static void draw_part(GmsBacking *backing, GmsWindowOnScene window, guint32 *pixels,
                      GdkRectangle part)
{
    if (part.width <= 0 || part.height <= 0)
        return;

    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (guchar *)(pixels + (gsize)part.y * window.width + part.x), CAIRO_FORMAT_ARGB32, part.width,
        part.height, window.width * sizeof *pixels);
    cairo_t *cr = cairo_create(surface);

    cairo_translate(cr, -window.x - part.x, -window.y - part.y);
    cairo_scale(cr, window.zoom * window.scale, window.zoom * window.scale);
    gms_painter_draw(backing->painter, cr, window.zoom);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

/* Copies what the last picture shares with the next, and returns where that is in the next. */
static GdkRectangle copy_overlap(const GmsBacking *backing, GmsWindowOnScene window,
                                 guint32 *pixels)
{
    GmsWindowOnScene last = backing->window;
    GdkRectangle old = {last.x - window.x, last.y - window.y, last.width, last.height}, kept;

    if (last.zoom != window.zoom || last.scale != window.scale ||
        !gdk_rectangle_intersect(&old, &(GdkRectangle){0, 0, window.width, window.height}, &kept))
        return (GdkRectangle){0};
    for (gssize y = kept.y; y < kept.y + kept.height; y++)
        memcpy(pixels + y * window.width + kept.x,
               backing->pixels + (y - old.y) * last.width + (kept.x - old.x),
               kept.width * sizeof *pixels);
    return kept;
}

GdkTexture *gms_backing_get(GmsBacking *backing, GmsWindowOnScene window)
{
    GmsWindowOnScene last = backing->window;

    if (last.x == window.x && last.y == window.y && last.width == window.width &&
        last.height == window.height && last.scale == window.scale && last.zoom == window.zoom)
        return backing->texture;

    gsize stride = window.width * sizeof(guint32);
    guint32 *pixels = g_malloc_n(window.height, stride);
    GdkRectangle kept = copy_overlap(backing, window, pixels);
    int right = kept.x + kept.width, bottom = kept.y + kept.height;
    const GdkRectangle rest[] = {{0, 0, window.width, kept.y},
                                 {0, kept.y, kept.x, kept.height},
                                 {right, kept.y, window.width - right, kept.height},
                                 {0, bottom, window.width, window.height - bottom}};
    for (guint i = 0; i < G_N_ELEMENTS(rest); i++)
        draw_part(backing, window, pixels, rest[i]);

    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, window.height * stride);
    g_clear_object(&backing->texture);
    backing->texture =
        gdk_memory_texture_new(window.width, window.height, GDK_MEMORY_DEFAULT, bytes, stride);
    backing->pixels = pixels;
    backing->window = window;
    return backing->texture;
}
