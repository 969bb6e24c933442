/* A frame of the timeline: its picture, and around that what changes with every move. */
#include "app/timeline/canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/widgets/drawing.h"

#define TICK_SPACING 84
#define MARGIN 8
#define VEIL_OPACITY 0.45

typedef struct {
    GmsTimelineCanvas *canvas;
    GtkSnapshot *snapshot;
    graphene_rect_t plot;
    PangoLayout *plain, *bold;
    GdkRGBA ink, dim, accent, paper;
} Frame;

static void fill(const Frame *frame, double x, double y, double width, double height, GdkRGBA color)
{
    if (width > 0 && height > 0)
        gtk_snapshot_append_color(frame->snapshot, &color,
                                  &GRAPHENE_RECT_INIT(x, y, width, height));
}

static void write_text(const Frame *frame, PangoLayout *layout, const char *text,
                       graphene_rect_t area, float xalign, GdkRGBA color)
{
    pango_layout_set_text(layout, text, -1);
    pango_layout_set_width(layout, (int)area.size.width * PANGO_SCALE);
    gms_draw_text(frame->snapshot, layout, &area, xalign, &color);
}

static int measure_text(PangoLayout *layout, const char *text)
{
    pango_layout_set_text(layout, text, -1);
    pango_layout_set_width(layout, -1);
    return gms_layout_width(layout);
}

static double place_time(const Frame *frame, double time)
{
    double left = frame->plot.origin.x;

    return CLAMP(round(gms_timeline_canvas_x_of(frame->canvas, time)), left,
                 left + frame->plot.size.width);
}

