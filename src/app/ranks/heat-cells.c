#include "app/ranks/heat-cells.h"

#include <math.h>

#include "base/text.h"
#include "model/ranks/spread.h"

#define TILE_WIDTH 12
#define RADIUS 4
#define GAUGE_HEIGHT 3
#define UNIT " s"

/* As much as the longest time leaves room for, so that all cells look alike. */
GmsHeatCells gms_heat_cells_begin(GmsPen *pen, const GmsChartFrame *frame)
{
    GmsShortText longest = gms_format_cost(frame->axis->analysis->tally->unit,
                                           frame->axis->analysis->spread->whole.max);
    double width = gms_pen_text_width(pen, longest.text, GMS_TEXT_BOLD);
    double room = frame->columns.slot_width - 3;

    return (GmsHeatCells){
        .pen = pen,
        .frame = frame,
        .unit = frame->axis->analysis->tally->unit,
        .tiled = frame->columns.slot_width >= TILE_WIDTH,
        .numbered = width - gms_pen_text_width(pen, UNIT, GMS_TEXT_BOLD) <= room,
        .with_units = width + 2 <= room,
    };
}

/* margin is kept free at each side. */
static GmsRect cell_box(const GmsHeatCells *cells, GmsRect band, guint32 slot, double margin)
{
    GmsRect column = gms_chart_frame_column(cells->frame, slot);

    return (GmsRect){column.x + margin, band.y + 1, column.width - 2 * margin, band.height - 2};
}

/* Draws text if it fits whole. */
static gboolean try_text(GmsPen *pen, GmsRect tile, const char *text, GmsTextStyle style,
                         GdkRGBA color)
{
    if (gms_pen_text_width(pen, text, style) > tile.width)
        return FALSE;
    gms_pen_text(pen, tile, text, GMS_TEXT_CENTRE | style, color);
    return TRUE;
}

static void draw_seconds(const GmsHeatCells *cells, GmsRect tile, double cost, GmsTextStyle style,
                         GdkRGBA color)
{
    if (cost <= 0 || !cells->numbered)
        return;

    GmsShortText text = gms_format_cost(cells->unit, cost);
    if (!cells->with_units && g_str_has_suffix(text.text, UNIT))
        text.text[strlen(text.text) - strlen(UNIT)] = '\0';
    try_text(cells->pen, tile, text.text, style, color);
}

/* part is of the full gauge, which lies under the number or else stands in its place. */
static void draw_gauge(const GmsHeatCells *cells, GmsRect tile, double part, GdkRGBA color)
{
    double bottom = tile.y + tile.height, height = ceil(tile.height * part);

    if (cells->numbered)
        gms_pen_fill(
            cells->pen,
            (GmsRect){tile.x + 3, bottom - GAUGE_HEIGHT, (tile.width - 6) * part, GAUGE_HEIGHT},
            GAUGE_HEIGHT, color);
    else
        gms_pen_fill(cells->pen, (GmsRect){tile.x, bottom - height, tile.width, height},
                     cells->tiled ? 2 : 0, color);
}

static void draw_whole_time(const GmsHeatCells *cells, GmsRect tile, guint32 slot, double longest)
{
    GmsPen *pen = cells->pen;
    GmsRankAxis *axis = cells->frame->axis;
    double cost = axis->cost[axis->positions[slot]];
    double before = gms_rank_axis_get_cost_before(axis, slot);
    gboolean outlier = gms_rank_axis_is_outlier(axis, slot);
    GmsTextStyle style = outlier ? GMS_TEXT_BOLD : 0;

    if (cells->numbered)
        draw_gauge(cells, tile, 1, gms_rgba_fade(pen->faint, 0.6));
    if (before > 0)
        draw_gauge(cells, tile, before / longest, gms_rgba_fade(pen->accent, 0.35));
    if (cost > 0)
        draw_gauge(cells, tile, cost / longest,
                   outlier ? gms_chart_outlier_color(pen) : gms_rgba_fade(pen->ink, 0.3));

    tile.height -= GAUGE_HEIGHT;
    if (cells->with_units && !isnan(before)) {
        g_autofree char *both =
            g_strdup_printf("%s → %s", gms_format_cost(cells->unit, before).text,
                            gms_format_cost(cells->unit, cost).text);
        if (try_text(pen, tile, both, style, pen->ink))
            return;
    }
    draw_seconds(cells, tile, cost, style, pen->ink);
}

