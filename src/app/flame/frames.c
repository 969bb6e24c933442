#include "app/flame/frames.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/widgets/drawing.h"
#include "graph/draw/painter.h"
#include "model/diff/counterparts.h"
#include "model/labels.h"
#include "model/range.h"
#include "model/wording.h"

#define MARGIN 8
#define NARROWEST_FRAME 0.6
#define NARROWEST_OUTLINE 8
#define NARROWEST_LABEL 44
#define TEXT_PADDING 6
#define MOST_LINES_HIGH 4
/* Thinner frames are hairlines, which get no say in the height of the rows. */
#define NOTABLE_SHARE 0.002

const GmsCallNode *gms_flame_frame(const GmsFlameFrames *flame, guint32 index)
{
    return &g_array_index(flame->frames, GmsCallNode, index);
}

void gms_flame_fit(GmsFlameFrames *flame, double width, double height, double line_height)
{
    double least = NOTABLE_SHARE * gms_flame_frame(flame, 0)->cost;
    guint32 rows = 1;

    for (guint32 i = 0; i < flame->frames->len; i++)
        if (gms_flame_frame(flame, i)->cost > least)
            rows = MAX(rows, gms_flame_frame(flame, i)->depth + 1);
    flame->width = width;
    flame->line_height = line_height;
    flame->row_height = CLAMP(floor((height - MARGIN) / rows), line_height + 2 * TEXT_PADDING,
                              MOST_LINES_HIGH * line_height + 2 * TEXT_PADDING);
}

GmsRect gms_flame_frame_rect(const GmsFlameFrames *flame, guint32 index)
{
    const GmsCallNode *frame = gms_flame_frame(flame, index);
    const GmsCallNode *zoomed = gms_flame_frame(flame, flame->zoomed);
    double room = flame->width - 2 * MARGIN;
    double scale = zoomed->cost > 0 ? room / zoomed->cost : 0;
    double left = fmax((frame->start - zoomed->start) * scale, 0);
    double right = fmin((frame->start + frame->cost - zoomed->start) * scale, room);

    return (GmsRect){MARGIN + left, 2 + frame->depth * flame->row_height - flame->scrolled,
                     right - left >= NARROWEST_FRAME ? right - left : 0, flame->row_height};
}

/* NULL unless it is a function in a comparison. */
static const GmsChange *find_change(const GmsFlameFrames *flame, guint32 function)
{
    const GmsDiff *diff = flame->analysis->diff;
    const GmsDiffRow *row =
        diff && function != GMS_NONE ? gms_diff_find_after(diff, function) : NULL;

    return row ? &row->self : NULL;
}

char *gms_flame_frame_describe(const GmsFlameFrames *flame, guint32 index)
{
    const GmsCallNode *frame = gms_flame_frame(flame, index);
    const GmsTally *tally = flame->analysis->tally;
    const GmsChange *change = find_change(flame, frame->function);
    GmsShortText cost = gms_format_cost(tally->unit, frame->cost);
    GString *text = g_string_new(frame->function == GMS_NONE
                                     ? tally->profile->name
                                     : gms_profile_function_name(tally->profile, frame->function));

    if (frame->function == GMS_NONE) {
        gms_text_add_line(text, _("Sampled time: %s"), cost.text);
        return g_string_free(text, FALSE);
    }
    if (frame->skips_calls)
        gms_text_add_line(text, "%s",
                          _("It is in a cycle, and the calls that lead to it are not known."));
    gms_total_add_lines(text, tally, GMS_WORDING_PATH_LINE, frame->cost, frame->range);
    gms_text_add_line(text, _("Self time on this path: %s"),
                      gms_format_cost(tally->unit, frame->self_cost).text);
    if (change && change->significant) {
        gms_text_add_line(text, _("Change in self time, on all paths: %s"),
                          gms_format_cost_change(tally->unit, change->cost).text);
    }
    return g_string_free(text, FALSE);
}

guint32 gms_flame_count_rows(const GmsFlameFrames *flame)
{
    guint32 rows = 0;

    for (guint32 i = 0; i < flame->frames->len; i++)
        if (gms_flame_frame_rect(flame, i).width > 0)
            rows = MAX(rows, gms_flame_frame(flame, i)->depth + 1);
    return rows;
}

