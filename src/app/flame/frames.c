#include "app/flame/frames.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/graph/marks.h"
#include "app/style.h"
#include "graph/painter.h"
#include "model/counterparts.h"

#define MARGIN 8
#define NARROWEST_FRAME 0.6
#define NARROWEST_LABEL 44
#define TEXT_PADDING 6

const GmsFlameFrame *gms_flame_frame(const GmsFlameFrames *flame, guint32 index)
{
    return &g_array_index(flame->frames, GmsFlameFrame, index);
}

GmsRect gms_flame_frame_rect(const GmsFlameFrames *flame, guint32 index)
{
    const GmsFlameFrame *frame = gms_flame_frame(flame, index);
    const GmsFlameFrame *zoomed = gms_flame_frame(flame, flame->zoomed);
    double room = flame->width - 2 * MARGIN;
    double scale = zoomed->seconds > 0 ? room / zoomed->seconds : 0;
    double left = fmax((frame->start - zoomed->start) * scale, 0);
    double right = fmin((frame->start + frame->seconds - zoomed->start) * scale, room);

    return (GmsRect){MARGIN + left, 2 + frame->depth * flame->row_height - flame->scrolled,
                     right - left >= NARROWEST_FRAME ? right - left : 0, flame->row_height};
}

char *gms_flame_frame_describe(const GmsFlameFrames *flame, guint32 index)
{
    const GmsFlameFrame *frame = gms_flame_frame(flame, index);
    const GmsTally *tally = flame->analysis->tally;
    GmsShortText seconds = gms_format_seconds(frame->seconds);

    if (frame->function == GMS_NONE)
        return g_strdup_printf(_("%s\nSampled time: %s"), tally->profile->name, seconds.text);
    return g_strdup_printf(
        _("%s\nEstimated time on this path: %s (%s)\nSelf time on this path: %s"),
        gms_profile_function_name(tally->profile, frame->function), seconds.text,
        gms_format_percent(gms_tally_share(tally, frame->seconds)).text,
        gms_format_seconds(frame->self_seconds).text);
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
        const GmsFlameFrame *frame = gms_flame_frame(flame, i);
        if (frame->function != selection->function)
            continue;
        gboolean by_caller = selection->kind == GMS_SELECTED_ARC &&
                             gms_flame_frame(flame, frame->parent)->function == selection->caller;
        double merit = 4 * by_caller + 2 * (gms_flame_frame_rect(flame, i).width > 0) +
                       gms_tally_share(flame->analysis->tally, frame->seconds);
        if (merit > best) {
            best = merit;
            found = i;
        }
    }
    return found;
}

guint32 gms_flame_step(const GmsFlameFrames *flame, guint32 index, int dx, int dy)
{
    const GmsFlameFrame *from = gms_flame_frame(flame, index);
    guint32 found = GMS_NONE;
    double nearest = G_MAXDOUBLE;

    if (dy != 0)
        return dy < 0 ? from->parent : from->n_children > 0 ? from->first_child : GMS_NONE;
    for (guint32 i = 0; i < flame->frames->len; i++) {
        const GmsFlameFrame *frame = gms_flame_frame(flame, i);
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
        const GmsFlameFrame *parent = gms_flame_frame(to, found);
        guint32 function =
            profile == other ? path[step] : gms_profile_find_like(profile, other, path[step]);
        for (guint32 i = 0; i < parent->n_children; i++)
            if (gms_flame_frame(to, parent->first_child + i)->function == function)
                found = parent->first_child + i;
    }
    return found;
}

/* A function has the colour here that it has in the call graph. */
static GmsColor frame_color(const GmsFlameFrames *flame, guint32 function, gboolean dark)
{
    const GmsTally *tally = flame->analysis->tally;
    const GmsDiff *diff = flame->analysis->diff;
    GmsColor ink = gms_theme(dark, FALSE).ink, color = gms_heat_color(0, dark);

    if (function != GMS_NONE && diff) {
        const GmsDiffRow *row = gms_diff_find_after(diff, function);
        color = gms_change_color(row ? row->self.color : 0, dark);
    } else if (function != GMS_NONE) {
        color = gms_heat_color(
            gms_heat(tally->functions[function].self_seconds, tally->hottest_seconds), dark);
    }
    /* Frames have no outline, so the coldest need a little more to stand out. */
    return gms_color_mix(color, ink, 0.035);
}