void gms_heat_cells_draw_whole(const GmsHeatCells *cells, GmsRect band)
{
    const GmsColumns *columns = &cells->frame->columns;
    GmsRankAxis *axis = cells->frame->axis;
    double longest = axis->analysis->spread->whole.max;

    for (guint32 slot = 0; slot < axis->n_ranks; slot++)
        longest = fmax(longest, gms_rank_axis_get_cost_before(axis, slot));
    for (guint32 column = columns->first; column < columns->end; column += columns->step) {
        guint32 slot = gms_rank_axis_pick(axis, columns, column, axis->cost);

        draw_whole_time(cells, cell_box(cells, band, slot, cells->tiled ? 1 : 0), slot, longest);
    }
}

static void draw_tiles(const GmsHeatCells *cells, GmsRect band, const double *cost, double hottest)
{
    const GmsChartFrame *frame = cells->frame;

    for (guint32 slot = frame->columns.first; slot < frame->columns.end; slot++) {
        double value = cost[frame->axis->positions[slot]];
        GmsColor fill = gms_heat_color(gms_heat(value, hottest), cells->pen->dark);
        GmsRect tile = cell_box(cells, band, slot, 1);

        gms_pen_fill(cells->pen, tile, MIN(RADIUS, floor(tile.width / 6)),
                     gms_color_to_rgba(fill, 1));
        draw_seconds(cells, tile, value, 0, gms_color_to_rgba(gms_text_color_on(fill), 1));
    }
}

/* Narrow cells go into a picture one pixel high, which costs far less than a shape for each. */
static void draw_stripes(const GmsHeatCells *cells, GmsRect band, const double *cost,
                         double hottest)
{
    const GmsColumns *columns = &cells->frame->columns;
    GmsRankAxis *axis = cells->frame->axis;
    cairo_t *cr = cells->pen->cr;
    cairo_surface_t *stripes = cairo_image_surface_create(CAIRO_FORMAT_RGB24, band.width, 1);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(stripes);

    for (guint32 column = columns->first; column < columns->end; column += columns->step) {
        guint32 slot = gms_rank_axis_pick(axis, columns, column, cost);
        double heat = gms_heat(cost[axis->positions[slot]], hottest);
        guint32 pixel = gms_color_to_hex(gms_heat_color(heat, cells->pen->dark));
        GmsRect box = gms_chart_frame_column(cells->frame, slot);
        int end = MIN(box.x + box.width - band.x, band.width);

        for (int x = MAX(box.x - band.x, 0); x < end; x++)
            pixels[x] = pixel;
    }
    cairo_surface_mark_dirty(stripes);
    cairo_set_source_surface(cr, stripes, band.x, band.y);
    cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_REPEAT);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, band.x, band.y + 1, band.width, band.height - 2);
    cairo_fill(cr);
    cairo_surface_destroy(stripes);
}

void gms_heat_cells_draw_row(const GmsHeatCells *cells, GmsRect band, const double *cost,
                             double hottest)
{
    if (cells->tiled)
        draw_tiles(cells, band, cost, hottest);
    else
        draw_stripes(cells, band, cost, hottest);
}

void gms_heat_cells_outline(const GmsHeatCells *cells, GmsRect band, guint32 slot, GdkRGBA color)
{
    GmsRect box = cell_box(cells, band, slot, cells->tiled ? 1 : -1);

    gms_pen_outline(cells->pen, gms_rect_grow(box, 1), RADIUS, 2, color);
}
