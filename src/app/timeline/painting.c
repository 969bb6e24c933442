/* Turns a picture's slices into pixels. A row is a stack of areas, with work at the bottom in
 * strong colours and waiting above it in pale ones, so that whoever holds up the others stands out.
 */
#include "app/timeline/picture.h"

#include <cairo.h>
#include <math.h>

#include "base/parallel.h"

/* Smoothing takes in about this many samples on either side, within this many pixels. */
#define SMOOTHED_SAMPLES 12
#define WIDEST_SMOOTHING 8
/* A lower row has no room for areas, and shows their colours mixed. */
#define LOWEST_STACK 6
#define UNCHOSEN_OPACITY 0.58

/* From the bottom up. */
static const guint stacking[GMS_N_LAYERS] = {
    GMS_LIT(GMS_ACTIVITY_OWN_CODE), GMS_LIT(GMS_ACTIVITY_LIBRARIES),
    GMS_ACTIVITY_OWN_CODE,          GMS_ACTIVITY_LIBRARIES,
    GMS_LIT(GMS_ACTIVITY_MPI),      GMS_LIT(GMS_ACTIVITY_BARRIER),
    GMS_LIT(GMS_ACTIVITY_WAITING),  GMS_ACTIVITY_MPI,
    GMS_ACTIVITY_BARRIER,           GMS_ACTIVITY_WAITING,
};

typedef struct {
    const GmsPicture *picture;
    guint32 *pixels;
    GmsColor colors[GMS_N_LAYERS];
} Painter;

typedef struct {
    double red, green, blue, alpha; /* premultiplied */
} Pixel;

/* Work that is lit takes the colour of heat, and waiting a stronger shade of its own. */
GmsColor gms_layer_color(guint layer, gboolean dark)
{
    enum { BLUE = 1, GREEN = 3, PURPLE, LIGHT_BLUE };
    static const guint hues[GMS_N_ACTIVITIES] = {
        [GMS_ACTIVITY_OWN_CODE] = BLUE,
        [GMS_ACTIVITY_LIBRARIES] = LIGHT_BLUE,
        [GMS_ACTIVITY_MPI] = PURPLE,
        [GMS_ACTIVITY_BARRIER] = GREEN,
        [GMS_ACTIVITY_WAITING] = GMS_SERIES_COLORS,
    };
    GmsActivity activity = layer % GMS_N_ACTIVITIES;
    GmsColor color = gms_series_color(hues[activity], dark);
    gboolean is_lit = layer >= GMS_N_ACTIVITIES;

    if (activity <= GMS_ACTIVITY_LIBRARIES)
        return is_lit ? gms_heat_color(dark ? 1 : 0.75, dark) : color;
    return gms_color_mix(color, gms_heat_color(0, dark), is_lit ? 0.15 : 0.72);
}

/* Samples that are far enough apart to be told from each other keep their edges. */
static int choose_radius(const GmsTrackRow *row, int width)
{
    double spacing = width / MAX(row->n_samples, 1);

    return spacing > WIDEST_SMOOTHING ? 0
                                      : (int)CLAMP(SMOOTHED_SAMPLES * spacing, 2, WIDEST_SMOOTHING);
}

static GmsSlice smooth(const GmsSlice *slices, int width, int x, int radius, double full)
{
    GmsSlice sum = {0};
    float weights = 0;

    for (int near = MAX(x - radius, 0); near <= MIN(x + radius, width - 1); near++) {
        float weight = (float)(radius + 1 - ABS(near - x));

        for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
            sum.layers[layer] += weight * slices[near].layers[layer];
        weights += weight;
    }
    for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
        sum.layers[layer] /= weights * (float)full;
    return sum;
}

