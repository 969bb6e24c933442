#include "app/source/heat-gutter.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/source/margin-links.h"
#include "app/widgets/drawing.h"
#include "app/widgets/style.h"
#include "model/range.h"

#define MARGIN 6
#define PADDING 4
#define GAP 3
#define LEAST_CALL_SHARE 0.0005

struct _GmsHeatGutter {
    GtkWidget parent_instance;

    GmsCodeView *view;
    GmsShortText longest[GMS_N_GUTTER_COLUMNS], longest_number;
    int links_width;
    int widths[GMS_N_GUTTER_COLUMNS]; /* 0 for those that are empty */
};

G_DEFINE_FINAL_TYPE(GmsHeatGutter, gms_heat_gutter, GTK_TYPE_WIDGET)

static GmsShortText join(const char *first, const char *second)
{
    GmsShortText result = {""};

    g_strlcat(result.text, first, sizeof result.text);
    g_strlcat(result.text, second, sizeof result.text);
    return result;
}

static GmsShortText share(const GmsCodePage *page, const char *sign, double cost, GmsRange range)
{
    if (cost <= 0)
        return join("", "");
    return join(sign, gms_format_total_share(page->tally, cost, range).text);
}

static gboolean makes_calls(const GmsNote *note)
{
    for (guint i = 0; note->leads && i < note->leads->len; i++)
        if (!g_array_index(note->leads, GmsLead, i).inlined)
            return TRUE;
    return FALSE;
}

GmsShortText gms_gutter_text(const GmsCodePage *page, const GmsNote *note, GmsGutterColumn column)
{
    /* Shares of two runs cannot be compared, and half a pane has room for one number. */
    if (page->aligned) {
        double cost = note->self_cost + note->inlined_cost;
        return column == GMS_GUTTER_SELF && cost > 0
                   ? gms_mark_guess(gms_format_cost(page->tally->unit, cost), note->change.is_guess)
                   : join("", "");
    }
    switch (column) {
    case GMS_GUTTER_CHANGE:
        if (note->change.significant)
            return gms_change_format(&note->change);
        return join(note->compared ? "–" : "", "");
    case GMS_GUTTER_SELF:
        return share(page, "", note->self_cost, note->self_range);
    case GMS_GUTTER_INLINED:
        return share(page, "", note->inlined_cost, note->inlined_range);
    case GMS_GUTTER_CALLS:
        if (gms_tally_share(page->tally, MAX(note->called_cost, note->called_range.max)) >=
            LEAST_CALL_SHARE)
            return join(
                "→",
                gms_format_total_share(page->tally, note->called_cost, note->called_range).text);
        return join(makes_calls(note) ? "→" : "", "");
    case GMS_GUTTER_LOOP:
        return note->loop ? share(page, "↻", note->loop->total_cost, note->loop->total_range)
                          : join("", "");
    case GMS_GUTTER_EXECUTIONS:
        if (note->executions.count > 0)
            return join(gms_format_brief_count(note->executions.count).text, " ×");
        /* Translators: in the margin of a source line that never ran. */
        return join(note->executions.count == 0 ? _("never") : "", "");
    default:
        return note->executions.seconds_each > 0
                   ? gms_format_duration(note->executions.seconds_each)
                   : join("", "");
    }
}

/* Where a column's text goes, or GMS_N_GUTTER_COLUMNS for nowhere. To leave room for the code,
 * inlined time has no place of its own: it takes a free one, or else that of lesser calls. A loop's
 * time takes that of calls where it is free. */
static GmsGutterColumn place_of(const GmsNote *note, GmsGutterColumn column)
{
    GmsGutterColumn inlined = !makes_calls(note)                       ? GMS_GUTTER_CALLS
                              : note->self_cost == 0                   ? GMS_GUTTER_SELF
                              : note->inlined_cost > note->called_cost ? GMS_GUTTER_CALLS
                                                                       : GMS_N_GUTTER_COLUMNS;

    if (column == GMS_GUTTER_LOOP && !makes_calls(note) && note->inlined_cost == 0)
        return GMS_GUTTER_CALLS;
    if (column == GMS_GUTTER_INLINED)
        return inlined;
    return column == GMS_GUTTER_CALLS && inlined == column ? GMS_N_GUTTER_COLUMNS : column;
}