/* 1, 2 or 5 times a power of ten. */
static double choose_step(const Frame *frame)
{
    GmsSpan window = frame->canvas->window;
    double least = (window.to - window.from) * TICK_SPACING *
                   gms_style_get_text_scale(GTK_WIDGET(frame->canvas)) / frame->plot.size.width;
    double power = pow(10, floor(log10(least)));

    return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static gboolean is_in_span(const Frame *frame, double left, double right)
{
    for (guint role = 0; role < GMS_N_SPANS; role++) {
        GmsSpan span = frame->canvas->spans[role];

        if (!gms_span_is_empty(span) && right >= place_time(frame, span.from) &&
            left <= place_time(frame, span.to))
            return TRUE;
    }
    return FALSE;
}

static void draw_ruler(const Frame *frame)
{
    GmsSpan window = frame->canvas->window;
    double step = choose_step(frame), height = frame->plot.origin.y;
    double end = frame->plot.origin.x + frame->plot.size.width;

    for (gint64 tick = (gint64)ceil(window.from / step); (double)tick * step <= window.to; tick++) {
        double x = place_time(frame, (double)tick * step);
        GmsShortText text = gms_format_time((double)tick * step, step);
        int width = measure_text(frame->plain, text.text);

        fill(frame, x, height - 11, 1, 9, gms_rgba_fade(frame->ink, 0.3));
        if (x + 4 + width <= end && !is_in_span(frame, x, x + 4 + width))
            write_text(frame, frame->plain, text.text,
                       GRAPHENE_RECT_INIT(x + 4, 1, width + 1, height - 1), 0, frame->dim);
    }
}

/* Until the picture of a new window is ready, the old one is stretched into its place. */
static void draw_picture(const Frame *frame)
{
    const GmsPicture *picture = frame->canvas->picture;
    const GmsPictureRequest *request = &picture->request;
    graphene_rect_t plot = frame->plot;
    double left = round(gms_timeline_canvas_x_of(frame->canvas, request->window.from));
    double right = round(gms_timeline_canvas_x_of(frame->canvas, request->window.to));

    for (guint i = 0; i < picture->rows->len; i++) {
        const GmsTrackRow *row = &g_array_index(picture->rows, GmsTrackRow, i);

        fill(frame, plot.origin.x, plot.origin.y + row->y, plot.size.width,
             gms_track_row_get_fill_height(row), gms_rgba_fade(frame->ink, 0.04));
    }
    /* A renderer may make a copy as large as the stretched picture. */
    if (right - left > 8 * plot.size.width || right <= left)
        return;
    gtk_snapshot_push_clip(frame->snapshot, &plot);
    gtk_snapshot_append_texture(
        frame->snapshot, frame->canvas->texture,
        &GRAPHENE_RECT_INIT(left, plot.origin.y, right - left,
                            request->tracks_height + request->memory_height));
    gtk_snapshot_pop(frame->snapshot);
}

static void label_row(const Frame *frame, double y, double height, const char *name,
                      const char *figure, PangoLayout *layout, GdkRGBA color)
{
    double right = frame->plot.origin.x + frame->plot.size.width;
    double end = gtk_widget_get_width(GTK_WIDGET(frame->canvas));

    y += frame->plot.origin.y;
    write_text(frame, layout, name,
               GRAPHENE_RECT_INIT(MARGIN, y, frame->plot.origin.x - 2 * MARGIN, height), 1, color);
    if (figure)
        write_text(frame, layout, figure,
                   GRAPHENE_RECT_INIT(right + 2, y, end - right - MARGIN, height), 1, color);
}

static gboolean is_named(const Frame *frame, const GmsTrackRow *row)
{
    return row->height >= frame->canvas->picture->request.label_height ||
           frame->canvas->picture->rows->len <= 2;
}

static gboolean is_near_named_row(const Frame *frame, double top, double bottom)
{
    const GArray *rows = frame->canvas->picture->rows;

    for (guint i = 0; i < rows->len; i++) {
        const GmsTrackRow *row = &g_array_index(rows, GmsTrackRow, i);

        if (is_named(frame, row) && top < row->y + row->height && bottom > row->y)
            return TRUE;
    }
    return FALSE;
}

static void draw_labels(const Frame *frame)
{
    GmsTimelineCanvas *canvas = frame->canvas;
    const GmsPicture *picture = canvas->picture;
    const GmsTrackRow *hovered = gms_timeline_canvas_row_at(canvas, canvas->pointer.y);
    int line = picture->request.label_height, free_from = 0;
    gboolean shows_all = TRUE;

    for (guint i = 0; i < picture->rows->len; i++)
        shows_all &= g_array_index(picture->rows, GmsTrackRow, i).is_chosen;
    for (guint i = 0; i < picture->rows->len; i++) {
        const GmsTrackRow *row = &g_array_index(picture->rows, GmsTrackRow, i);
        int top = row->y + (row->height - line) / 2;
        gboolean is_marked = shows_all ? i == picture->busiest : row->is_chosen;
        GdkRGBA color = is_marked && !shows_all       ? frame->accent
                        : is_marked || row == hovered ? frame->ink
                                                      : frame->dim;
        g_autofree char *share = picture->timeline->metrics.unit == GMS_UNIT_SECONDS
                                     /* Translators: a whole percentage. */
                                     ? g_strdup_printf(_("%.0f%%"), 100 * row->work)
                                     : NULL;

        if (is_named(frame, row)) {
            label_row(frame, row->y, gms_track_row_get_fill_height(row),
                      gms_timeline_canvas_name_track(canvas, row->track), share,
                      is_marked ? frame->bold : frame->plain, color);
        } else if (top >= free_from && top + line <= picture->request.tracks_height &&
                   !is_near_named_row(frame, top - 2, top + line + 2)) {
            label_row(frame, top, line, gms_timeline_canvas_name_track(canvas, row->track), NULL,
                      frame->plain, frame->dim);
            free_from = top + 2 * line;
        }
    }
    if (picture->timeline->metrics.unit == GMS_UNIT_SECONDS)
        /* Translators: over the share of the time that each thread or rank did not wait. */
        label_row(frame, 1 - frame->plot.origin.y, frame->plot.origin.y - 1, "", _("Busy"),
                  frame->plain, frame->dim);
}

static void draw_memory_label(const Frame *frame)
{
    const GmsPicture *picture = frame->canvas->picture;
    const GmsPictureRequest *request = &picture->request;
    g_autofree char *peak =
        g_format_size_full((guint64)MIN(picture->peak_memory, 1e19), G_FORMAT_SIZE_IEC_UNITS);

    label_row(frame, request->tracks_height, request->memory_height, _("Memory"), peak,
              frame->plain, frame->dim);
}

/* What neither span holds is faded. */
static void draw_veil(const Frame *frame)
{
    const GmsSpan *spans = frame->canvas->spans;
    gboolean baseline_first = spans[GMS_SPAN_BASELINE].from < spans[GMS_SPAN_SHOWN].from;
    GdkRGBA veil = gms_rgba_fade(frame->paper, VEIL_OPACITY);
    graphene_rect_t plot = frame->plot;
    double left = plot.origin.x;

    if (gms_span_is_empty(spans[GMS_SPAN_SHOWN]))
        return;
    for (guint i = 0; i < GMS_N_SPANS; i++) {
        GmsSpan span = spans[baseline_first ? GMS_N_SPANS - 1 - i : i];

        if (gms_span_is_empty(span))
            continue;
        fill(frame, left, plot.origin.y, place_time(frame, span.from) - left, plot.size.height,
             veil);
        left = MAX(left, place_time(frame, span.to));
    }
    fill(frame, left, plot.origin.y, plot.origin.x + plot.size.width - left, plot.size.height,
         veil);
}

static void draw_span(const Frame *frame, GmsSpanRole role)
{
    GmsSpan span = frame->canvas->spans[role];
    GdkRGBA color = role == GMS_SPAN_SHOWN ? frame->accent : frame->dim;
    double left = place_time(frame, span.from), right = place_time(frame, span.to);
    double top = frame->plot.origin.y;
    GmsShortText length = gms_format_duration(span.to - span.from);
    /* Translators: %s is the length of the span of time that another is compared with. */
    g_autofree char *named = g_strdup_printf(_("Baseline, %s"), length.text);
    const char *text =
        role == GMS_SPAN_BASELINE && measure_text(frame->bold, named) + MARGIN < right - left
            ? named
            : length.text;

    if (gms_span_is_empty(span) || span.to < frame->canvas->window.from ||
        span.from > frame->canvas->window.to)
        return;

    graphene_rect_t bar = GRAPHENE_RECT_INIT(left - 1, 2, right - left + 2, top - 2);
    GskRoundedRect shape;
    gsk_rounded_rect_init(&shape, &bar, &GRAPHENE_SIZE_INIT(5, 5), &GRAPHENE_SIZE_INIT(5, 5),
                          &GRAPHENE_SIZE_INIT(0, 0), &GRAPHENE_SIZE_INIT(0, 0));
    gtk_snapshot_push_rounded_clip(frame->snapshot, gsk_rounded_rect_normalize(&shape));
    gtk_snapshot_append_color(frame->snapshot, &frame->paper, &bar);
    gtk_snapshot_append_color(frame->snapshot, &color, &bar);
    gtk_snapshot_pop(frame->snapshot);
    if (measure_text(frame->bold, text) + 2 < right - left)
        write_text(frame, frame->bold, text, bar, 0.5F, frame->paper);
    if (span.from >= frame->canvas->window.from)
        fill(frame, left - 1, top, 1, frame->plot.size.height, color);
    if (span.to <= frame->canvas->window.to)
        fill(frame, right, top, 1, frame->plot.size.height, color);
}

static void draw_cursors(const Frame *frame)
{
    GmsTimelineCanvas *canvas = frame->canvas;
    graphene_rect_t plot = frame->plot;

    if (graphene_rect_contains_point(&plot, &canvas->pointer) && !canvas->is_editing)
        fill(frame, floorf(canvas->pointer.x), plot.origin.y, 1, plot.size.height,
             gms_rgba_fade(frame->ink, 0.45));
    if (!gtk_widget_has_visible_focus(GTK_WIDGET(canvas)))
        return;
    fill(frame, place_time(frame, canvas->cursor_time) - 1, plot.origin.y, 2, plot.size.height,
         frame->ink);
    for (guint i = 0; canvas->picture && i < canvas->picture->rows->len; i++) {
        const GmsTrackRow *row = &g_array_index(canvas->picture->rows, GmsTrackRow, i);

        if (row->track == canvas->cursor_track)
            gms_draw_outline(frame->snapshot,
                             &GRAPHENE_RECT_INIT(3, plot.origin.y + row->y - 1,
                                                 gtk_widget_get_width(GTK_WIDGET(canvas)) - 6,
                                                 gms_track_row_get_fill_height(row) + 2),
                             &frame->accent);
    }
}

void gms_timeline_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(widget);
    g_autoptr(PangoLayout) plain = gms_numeric_layout_new(widget, NULL);
    g_autoptr(PangoLayout) bold = gms_numeric_layout_new(widget, NULL);
    Frame frame = {self,
                   snapshot,
                   gms_timeline_canvas_get_plot(self),
                   plain,
                   bold,
                   .ink = gms_ink(widget, 1),
                   .dim = gms_ink(widget, gms_dim_opacity()),
                   .accent = gms_accent(widget)};

    if (!self->tracks)
        return;
    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "view_bg_color",
                                   &frame.paper);
    pango_attr_list_insert(pango_layout_get_attributes(bold),
                           pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_ellipsize(plain, PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_ellipsize(bold, PANGO_ELLIPSIZE_MIDDLE);

    draw_ruler(&frame);
    if (self->picture) {
        draw_picture(&frame);
        draw_labels(&frame);
    }
    if (self->picture && self->picture->memory)
        draw_memory_label(&frame);
    draw_veil(&frame);
    draw_span(&frame, GMS_SPAN_BASELINE);
    draw_span(&frame, GMS_SPAN_SHOWN);
    draw_cursors(&frame);
}
