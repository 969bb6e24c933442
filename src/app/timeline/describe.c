/* The timeline in words, for tooltips and screen readers. */
#include "app/timeline/canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#define LEAST_SHARE 0.005
#define LONGEST_NAME 60
#define TIP_WIDTH 120

GmsShortText gms_format_time(double seconds, double step)
{
    GmsShortText time;
    int decimals = (int)CLAMP(ceil(-log10(step) - 1e-6), 0, 9);

    /* Translators: seconds since the start of a run. */
    g_snprintf(time.text, sizeof time.text, _("%.*f s"), decimals, seconds);
    return time;
}

char *gms_span_to_text(GmsSpan span)
{
    double step = (span.to - span.from) / 20;

    return g_strdup_printf("%s – %s", gms_format_time(span.from, step).text,
                           gms_format_time(span.to, step).text);
}

static void add_activities(GString *text, const GmsPicture *picture, const GmsTrackRow *row,
                           GmsSpan span)
{
    GmsSlice mean = gms_picture_measure(picture, row, span);

    for (GmsActivity activity = 0; activity < GMS_N_ACTIVITIES; activity++) {
        double level = mean.layers[activity];

        if (level < LEAST_SHARE * picture->full)
            continue;
        if (picture->timeline->metrics.unit == GMS_UNIT_SECONDS)
            gms_text_add_line(text, "%s: %s", gms_activity_name(activity),
                              gms_format_percent(level).text);
        else
            /* Translators: "Own code: 2.5 M per second". */
            gms_text_add_line(text, _("%s: %s per second"), gms_activity_name(activity),
                              gms_format_brief_count(round(level)).text);
    }
}

static char *describe_row(GmsTimelineCanvas *self, const GmsTrackRow *row, double time)
{
    const GmsPicture *picture = self->picture;
    const char *name = gms_timeline_canvas_name_track(self, row->track);
    GmsSpan span = self->spans[GMS_SPAN_SHOWN];
    GString *text = g_string_new(NULL);

    if (isnan(time)) {
        g_string_append(text, name);
        span = gms_span_is_empty(span) ? self->window : span;
    } else {
        span = gms_timeline_canvas_span_around(self, time);
        /* Translators: a thread or rank, and a time. */
        g_string_printf(text, _("%s at %s"), name,
                        gms_format_time(time, (span.to - span.from) / 2).text);

        guint32 function =
            gms_timeline_find_function(picture->timeline, gms_track_of(row->threads), span);
        if (function != GMS_NONE) {
            g_autofree char *fitted = gms_fit_name_in_chars(
                gms_profile_function_short_name(picture->timeline->profile, function),
                LONGEST_NAME);
            /* Translators: %s is a function. */
            gms_text_add_line(text, _("Mostly in %s"), fitted);
        }
    }
    add_activities(text, picture, row, span);
    if (row->n_merged > 1)
        gms_text_add_line(text,
                          ngettext("The busiest of %s track in this row",
                                   "The busiest of %s tracks in this row", row->n_merged),
                          gms_format_count(row->n_merged).text);
    return g_string_free(text, FALSE);
}

static char *describe_memory(GmsTimelineCanvas *self, double time)
{
    const GmsPictureRequest *request = &self->picture->request;
    double x = (time - request->window.from) / (request->window.to - request->window.from) *
               request->width;
    double bytes = isnan(time) ? self->picture->peak_memory
                               : self->picture->memory[(int)CLAMP(x, 0, request->width - 1)];
    g_autofree char *size = g_format_size_full((guint64)MIN(bytes, 1e19), G_FORMAT_SIZE_IEC_UNITS);

    return g_strjoin("\n", size,
                     isnan(time) ? _("The most resident memory of the processes shown, together")
                                 : _("The resident memory of the processes shown, together"),
                     NULL);
}

gboolean gms_timeline_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                           GtkTooltip *tooltip)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(widget);
    graphene_rect_t plot = gms_timeline_canvas_get_plot(self);
    const GmsTrackRow *row = gms_timeline_canvas_row_at(self, y);
    double inside = x - (double)plot.origin.x;
    g_autofree char *text = NULL;

    if (by_keyboard || !self->picture || self->is_editing)
        return FALSE;

    double time =
        inside >= 0 && inside < plot.size.width ? gms_timeline_canvas_time_at(self, x) : NAN;
    if (row)
        text = describe_row(self, row, time);
    else if (y >= (int)plot.origin.y && self->picture->memory)
        text = describe_memory(self, time);
    else
        gtk_tooltip_set_text(tooltip,
                             _("Drag to select a span, and with Shift one to compare it with"));
    if (text)
        gms_tooltip_set_description(tooltip, text, NULL);
    /* The tooltip follows the pointer, below the tracks. */
    gtk_tooltip_set_tip_area(
        tooltip, &(GdkRectangle){x - x % TIP_WIDTH, 0, TIP_WIDTH, gtk_widget_get_height(widget)});
    return TRUE;
}

void gms_timeline_canvas_announce(GmsTimelineCanvas *self)
{
    if (!self->picture || !gtk_widget_is_focus(GTK_WIDGET(self)))
        return;
    for (guint i = 0; i < self->picture->rows->len; i++) {
        const GmsTrackRow *row = &g_array_index(self->picture->rows, GmsTrackRow, i);

        if (row->track == self->cursor_track) {
            g_autofree char *text = describe_row(self, row, self->cursor_time);
            gms_widget_set_description(self, text);
        }
    }
}