void gms_heat_gutter_update(GmsHeatGutter *self)
{
    const GmsCodePage *page = gms_code_view_get_page(self->view);
    guint32 highest = page->n_numbered;

    memset(self->longest, 0, sizeof self->longest);
    /* Self time keeps its width, so that the text stays put from one file to the next. */
    if (page->tally->samples > 0)
        self->longest[GMS_GUTTER_SELF] = page->aligned ? join("", "") : gms_format_percent(0.888);
    for (guint i = 0; i < page->notes->len; i++) {
        const GmsNote *note = gms_page_note(page, i);

        highest = MAX(highest, note->number);
        for (GmsGutterColumn column = 0; column < GMS_N_GUTTER_COLUMNS; column++) {
            GmsShortText text = gms_gutter_text(page, note, column);
            GmsGutterColumn place = place_of(note, column);

            if (place < GMS_N_GUTTER_COLUMNS &&
                strlen(text.text) > strlen(self->longest[place].text))
                self->longest[place] = text;
        }
    }
    self->links_width = gms_margin_links_width(page);
    self->longest_number = gms_format_plain(MAX(highest, 10), 0);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static int text_width(GtkWidget *widget, const char *text)
{
    g_autoptr(PangoLayout) layout = gms_small_layout_new(widget, text);

    return *text ? gms_layout_width(layout) + 2 * PADDING + GAP + 2 : 0;
}

static void gms_heat_gutter_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                    int *minimum, int *natural, int *minimum_baseline,
                                    int *natural_baseline)
{
    GmsHeatGutter *self = GMS_HEAT_GUTTER(widget);

    *minimum = *natural = 0;
    if (orientation == GTK_ORIENTATION_VERTICAL)
        return;
    for (GmsGutterColumn column = 0; column < GMS_N_GUTTER_COLUMNS; column++) {
        self->widths[column] = text_width(widget, self->longest[column].text);
        *minimum += self->widths[column];
    }
    *natural = *minimum +=
        MARGIN + text_width(widget, self->longest_number.text) + self->links_width;
}

static int start_of(GmsHeatGutter *self, GmsGutterColumn place)
{
    int start = MARGIN;

    for (GmsGutterColumn before = 0; before < place; before++)
        start += self->widths[before];
    return start;
}

static GdkRGBA draw_filled(GtkSnapshot *snapshot, const graphene_rect_t *area, GmsColor color)
{
    GdkRGBA fill = gms_color_to_rgba(color, 1);

    gms_draw_pill(snapshot, area, &fill);
    return gms_color_to_rgba(gms_text_color_on(color), 1);
}

/* Self time is filled, inlined time outlined and calls grey. Returns the text colour.
 */
static GdkRGBA draw_shape(GmsHeatGutter *self, GtkSnapshot *snapshot, const GmsNote *note,
                          GmsGutterColumn column, const graphene_rect_t *area)
{
    const GmsCodePage *page = gms_code_view_get_page(self->view);
    GtkWidget *view = GTK_WIDGET(self->view);
    gboolean dark = gms_style_is_dark();

    if (column == GMS_GUTTER_CHANGE && note->change.significant)
        return draw_filled(snapshot, area, gms_change_color(note->change.color, dark));
    if (column == GMS_GUTTER_SELF && !page->compared)
        return draw_filled(
            snapshot, area,
            gms_heat_color(gms_heat(note->self_cost + (page->aligned ? note->inlined_cost : 0),
                                    page->hottest_cost),
                           dark));
    if (column == GMS_GUTTER_INLINED) {
        double heat = gms_heat(note->inlined_cost, page->hottest_cost);
        GdkRGBA color = page->compared ? gms_ink(view, 0.3) : gms_heat_mark(heat);

        gms_draw_outline(snapshot, area, &color);
        return gms_ink(view, 1);
    }
    if (column == GMS_GUTTER_LOOP)
        return gms_ink(view, 1);
    if (column == GMS_GUTTER_CALLS) {
        GdkRGBA color = gms_ink(view, 0.09);

        gms_draw_pill(snapshot, area, &color);
        return gms_ink(view, note->called_cost > 0 ? 1 : gms_dim_opacity());
    }
    return gms_ink(view, gms_dim_opacity());
}