/* The part of a slice's stack between two heights, which are shares of the whole. */
static guint32 blend(const Painter *painter, const GmsSlice *slice, double low, double high,
                     double opacity)
{
    Pixel pixel = {0};
    double bottom = 0;

    for (guint i = 0; i < GMS_N_LAYERS && bottom < high; i++) {
        double top = bottom + slice->layers[stacking[i]];
        double alpha = (MIN(top, high) - MAX(bottom, low)) * opacity / (high - low);
        const GmsColor *color = &painter->colors[stacking[i]];

        if (alpha > 0)
            pixel = (Pixel){pixel.red + alpha * color->red, pixel.green + alpha * color->green,
                            pixel.blue + alpha * color->blue, pixel.alpha + alpha};
        bottom = top;
    }
    return (guint32)(pixel.alpha * 255.4) << 24 | (guint32)(pixel.red * 255.4) << 16 |
           (guint32)(pixel.green * 255.4) << 8 | (guint32)(pixel.blue * 255.4);
}

int gms_track_row_get_fill_height(const GmsTrackRow *row)
{
    return row->height - (row->height >= 3 * LOWEST_STACK ? 2 : row->height >= LOWEST_STACK);
}

static void paint_row(guint index, guint worker, gpointer data)
{
    const Painter *painter = data;
    const GmsPictureRequest *request = &painter->picture->request;
    const GmsTrackRow *row = &g_array_index(painter->picture->rows, GmsTrackRow, index);
    int scale = request->scale, radius = choose_radius(row, request->width);
    int height = MIN(gms_track_row_get_fill_height(row), request->tracks_height - row->y) * scale;
    gsize stride = (gsize)request->width * scale;
    double opacity = row->is_chosen ? 1 : UNCHOSEN_OPACITY;

    for (int x = 0; x < request->width; x++) {
        GmsSlice slice = smooth(row->slices, request->width, x, radius, painter->picture->full);
        guint32 *pixel = painter->pixels + stride * row->y * scale + (gsize)x * scale;

        for (int y = height; y-- > 0; pixel += stride) {
            pixel[0] = row->height < LOWEST_STACK ? blend(painter, &slice, 0, 1, opacity)
                                                  : blend(painter, &slice, (double)y / height,
                                                          (y + 1.0) / height, opacity);
            for (int copy = 1; copy < scale; copy++)
                pixel[copy] = pixel[0];
        }
    }
}

static void paint_memory(const GmsPicture *picture, guint32 *pixels)
{
    const GmsPictureRequest *request = &picture->request;
    int scale = request->scale, bottom = request->tracks_height + request->memory_height;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (guchar *)pixels, CAIRO_FORMAT_ARGB32, request->width * scale, bottom * scale,
        request->width * scale * (int)sizeof *pixels);
    cairo_t *cr = cairo_create(surface);
    GmsColor color = gms_color_mix(gms_series_color(GMS_SERIES_COLORS, request->dark),
                                   gms_text_color_on(gms_heat_color(0, request->dark)), 0.4);

    cairo_scale(cr, scale, scale);
    for (int x = 0; x < request->width; x++)
        cairo_line_to(cr, x + 0.5,
                      bottom - 0.5 -
                          (request->memory_height - 4) * picture->memory[x] / picture->peak_memory);
    cairo_set_source_rgb(cr, color.red, color.green, color.blue);
    cairo_set_line_width(cr, 1.25);
    cairo_stroke_preserve(cr);
    cairo_line_to(cr, request->width, bottom);
    cairo_line_to(cr, 0, bottom);
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, 0.13);
    cairo_fill(cr);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

GBytes *gms_picture_paint(const GmsPicture *picture)
{
    const GmsPictureRequest *request = &picture->request;
    gsize count = (gsize)request->width * (request->tracks_height + request->memory_height) *
                  request->scale * request->scale;
    Painter painter = {.picture = picture, .pixels = g_new0(guint32, count)};

    for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
        painter.colors[layer] = gms_layer_color(layer, request->dark);
    gms_parallel_for(picture->rows->len, paint_row, &painter);
    if (picture->peak_memory > 0)
        paint_memory(picture, painter.pixels);
    return g_bytes_new_take(painter.pixels, count * sizeof(guint32));
}
