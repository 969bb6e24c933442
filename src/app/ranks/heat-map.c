#include "app/ranks/heat-map.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/ranks/rank-numbers.h"
#include "base/text.h"
#include "model/ranks/spread.h"

/* Cells this wide are drawn one by one, with room between them. */
#define TILE_WIDTH 12
#define RADIUS 4
#define GAP_UNDER_WHOLE 4

/* A row is a place in the spread's functions. The row of whole times, which is GMS_NONE, stays
 * above them as they scroll. */
struct _GmsHeatMap {
    GmsRankChart parent_instance;

    GtkAdjustment *rows;
    guint32 selected_row;
    gboolean reveal_pending; /* the selection came before the widget had a size */
    gboolean scale_by_row;
    double hottest_cell;
};

typedef enum { NUMBERS_NONE, NUMBERS_BARE, NUMBERS_WITH_UNIT } Numbers;

G_DEFINE_FINAL_TYPE(GmsHeatMap, gms_heat_map, GMS_TYPE_RANK_CHART)

static const GmsSpread *spread_of(gpointer self)
{
    GmsRankAxis *axis = gms_rank_chart_get_axis(self);

    return axis && axis->analysis ? axis->analysis->spread : NULL;
}

static guint32 count_rows(gpointer self)
{
    return spread_of(self) ? spread_of(self)->n_functions : 0;
}

/* A few rows grow to fill the room. */
static double row_height(GmsHeatMap *self, const GmsChartFrame *frame)
{
    double share = floor((frame->plot.height - 2 * GAP_UNDER_WHOLE) / (count_rows(self) + 1));

    return CLAMP(share, frame->line + 5, 3 * frame->line);
}

/* The part of the plot that scrolls. */
static GmsBox rows_box(GmsHeatMap *self, const GmsChartFrame *frame)
{
    double above = row_height(self, frame) + GAP_UNDER_WHOLE;

    return (GmsBox){frame->plot.x, frame->plot.y + above, frame->plot.width,
                    MAX(frame->plot.height - above, 1)};
}

/* The stretch of box, which is as high as the plot, that a row takes. */
static GmsBox in_row(GmsHeatMap *self, const GmsChartFrame *frame, GmsBox box, guint32 row)
{
    box.height = row_height(self, frame);
    if (row != GMS_NONE)
        box.y = round(rows_box(self, frame).y +
                      (row - gtk_adjustment_get_value(self->rows)) * box.height);
    return box;
}

static GmsBox inset(GmsBox box, double x, double y)
{
    return (GmsBox){box.x + x, box.y + y, box.width - 2 * x, box.height - 2 * y};
}

static gboolean has_tiles(const GmsChartFrame *frame)
{
    return frame->columns.slot_width >= TILE_WIDTH;
}

/* As much as the longest time leaves room for, so that all cells look alike. */
static Numbers choose_numbers(GmsHeatMap *self, GmsPainter *painter, const GmsChartFrame *frame)
{
    GmsShortText longest = gms_format_seconds(spread_of(self)->whole.max);
    double width = gms_painter_text_width(painter, longest.text, GMS_TEXT_BOLD);
    double room = frame->columns.slot_width - 3;

    if (width + 2 <= room)
        return NUMBERS_WITH_UNIT;
    return width - gms_painter_text_width(painter, " s", GMS_TEXT_BOLD) <= room ? NUMBERS_BARE
                                                                                : NUMBERS_NONE;
}

static void draw_seconds(GmsPainter *painter, Numbers numbers, GmsBox tile, double seconds,
                         GmsTextStyle style, GdkRGBA color)
{
    if (seconds <= 0 || numbers == NUMBERS_NONE)
        return;

    GmsShortText text = gms_format_seconds(seconds);
    if (numbers == NUMBERS_BARE) {
        if (!g_str_has_suffix(text.text, " s")) /* milliseconds are nothing without their unit */
            return;
        text.text[strlen(text.text) - strlen(" s")] = '\0';
    }
    gms_painter_text(painter, tile, text.text, GMS_TEXT_CENTRE | style, color);
}