guint32 gms_flame_frame_at(const GmsFlameFrames *flame, GmsPoint point)
{
    for (guint32 i = 0; i < flame->frames->len; i++)
        if (gms_rect_holds(gms_flame_frame_rect(flame, i), point))
            return i;
    return GMS_NONE;
}

guint32 gms_flame_find(const GmsFlameFrames *flame, const GmsSelection *selection)
{
    guint32 found = GMS_NONE;
    double best = 0;

    for (guint32 i = 1; i < flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(flame, i);
        if (frame->function != selection->function)
            continue;
        gboolean by_caller = selection->kind == GMS_SELECTED_ARC &&
                             gms_flame_frame(flame, frame->parent)->function == selection->caller;
        double merit = 4 * by_caller + 2 * (gms_flame_frame_rect(flame, i).width > 0) +
                       gms_tally_share(flame->analysis->tally, frame->cost);
        if (merit > best) {
            best = merit;
            found = i;
        }
    }
    return found;
}

guint32 gms_flame_step(const GmsFlameFrames *flame, guint32 index, int dx, int dy)
{
    const GmsCallNode *from = gms_flame_frame(flame, index);
    guint32 found = GMS_NONE;
    double nearest = G_MAXDOUBLE;

    if (dy != 0)
        return dy < 0 ? from->parent : from->n_children > 0 ? from->first_child : GMS_NONE;
    for (guint32 i = 0; i < flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(flame, i);
        double distance = dx * (frame->start - from->start);
        if (frame->depth == from->depth && distance > 0 && distance < nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

guint32 gms_flame_find_like(const GmsFlameFrames *to, const GmsFlameFrames *from, guint32 index)
{
    const GmsProfile *profile = to->analysis->tally->profile;
    const GmsProfile *other = from->analysis->tally->profile;
    guint32 depth = gms_flame_frame(from, index)->depth, found = 0;
    g_autofree guint32 *path = g_new0(guint32, depth + 1);

    for (guint32 at = index; at != 0; at = gms_flame_frame(from, at)->parent)
        path[gms_flame_frame(from, at)->depth] = gms_flame_frame(from, at)->function;
    for (guint32 step = 1; step <= depth && gms_flame_frame(to, found)->depth + 1 == step; step++) {
        const GmsCallNode *parent = gms_flame_frame(to, found);
        guint32 function =
            profile == other ? path[step] : gms_profile_find_like(profile, other, path[step]);
        for (guint32 i = 0; i < parent->n_children; i++)
            if (gms_flame_frame(to, parent->first_child + i)->function == function)
                found = parent->first_child + i;
    }
    return found;
}

/* A function has the colour here that it has in the call graph. */
static GmsColor frame_color(const GmsFlameFrames *flame, guint32 function, const GmsTheme *theme)
{
    const GmsTally *tally = flame->analysis->tally;
    const GmsChange *change = find_change(flame, function);
    double self_cost = function == GMS_NONE ? 0 : tally->functions[function].self_cost;
    GmsColor color = flame->analysis->diff
                         ? gms_change_color(change ? change->color : 0, theme->dark)
                         : gms_heat_color(gms_heat(self_cost, tally->hottest_cost), theme->dark);

    /* Frames have no outline, so the coldest need a little more to stand out. */
    return gms_color_mix(color, theme->ink, 0.035);
}

static GmsShortText frame_figure(const GmsFlameFrames *flame, const GmsCallNode *frame)
{
    const GmsChange *change = find_change(flame, frame->function);

    if (change && change->significant)
        return gms_format_cost_change(flame->analysis->tally->unit, change->cost);
    return gms_format_total_share(flame->analysis->tally, frame->cost, frame->range);
}

static double set_text(PangoLayout *layout, const char *text)
{
    pango_layout_set_text(layout, text, -1);
    return gms_layout_width(layout);
}

static void show_text(cairo_t *cr, PangoLayout *layout, double x, double y)
{
    cairo_move_to(cr, round(x), round(y));
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

/* The name, and the figure under it in a high row, or else beside it if there is room. */
static void draw_label(const GmsFlameFrames *flame, const GmsCallNode *frame, GmsRect rect,
                       PangoLayout *layout, cairo_t *cr)
{
    const GmsProfile *profile = flame->analysis->tally->profile;
    const char *name = frame->function == GMS_NONE
                           ? profile->name
                           : gms_profile_function_label(profile, frame->function);
    GmsRect room = gms_rect_grow(rect, -TEXT_PADDING);
    gboolean two_lines = room.height >= 2 * flame->line_height;
    double y = room.y + (room.height - (two_lines ? 2 : 1) * flame->line_height) / 2;
    g_autofree char *marked = g_strconcat(frame->skips_calls ? "? → " : "", name, NULL);
    g_autofree char *fitted = gms_fit_name_in_layout(marked, room.width, layout);
    double name_width = set_text(layout, fitted);

    show_text(cr, layout, room.x, y);

    double width = set_text(layout, frame_figure(flame, frame).text);
    if (two_lines && width <= room.width)
        show_text(cr, layout, room.x, y + flame->line_height);
    else if (g_str_equal(fitted, marked) && name_width + TEXT_PADDING + width <= room.width)
        show_text(cr, layout, room.x + room.width - width, y);
}

static void trace_frame(cairo_t *cr, GmsRect rect)
{
    gms_cairo_rounded_rect(cr, rect, rect.width > 4 ? fmin(5, rect.width / 3) : 0);
}

/* A line of the background lies inside the ring, since the accent may be the frame's own colour. */
static void ring_frame(cairo_t *cr, GmsRect rect, double width, GdkRGBA accent,
                       const GmsTheme *theme)
{
    if (rect.width > 4 * width) {
        trace_frame(cr, gms_rect_grow(rect, -width / 2));
        gms_cairo_set_color(cr, theme->background, 1);
        cairo_set_line_width(cr, width + 0.5);
        cairo_stroke(cr);
    }
    trace_frame(cr, rect);
    gdk_cairo_set_source_rgba(cr, &accent);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

static void outline_guess(cairo_t *cr, GmsRect rect, GmsColor fill)
{
    cairo_save(cr);
    trace_frame(cr, gms_rect_grow(rect, -0.5));
    gms_cairo_set_color(cr, gms_text_color_on(fill), 0.45);
    cairo_set_line_width(cr, 1);
    cairo_set_dash(cr, (const double[]){3, 3}, 2, 0);
    cairo_stroke(cr);
    cairo_restore(cr);
}

void gms_flame_draw(const GmsFlameFrames *flame, GtkWidget *widget, cairo_t *cr)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, NULL);
    GmsTheme theme = gms_theme(gms_style_is_dark(), gms_style_is_high_contrast());
    GdkRGBA accent = gms_accent(widget);
    GmsRect area = gms_cairo_get_clip(cr);
    guint32 selected =
        flame->current == GMS_NONE ? GMS_NONE : gms_flame_frame(flame, flame->current)->function;

    for (guint32 i = 0; i < flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(flame, i);
        GmsRect rect = gms_flame_frame_rect(flame, i);
        if (rect.width == 0 || !gms_rect_overlaps(rect, area))
            continue;

        GmsColor fill = frame_color(flame, frame->function, &theme);
        if (frame->depth < gms_flame_frame(flame, flame->zoomed)->depth)
            fill = gms_color_mix(fill, theme.background, 0.55);
        rect.width -= fmin(2, rect.width / 3);
        rect.height -= 2;
        trace_frame(cr, rect);
        gms_cairo_set_color(cr, fill, 1);
        cairo_fill_preserve(cr);
        if (theme.high_contrast) {
            gms_cairo_set_color(cr, theme.line, 1);
            cairo_set_line_width(cr, 1);
            cairo_stroke(cr);
        }
        cairo_new_path(cr);

        if (rect.width >= NARROWEST_OUTLINE &&
            !gms_range_is_exact(flame->analysis->tally, frame->range))
            outline_guess(cr, rect, fill);
        if (i == flame->current || (i > 0 && frame->function == selected))
            ring_frame(cr, rect, i == flame->current ? 2.2 : 1, accent, &theme);
        gms_cairo_set_color(cr, gms_text_color_on(fill), 1);
        if (rect.width >= NARROWEST_LABEL)
            draw_label(flame, frame, rect, layout, cr);
    }
}