static GmsShortText frame_figure(const GmsFlameFrames *flame, const GmsFlameFrame *frame)
{
    const GmsDiff *diff = flame->analysis->diff;
    const GmsDiffRow *row =
        diff && frame->function != GMS_NONE ? gms_diff_find_after(diff, frame->function) : NULL;

    if (row && row->self.significant)
        return gms_format_seconds_change(row->self.seconds);
    return gms_format_percent(gms_tally_share(flame->analysis->tally, frame->seconds));
}

static void draw_label(const GmsFlameFrames *flame, const GmsFlameFrame *frame, GmsRect rect,
                       PangoLayout *text, cairo_t *cr)
{
    const GmsProfile *profile = flame->analysis->tally->profile;
    const char *name = frame->function == GMS_NONE
                           ? profile->name
                           : gms_profile_function_short_name(profile, frame->function);
    double room = rect.width - 2 * TEXT_PADDING;
    int name_width, width, height;
    g_autofree char *fitted = gms_fit_name_in_layout(name, room, text);

    pango_layout_set_text(text, fitted, -1);
    pango_layout_get_pixel_size(text, &name_width, &height);
    double y = round(rect.y + (rect.height - height) / 2);
    cairo_move_to(cr, round(rect.x) + TEXT_PADDING, y);
    pango_cairo_show_layout(cr, text);
    if (!g_str_equal(fitted, name))
        return;

    pango_layout_set_text(text, frame_figure(flame, frame).text, -1);
    pango_layout_get_pixel_size(text, &width, NULL);
    cairo_move_to(cr, round(rect.x + rect.width) - TEXT_PADDING - width, y);
    if (name_width + TEXT_PADDING + width <= room)
        pango_cairo_show_layout(cr, text);
}

void gms_flame_draw(const GmsFlameFrames *flame, GtkWidget *widget, cairo_t *cr)
{
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(widget, NULL);
    gboolean high_contrast = adw_style_manager_get_high_contrast(adw_style_manager_get_default());
    GmsTheme theme = gms_theme(gms_style_is_dark(), high_contrast);
    GmsRect area = gms_cairo_get_clip(cr);
    guint32 selected =
        flame->current == GMS_NONE ? GMS_NONE : gms_flame_frame(flame, flame->current)->function;

    for (guint32 i = 0; i < flame->frames->len; i++) {
        const GmsFlameFrame *frame = gms_flame_frame(flame, i);
        GmsRect rect = gms_flame_frame_rect(flame, i);
        if (rect.width == 0 || !gms_rect_overlaps(rect, area))
            continue;

        GmsColor fill = frame_color(flame, frame->function, theme.dark);
        if (frame->depth < gms_flame_frame(flame, flame->zoomed)->depth)
            fill = gms_color_mix(fill, theme.background, 0.55);
        rect.width -= fmin(2, rect.width / 3);
        rect.height -= 2;
        gms_cairo_rounded_rect(cr, rect, rect.width > 4 ? fmin(5, rect.width / 3) : 0);
        gms_cairo_set_color(cr, fill, 1);
        cairo_fill_preserve(cr);

        gboolean marked = i == flame->current || (i > 0 && frame->function == selected);
        if (marked || high_contrast) {
            gms_cairo_set_color(cr, marked ? gms_accent_color() : theme.line, 1);
            cairo_set_line_width(cr, i == flame->current ? 2.2 : 1);
            cairo_stroke(cr);
        }
        cairo_new_path(cr);
        gms_cairo_set_color(cr, gms_text_color_on(fill), 1);
        if (rect.width >= NARROWEST_LABEL)
            draw_label(flame, frame, rect, text, cr);
    }
}