static void draw_whole_times(GmsHeatMap *self, GmsPainter *painter, const GmsChartFrame *frame,
                             Numbers numbers)
{
    const GmsColumns *columns = &frame->columns;
    GmsRankAxis *axis = frame->axis;
    double longest = spread_of(self)->whole.max;

    for (guint32 column = columns->first; column < columns->end; column += columns->step) {
        guint32 slot = gms_rank_axis_pick(axis, columns, column, axis->seconds);
        double seconds = axis->seconds[axis->positions[slot]];
        GmsBox tile = inset(in_row(self, frame, gms_chart_frame_column(frame, slot), GMS_NONE),
                            has_tiles(frame), 1);
        gboolean outlier = gms_rank_axis_is_outlier(axis, slot);
        GdkRGBA color =
            outlier ? gms_chart_outlier_color(painter) : gms_rgba_fade(painter->ink, 0.3);
        double part = seconds > 0 ? seconds / longest : 0;
        if (numbers != NUMBERS_NONE) { /* a gauge under the number */
            GmsBox gauge = {tile.x + 3, tile.y + tile.height - 3, tile.width - 6, 3};
            gms_painter_fill(painter, gauge, 1.5, gms_rgba_fade(painter->faint, 0.6));
            gauge.width *= part;
            gms_painter_fill(painter, gauge, 1.5, color);
            tile.height -= 3;
        } else {
            double height = ceil(tile.height * part);
            gms_painter_fill(painter,
                             (GmsBox){tile.x, tile.y + tile.height - height, tile.width, height},
                             has_tiles(frame) ? 2 : 0, color);
        }
        draw_seconds(painter, numbers, tile, seconds, outlier ? GMS_TEXT_BOLD : 0, painter->ink);
    }
}

