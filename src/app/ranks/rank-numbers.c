#include "app/ranks/rank-numbers.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/text.h"

#define PADDING 5
#define MARK_HEIGHT 3

typedef struct {
    GmsPen *pen;
    const GmsChartFrame *frame;
    GArray *taken; /* of GmsRect */
} Band;

static GmsShortText number_at(const GmsChartFrame *frame, guint32 slot)
{
    return gms_format_plain(gms_rank_axis_get_rank(frame->axis, slot)->number, 0);
}

static gboolean is_taken(const Band *band, double x, double width)
{
    for (guint i = 0; i < band->taken->len; i++) {
        GmsRect other = g_array_index(band->taken, GmsRect, i);
        if (x < other.x + other.width && other.x < x + width)
            return TRUE;
    }
    return FALSE;
}

/* An outlier keeps its colour when it is chosen, and gets a ring. Returns the text's colour. */
static GdkRGBA draw_pill(Band *band, guint32 slot, GmsRect box)
{
    GmsRankAxis *axis = band->frame->axis;
    gboolean outlier = gms_rank_axis_is_outlier(axis, slot);
    GdkRGBA fill = outlier ? gms_chart_outlier_color(band->pen) : band->pen->accent;

    gms_pen_fill(band->pen, box, box.height / 2, fill);
    if (outlier && gms_rank_axis_is_chosen(axis, slot))
        gms_pen_outline(band->pen, gms_rect_grow(box, 3), box.height, 2, band->pen->accent);
    return gms_color_to_rgba(gms_text_color_on((GmsColor){fill.red, fill.green, fill.blue}), 1);
}

/* Draws a rank's number, on a pill if it is marked, unless another number is in the way. */
static void draw_number(Band *band, guint32 slot, gboolean marked)
{
    const GmsChartFrame *frame = band->frame;
    GmsShortText number = number_at(frame, slot);
    GmsTextStyle style = GMS_TEXT_CENTRE | (marked ? GMS_TEXT_BOLD : 0);
    GmsRect column = gms_chart_frame_column(frame, slot);
    double centre = column.x + column.width / 2;

    /* Trying the centre alone first saves measuring the text of most that do not fit. */
    if (centre < frame->plot.x || centre > frame->plot.x + frame->plot.width ||
        is_taken(band, centre, 0))
        return;

    double width = gms_pen_text_width(band->pen, number.text, style) + 2 * PADDING;
    GmsRect box = {round(centre - width / 2), 4, width, frame->line + 2};
    if (is_taken(band, box.x, box.width) || (!marked && box.x + width > frame->notes.x))
        return;
    g_array_append_val(band->taken, box);

    GdkRGBA color = band->pen->dim;
    if (marked)
        color = draw_pill(band, slot, box);
    gms_pen_text(band->pen, box, number.text, style, color);
}

/* Marks each column that holds such a rank, and numbers it if wanted. */
static void draw_marks(Band *band, gboolean (*is_marked)(GmsRankAxis *, guint32), GdkRGBA color,
                       gboolean numbered)
{
    const GmsChartFrame *frame = band->frame;
    const GmsColumns *columns = &frame->columns;

    for (guint32 slot = columns->first; slot < columns->end; slot++) {
        if (!is_marked(frame->axis, slot))
            continue;
        GmsRect column = gms_chart_frame_column(frame, slot);
        double gap = column.width >= 12 ? 1 : 0;
        double left = MAX(column.x + gap, frame->plot.x);
        double right = MIN(column.x + column.width - gap, frame->plot.x + frame->plot.width);
        if (!numbered || columns->slot_width < 2 * frame->line)
            gms_pen_fill(band->pen,
                         (GmsRect){left, column.y - MARK_HEIGHT - 2, right - left, MARK_HEIGHT}, 0,
                         color);
        if (numbered)
            draw_number(band, slot, TRUE);
        slot += columns->step - 1 - slot % columns->step;
    }
}

void gms_draw_rank_numbers(GmsPen *pen, const GmsChartFrame *frame)
{
    const GmsScope *scope = frame->axis->analysis->scope;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(GmsRect));
    Band band = {pen, frame, taken};

    gms_pen_text(pen, (GmsRect){frame->names.x, 4, frame->names.width, frame->line + 2},
                 scope->profile->ranks_guessed ? _("Rank (guessed)") : _("Rank"), GMS_TEXT_LEFT,
                 pen->dim);
    draw_marks(&band, gms_rank_axis_is_chosen, pen->accent, scope->query.ranks->count == 1);
    draw_marks(&band, gms_rank_axis_is_outlier, gms_chart_outlier_color(pen), TRUE);

    GmsShortText highest =
        gms_format_plain(scope->profile->ranks[scope->query.ranks->size - 1].number, 0);
    double room = gms_pen_text_width(pen, highest.text, 0) + 2 * PADDING + 1;
    guint32 step = frame->columns.slot_width >= room
                       ? 1
                       : (guint32)gms_chart_round_step(1.5 * room / frame->columns.slot_width);
    for (guint32 slot = frame->columns.first / step * step; slot < frame->columns.end; slot += step)
        draw_number(&band, slot, FALSE);
}

char *gms_describe_rank(GmsRankAxis *axis, guint32 slot)
{
    const GmsRank *rank = gms_rank_axis_get_rank(axis, slot);
    gboolean outlier = gms_rank_axis_is_outlier(axis, slot);

    /* Translators: PID is a process id. An outlier is a rank that is unlike the others. */
    if (rank->pid >= 0)
        return g_strdup_printf(outlier ? _("Rank %u (PID %s), an outlier") : _("Rank %u (PID %s)"),
                               rank->number, gms_format_plain(rank->pid, 0).text);
    return g_strdup_printf(outlier ? _("Rank %u, an outlier") : _("Rank %u"), rank->number);
}