static void draw_row(GtkSnapshot *snapshot, guint32 row, const GmsNote *note,
                     const graphene_rect_t *area, gpointer data)
{
    GmsHeatGutter *self = data;
    const GmsCodePage *page = gms_code_view_get_page(self->view);
    guint32 number = note ? note->number : gms_page_describe_row(page, row).line;
    g_autoptr(PangoLayout) layout = gms_small_layout_new(GTK_WIDGET(self), NULL);
    graphene_rect_t cell = GRAPHENE_RECT_INIT(0, area->origin.y + 2, 0, area->size.height - 4);
    graphene_rect_t inside;

    for (GmsGutterColumn column = 0; note && column < GMS_N_GUTTER_COLUMNS; column++) {
        GmsShortText text = gms_gutter_text(page, note, column);
        GmsGutterColumn place = place_of(note, column);

        if (*text.text && place < GMS_N_GUTTER_COLUMNS) {
            cell.origin.x = start_of(self, place);
            cell.size.width = self->widths[place] - GAP;
            GdkRGBA color = draw_shape(self, snapshot, note, column, &cell);

            pango_layout_set_text(layout, text.text, -1);
            graphene_rect_inset_r(&cell, PADDING, 0, &inside);
            gms_draw_text(snapshot, layout, &inside, column == GMS_GUTTER_CALLS ? 0 : 1, &color);
        }
    }

    if (number > 0) {
        gboolean current = row == gms_code_view_get_row(self->view);
        GdkRGBA color = gms_ink(GTK_WIDGET(self->view), current ? 1 : gms_dim_opacity() - 0.1);

        pango_layout_set_text(layout, gms_format_plain(number, 0).text, -1);
        graphene_rect_inset_r(area, PADDING, 0, &inside);
        inside.size.width -= self->links_width;
        gms_draw_text(snapshot, layout, &inside, 1, &color);
    }
    gms_margin_links_draw_row(snapshot, GTK_WIDGET(self->view), page, row,
                              gms_code_view_get_row(self->view), area);
}

static void gms_heat_gutter_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    gms_code_view_draw_rows(GMS_HEAT_GUTTER(widget)->view, snapshot, gtk_widget_get_width(widget),
                            draw_row, widget);
}

static const GmsNote *note_at(GmsHeatGutter *self, double y)
{
    guint32 row = gms_code_view_row_at(self->view, y);

    return row == GMS_NONE ? NULL : gms_page_find_note(gms_code_view_get_page(self->view), row);
}

static gboolean is_over_lead(GmsHeatGutter *self, double x, double y)
{
    const GmsNote *note = note_at(self, y);

    return note && note->leads && x < start_of(self, GMS_GUTTER_EXECUTIONS) &&
           x >= start_of(self, note->self_cost > 0 ? GMS_GUTTER_CALLS : GMS_GUTTER_SELF);
}

static gboolean gms_heat_gutter_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                              GtkTooltip *tooltip)
{
    GmsHeatGutter *self = GMS_HEAT_GUTTER(widget);
    const GmsNote *note = note_at(self, y);

    if (!note)
        return FALSE;

    g_autofree char *text = gms_note_explain(gms_code_view_get_page(self->view), note);
    gtk_tooltip_set_text(tooltip, text);
    return *text != '\0';
}

static void on_pressed(GtkGesture *gesture, int presses, double x, double y, GmsHeatGutter *self)
{
    guint32 row = gms_code_view_row_at(self->view, y);
    gboolean follows = is_over_lead(self, x, y);

    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    if (row == GMS_NONE)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    gms_code_view_pick_row(self->view, row);
    if (follows)
        g_signal_emit_by_name(self->view, "follow");
}

static void on_motion(GmsHeatGutter *self, double x, double y)
{
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    is_over_lead(self, x, y) ? "pointer" : "default");
}

static void follow_scrolling(GmsHeatGutter *self)
{
    GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));

    g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(adjustment, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}

static void gms_heat_gutter_class_init(GmsHeatGutterClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    widget_class->measure = gms_heat_gutter_measure;
    widget_class->snapshot = gms_heat_gutter_snapshot;
    widget_class->query_tooltip = gms_heat_gutter_query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "heatgutter");
    /* The code view describes its current row. */
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void gms_heat_gutter_init(GmsHeatGutter *self)
{
    GtkGesture *click = gtk_gesture_click_new();
    GtkEventController *motion = gtk_event_controller_motion_new();

    g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}

GmsHeatGutter *gms_heat_gutter_new(GmsCodeView *view)
{
    GmsHeatGutter *self = g_object_new(GMS_TYPE_HEAT_GUTTER, NULL);

    self->view = view;
    g_signal_connect_object(view, "notify::vadjustment", G_CALLBACK(follow_scrolling), self,
                            G_CONNECT_SWAPPED);
    return self;
}