/* Narrow cells go into a picture one pixel high, which costs far less than a shape for each. */
static void paint_stripes(GmsPainter *painter, cairo_surface_t *stripes, GmsBox box)
{
    cairo_surface_mark_dirty(stripes);
    cairo_set_source_surface(painter->cr, stripes, box.x, box.y);
    cairo_pattern_set_extend(cairo_get_source(painter->cr), CAIRO_EXTEND_REPEAT);
    cairo_pattern_set_filter(cairo_get_source(painter->cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(painter->cr, box.x, box.y, box.width, box.height);
    cairo_fill(painter->cr);
}

static void draw_cells(GmsHeatMap *self, GmsPainter *painter, const GmsChartFrame *frame,
                       Numbers numbers, guint32 row)
{
    const GmsSpread *spread = spread_of(self);
    const GmsColumns *columns = &frame->columns;
    guint32 function = spread->functions[row];
    g_autofree double *seconds = gms_spread_function_seconds(spread, function);
    double hottest =
        self->scale_by_row ? gms_spread_get_function(spread, function)->max : self->hottest_cell;
    cairo_surface_t *stripes = cairo_image_surface_create(CAIRO_FORMAT_RGB24, frame->plot.width, 1);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(stripes);

    for (guint32 column = columns->first; column < columns->end; column += columns->step) {
        guint32 slot = gms_rank_axis_pick(frame->axis, columns, column, seconds);
        double value = seconds[frame->axis->positions[slot]];
        GmsColor fill = gms_heat_color(gms_heat(value, hottest), painter->dark);
        GmsBox box = gms_chart_frame_column(frame, slot);
        if (has_tiles(frame)) {
            GmsBox tile = inset(in_row(self, frame, box, row), 1, 1);
            gms_painter_fill(painter, tile, MIN(RADIUS, floor(tile.width / 6)),
                             gms_color_to_rgba(fill, 1));
            draw_seconds(painter, numbers, tile, value, 0,
                         gms_color_to_rgba(gms_text_color_on(fill), 1));
            continue;
        }
        guint32 pixel = gms_color_to_hex(fill);
        int end = MIN(box.x + box.width - frame->plot.x, frame->plot.width);
        for (int x = MAX(box.x - frame->plot.x, 0); x < end; x++)
            pixels[x] = pixel;
    }
    if (!has_tiles(frame))
        paint_stripes(painter, stripes, inset(in_row(self, frame, frame->plot, row), 0, 1));
    cairo_surface_destroy(stripes);
}

static const GmsSpreadStats *stats_of(const GmsSpread *spread, guint32 row)
{
    return row != GMS_NONE ? gms_spread_get_function(spread, spread->functions[row])
                           : &spread->whole;
}

static void draw_labels(GmsHeatMap *self, GmsPainter *painter, const GmsChartFrame *frame,
                        guint32 row)
{
    const GmsSpread *spread = spread_of(self);
    const GmsSpreadStats *stats = stats_of(spread, row);
    GmsBox name = in_row(self, frame, frame->names, row);
    gboolean selected = row != GMS_NONE && row == self->selected_row;

    if (selected)
        gms_painter_fill(painter, inset(name, -5, 1), RADIUS + 1,
                         gms_rgba_fade(painter->accent, 0.2));
    gms_painter_text(painter, name,
                     row != GMS_NONE
                         ? gms_profile_function_short_name(spread->profile, spread->functions[row])
                         : _("All functions"),
                     row == GMS_NONE ? GMS_TEXT_BOLD : 0, painter->ink);
    /* An imbalance that noise can explain is only whispered. */
    gms_painter_text(painter, in_row(self, frame, frame->notes, row),
                     gms_format_percent(stats->imbalance).text,
                     GMS_TEXT_RIGHT | (stats->uneven ? GMS_TEXT_BOLD : 0),
                     stats->uneven ? painter->ink : painter->dim);
}

static void outline_cell(GmsHeatMap *self, GmsPainter *painter, const GmsChartFrame *frame,
                         GmsChartCell cell, GdkRGBA color)
{
    GmsBox box = in_row(self, frame, gms_chart_frame_column(frame, cell.slot), cell.row);

    gms_painter_clip(painter,
                     inset(cell.row != GMS_NONE ? rows_box(self, frame) : frame->plot, -2, 0));
    gms_painter_outline(painter, inset(box, has_tiles(frame) ? 0 : -2, 0), RADIUS, 2, color);
    cairo_restore(painter->cr);
}

static void gms_heat_map_draw(GmsRankChart *chart, GmsPainter *painter, const GmsChartFrame *frame)
{
    GmsHeatMap *self = GMS_HEAT_MAP(chart);

    if (!spread_of(self))
        return;

    GmsBox rows = rows_box(self, frame);
    Numbers numbers = choose_numbers(self, painter, frame);
    double top = gtk_adjustment_get_value(self->rows);
    guint32 end = MIN(ceil(top + rows.height / row_height(self, frame)), count_rows(self));
    gms_painter_text(painter, (GmsBox){frame->notes.x, 4, frame->notes.width, frame->line + 2},
                     _("Imbalance"), GMS_TEXT_RIGHT, painter->dim);
    draw_labels(self, painter, frame, GMS_NONE);
    gms_painter_clip(painter, frame->plot);
    draw_whole_times(self, painter, frame, numbers);
    cairo_restore(painter->cr);

    gms_painter_clip(painter,
                     (GmsBox){0, rows.y, gtk_widget_get_width(GTK_WIDGET(self)), rows.height});
    for (guint32 row = top; row < end; row++)
        draw_labels(self, painter, frame, row);
    cairo_restore(painter->cr);
    gms_painter_clip(painter, rows);
    for (guint32 row = top; row < end; row++)
        draw_cells(self, painter, frame, numbers, row);
    cairo_restore(painter->cr);

    GmsChartCell hot = gms_rank_chart_get_hot_cell(chart);
    if (hot.slot != GMS_NONE)
        outline_cell(self, painter, frame, hot, painter->dim);
    if (frame->axis->analysis->scope->shown->count == 1)
        for (guint32 slot = frame->columns.first; slot < frame->columns.end; slot++)
            if (gms_rank_axis_is_chosen(frame->axis, slot))
                outline_cell(self, painter, frame, (GmsChartCell){slot, self->selected_row},
                             painter->accent);
}

static GmsChartCell gms_heat_map_locate(GmsRankChart *chart, const GmsChartFrame *frame,
                                        guint32 column, double y)
{
    GmsHeatMap *self = GMS_HEAT_MAP(chart);
    double below = y - rows_box(self, frame).y;
    GmsChartCell cell = {GMS_NONE, GMS_NONE};
    g_autofree double *seconds = NULL;

    if (below >= 0) {
        guint32 row = gtk_adjustment_get_value(self->rows) + below / row_height(self, frame);
        if (row >= count_rows(self))
            return cell;
        cell.row = row;
        seconds = gms_spread_function_seconds(spread_of(self), spread_of(self)->functions[row]);
    }
    if (column != GMS_NONE)
        cell.slot = gms_rank_axis_pick(frame->axis, &frame->columns, column,
                                       seconds ? seconds : frame->axis->seconds);
    return cell;
}

static char *gms_heat_map_describe(GmsRankChart *chart, GmsChartCell cell)
{
    const GmsSpread *spread = spread_of(chart);
    GmsRankAxis *axis = gms_rank_chart_get_axis(chart);

    if (!spread)
        return NULL;

    guint32 function = cell.row != GMS_NONE ? spread->functions[cell.row] : GMS_NONE;
    if (cell.slot == GMS_NONE)
        return g_strdup(gms_profile_function_name(spread->profile, function));

    g_autofree char *rank = gms_describe_rank(axis, cell.slot);
    guint32 position = axis->positions[cell.slot];
    double whole = axis->seconds[position];
    if (cell.row == GMS_NONE)
        return g_strdup_printf(_("%s\n%s sampled; the median is %s"), rank,
                               gms_format_seconds(whole).text,
                               gms_format_seconds(spread->median_seconds).text);

    g_autofree double *seconds = gms_spread_function_seconds(spread, function);
    return g_strdup_printf(_("%s\n%s\n%s, which is %s of this rank; the mean is %s"), rank,
                           gms_profile_function_short_name(spread->profile, function),
                           gms_format_seconds(seconds[position]).text,
                           gms_format_percent(whole > 0 ? seconds[position] / whole : 0).text,
                           gms_format_seconds(stats_of(spread, cell.row)->mean).text);
}

static guint32 gms_heat_map_get_function(GmsRankChart *chart, guint32 row)
{
    return spread_of(chart)->functions[row];
}

static guint32 gms_heat_map_step_row(GmsRankChart *chart, guint32 row, int steps)
{
    gint64 next = MIN((row != GMS_NONE ? (gint64)row : -1) + steps, (gint64)count_rows(chart) - 1);

    gtk_adjustment_clamp_page(GMS_HEAT_MAP(chart)->rows, next, next + 1);
    return next >= 0 ? (guint32)next : GMS_NONE;
}

static gboolean gms_heat_map_scroll(GmsRankChart *chart, double pixels)
{
    GmsHeatMap *self = GMS_HEAT_MAP(chart);
    GmsChartFrame frame = gms_rank_chart_get_frame(chart);

    gtk_adjustment_set_value(self->rows, gtk_adjustment_get_value(self->rows) +
                                             pixels / row_height(self, &frame));
    return gtk_adjustment_get_page_size(self->rows) < count_rows(self);
}

static void gms_heat_map_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GmsHeatMap *self = GMS_HEAT_MAP(widget);

    if (!spread_of(self))
        return;

    GmsChartFrame frame = gms_rank_chart_get_frame(GMS_RANK_CHART(self));
    double count = count_rows(self);
    double page = MIN(rows_box(self, &frame).height / row_height(self, &frame), count);
    gtk_adjustment_configure(self->rows, MIN(gtk_adjustment_get_value(self->rows), count - page), 0,
                             count, 1, page, page);
    if (self->reveal_pending && self->selected_row != GMS_NONE)
        gtk_adjustment_clamp_page(self->rows, self->selected_row, self->selected_row + 1);
    self->reveal_pending = FALSE;
}

void gms_heat_map_reload(GmsHeatMap *self)
{
    self->hottest_cell = 0;
    for (guint32 row = 0; row < count_rows(self); row++)
        self->hottest_cell = MAX(self->hottest_cell, stats_of(spread_of(self), row)->max);
    gms_heat_map_select(self, GMS_NONE);
}

void gms_heat_map_select(GmsHeatMap *self, guint32 function)
{
    self->selected_row = GMS_NONE;
    for (guint32 row = 0; row < count_rows(self); row++)
        if (spread_of(self)->functions[row] == function)
            self->selected_row = row;
    gms_rank_chart_set_row(GMS_RANK_CHART(self), self->selected_row);
    self->reveal_pending = TRUE;
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

void gms_heat_map_set_scale_by_row(GmsHeatMap *self, gboolean by_row)
{
    self->scale_by_row = by_row;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

GtkAdjustment *gms_heat_map_get_rows(GmsHeatMap *self)
{
    return self->rows;
}

GmsBox gms_heat_map_get_cell_box(GmsHeatMap *self, GmsChartCell cell)
{
    GmsChartFrame frame = gms_rank_chart_get_frame(GMS_RANK_CHART(self));

    return in_row(self, &frame, gms_chart_frame_column(&frame, cell.slot), cell.row);
}

static void gms_heat_map_finalize(GObject *object)
{
    g_object_unref(GMS_HEAT_MAP(object)->rows);
    G_OBJECT_CLASS(gms_heat_map_parent_class)->finalize(object);
}

static void gms_heat_map_class_init(GmsHeatMapClass *class)
{
    GmsRankChartClass *chart_class = GMS_RANK_CHART_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_heat_map_finalize;
    GTK_WIDGET_CLASS(class)->size_allocate = gms_heat_map_size_allocate;
    chart_class->draw = gms_heat_map_draw;
    chart_class->locate = gms_heat_map_locate;
    chart_class->describe = gms_heat_map_describe;
    chart_class->get_function = gms_heat_map_get_function;
    chart_class->step_row = gms_heat_map_step_row;
    chart_class->scroll = gms_heat_map_scroll;
}

static void gms_heat_map_init(GmsHeatMap *self)
{
    self->selected_row = GMS_NONE;
    self->rows = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->rows, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}
