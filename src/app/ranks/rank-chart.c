#include "app/ranks/rank-chart.h"

#include <math.h>

#include "app/ranks/rank-numbers.h"
#include "app/widgets/widgets.h"
#include "base/limits.h"

#define MARGIN 10
#define WHEEL_ZOOM 1.4
#define WHEEL_PIXELS 48
#define ROWS_PER_PAGE 8

typedef struct {
    GmsRankAxis *axis;
    gboolean numbered;
    guint32 row;
    gboolean pointer_inside;
    double pointer_x, pointer_y;
} GmsRankChartPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GmsRankChart, gms_rank_chart, GTK_TYPE_WIDGET)

static const GmsChartCell no_cell = {GMS_NONE, GMS_NONE};

static GmsRankChartPrivate *private_of(gpointer self)
{
    return gms_rank_chart_get_instance_private(self);
}

static gboolean has_ranks(gpointer self)
{
    return private_of(self)->axis && private_of(self)->axis->n_ranks > 0;
}

static double line_height(GtkWidget *widget)
{
    PangoFontMetrics *metrics =
        pango_context_get_metrics(gtk_widget_get_pango_context(widget), NULL, NULL);
    int height = pango_font_metrics_get_ascent(metrics) + pango_font_metrics_get_descent(metrics);

    pango_font_metrics_unref(metrics);
    return PANGO_PIXELS_CEIL(height);
}

GmsChartFrame gms_rank_chart_get_frame(GmsRankChart *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    double line = line_height(widget), width = gtk_widget_get_width(widget);
    double top = private_of(self)->numbered ? line + 12 : 0;
    double height = MAX(gtk_widget_get_height(widget) - top, 1);
    double left = round(MIN(width * 0.23, 16 * line)), right = round(MIN(width * 0.2, 6 * line));
    GmsChartFrame frame = {.axis = private_of(self)->axis,
                           .line = line,
                           .names = {MARGIN, top, left - 2 * MARGIN + 2, height},
                           .plot = {left, top, MAX(width - left - right, 1), height},
                           .notes = {width - right + 6, top, right - 6 - MARGIN, height}};

    frame.columns = gms_rank_axis_lay_out(frame.axis, frame.plot.x, frame.plot.width);
    return frame;
}

GmsRect gms_chart_frame_column(const GmsChartFrame *frame, guint32 slot)
{
    const GmsColumns *columns = &frame->columns;
    guint32 first = slot / columns->step * columns->step;
    guint32 end = MIN(first + columns->step, frame->axis->n_ranks);
    double right = round(columns->origin + end * columns->slot_width);
    /* The last column may hold one rank where the others hold many. */
    double left = MIN(round(columns->origin + first * columns->slot_width), right - 2);

    return (GmsRect){left, frame->plot.y, right - left, frame->plot.height};
}

double gms_chart_round_step(double least)
{
    double power = pow(10, floor(log10(least)));

    if (least <= 2 * power)
        return least <= power ? power : 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

GdkRGBA gms_chart_outlier_color(const GmsPen *pen)
{
    return gms_color_to_rgba(gms_heat_color(1, pen->dark), 1);
}

static GmsChartCell cell_at(GmsRankChart *self, double x, double y)
{
    if (!has_ranks(self))
        return no_cell;

    GmsChartFrame frame = gms_rank_chart_get_frame(self);
    guint32 column = GMS_NONE;
    if (x >= frame.plot.x && x < frame.plot.x + frame.plot.width) {
        guint32 slot = MAX((x - frame.columns.origin) / frame.columns.slot_width, 0);
        column = MIN(slot, frame.axis->n_ranks - 1) / frame.columns.step * frame.columns.step;
    }
    if (y >= frame.plot.y)
        return GMS_RANK_CHART_GET_CLASS(self)->locate(self, &frame, column, y);
    if (column == GMS_NONE)
        return no_cell;
    return (GmsChartCell){gms_rank_axis_pick(frame.axis, &frame.columns, column, frame.axis->cost),
                          GMS_NONE};
}

GmsChartCell gms_rank_chart_get_hot_cell(GmsRankChart *self)
{
    GmsRankChartPrivate *priv = private_of(self);

    if (priv->pointer_inside)
        return cell_at(self, priv->pointer_x, priv->pointer_y);
    return gtk_widget_has_visible_focus(GTK_WIDGET(self))
               ? (GmsChartCell){priv->axis->cursor, priv->row}
               : no_cell;
}

static void gms_rank_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GmsRankChart *self = GMS_RANK_CHART(widget);

    if (!has_ranks(self))
        return;

    GmsChartFrame frame = gms_rank_chart_get_frame(self);
    g_auto(GmsPen) pen = gms_pen_begin(widget, snapshot);
    if (private_of(self)->numbered)
        gms_draw_rank_numbers(&pen, &frame);
    GMS_RANK_CHART_GET_CLASS(self)->draw(self, &pen, &frame);
}

static void gms_rank_chart_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                   int *minimum, int *natural, int *minimum_baseline,
                                   int *natural_baseline)
{
    double lines = private_of(widget)->numbered ? 4 : 2.2;

    *minimum = *natural =
        line_height(widget) * (orientation == GTK_ORIENTATION_VERTICAL ? lines : 12);
}

static gboolean gms_rank_chart_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                             GtkTooltip *tooltip)
{
    GmsRankChart *self = GMS_RANK_CHART(widget);
    GmsChartCell cell = by_keyboard ? no_cell : cell_at(self, x, y);

    if (cell.slot == GMS_NONE && cell.row == GMS_NONE)
        return FALSE;

    g_autofree char *text = GMS_RANK_CHART_GET_CLASS(self)->describe(self, cell);
    if (text)
        gms_tooltip_set_description(tooltip, text, NULL);
    return text != NULL;
}

static void announce(GmsRankChart *self, GmsChartCell cell)
{
    g_autofree char *text = GMS_RANK_CHART_GET_CLASS(self)->describe(self, cell);

    gms_widget_set_description(self, text ? text : "");
}

static void choose(GmsRankChart *self, GmsChartCell cell)
{
    GmsRankAxis *axis = private_of(self)->axis;
    guint32 index = cell.slot != GMS_NONE ? axis->indices[axis->positions[cell.slot]] : GMS_NONE;
    guint32 function = cell.row != GMS_NONE
                           ? GMS_RANK_CHART_GET_CLASS(self)->get_function(self, cell.row)
                           : GMS_NONE;

    announce(self, cell);
    if (cell.slot != GMS_NONE)
        gms_rank_axis_set_cursor(axis, cell.slot);
    gtk_widget_activate_action(GTK_WIDGET(self), "ranks.choose", "(uu)", index, function);
}

static void on_pressed(GmsRankChart *self, int n_presses, double x, double y)
{
    GmsChartCell cell = cell_at(self, x, y);

    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (cell.row != GMS_NONE)
        gms_rank_chart_set_row(self, cell.row);
    if (cell.slot != GMS_NONE || cell.row != GMS_NONE)
        choose(self, cell);
}

static void on_motion(GmsRankChart *self, double x, double y)
{
    GmsRankChartPrivate *priv = private_of(self);

    /* GTK repeats the last position after each layout, which is no move. */
    if (x == priv->pointer_x && y == priv->pointer_y)
        return;

    GmsChartCell old = has_ranks(self) ? gms_rank_chart_get_hot_cell(self) : no_cell;
    GmsChartCell cell = cell_at(self, x, y);
    priv->pointer_inside = TRUE;
    priv->pointer_x = x;
    priv->pointer_y = y;
    if (cell.slot != old.slot || cell.row != old.row)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_leave(GmsRankChart *self)
{
    private_of(self)->pointer_inside = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean on_scroll(GmsRankChart *self, double dx, double dy, GtkEventController *controller)
{
    GmsRankChartPrivate *priv = private_of(self);

    if (!has_ranks(self))
        return FALSE;

    GmsRankChartClass *class = GMS_RANK_CHART_GET_CLASS(self);
    GmsChartFrame frame = gms_rank_chart_get_frame(self);
    GdkModifierType state = gtk_event_controller_get_current_event_state(controller);
    GdkScrollUnit unit =
        gtk_event_controller_scroll_get_unit(GTK_EVENT_CONTROLLER_SCROLL(controller));
    double pixels = unit == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;
    if (state & GDK_CONTROL_MASK) {
        gms_rank_axis_zoom(priv->axis, pow(WHEEL_ZOOM, -dy * pixels / WHEEL_PIXELS),
                           CLAMP((priv->pointer_x - frame.plot.x) / frame.plot.width, 0, 1));
        return TRUE;
    }
    if ((state & GDK_SHIFT_MASK) || !class->scroll || !class->scroll(self, dy * pixels))
        dx += dy;
    gtk_adjustment_set_value(priv->axis->range, gtk_adjustment_get_value(priv->axis->range) +
                                                    dx * pixels / frame.columns.slot_width);
    return TRUE;
}

static gboolean move_cursor(GtkWidget *widget, GVariant *steps, gpointer data)
{
    GmsRankChart *self = GMS_RANK_CHART(widget);
    GmsRankChartPrivate *priv = private_of(self);
    int right, down;

    if (!has_ranks(self))
        return FALSE;
    g_variant_get(steps, "(ii)", &right, &down);
    priv->pointer_inside = FALSE;
    priv->row = GMS_RANK_CHART_GET_CLASS(self)->step_row(self, priv->row, down);
    gms_rank_axis_set_cursor(priv->axis, (gint64)priv->axis->cursor + right);
    announce(self, (GmsChartCell){priv->axis->cursor, priv->row});
    return TRUE;
}

static gboolean move_to_outlier(GtkWidget *widget, GVariant *direction, gpointer data)
{
    GmsRankAxis *axis = private_of(widget)->axis;
    int step = g_variant_get_int32(direction);

    for (gint64 slot = (gint64)axis->cursor + step; slot >= 0 && slot < axis->n_ranks;
         slot += step) {
        if (gms_rank_axis_is_outlier(axis, slot)) {
            g_autoptr(GVariant) steps =
                g_variant_ref_sink(g_variant_new("(ii)", (int)(slot - axis->cursor), 0));
            return move_cursor(widget, steps, NULL);
        }
    }
    return TRUE;
}

static gboolean choose_cursor(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    GmsRankChartPrivate *priv = private_of(widget);

    if (has_ranks(widget))
        choose(GMS_RANK_CHART(widget), (GmsChartCell){priv->axis->cursor, priv->row});
    return TRUE;
}

void gms_rank_chart_set_axis(GmsRankChart *self, GmsRankAxis *axis, gboolean numbered)
{
    private_of(self)->axis = g_object_ref(axis);
    private_of(self)->numbered = numbered;
    g_signal_connect_object(axis, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}

GmsRankAxis *gms_rank_chart_get_axis(GmsRankChart *self)
{
    return private_of(self)->axis;
}

void gms_rank_chart_set_row(GmsRankChart *self, guint32 row)
{
    private_of(self)->row = row;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void gms_rank_chart_state_flags_changed(GtkWidget *widget, GtkStateFlags previous)
{
    GmsRankChartPrivate *priv = private_of(widget);

    if (gtk_widget_get_state_flags(widget) & ~previous & GTK_STATE_FLAG_FOCUSED &&
        has_ranks(widget))
        announce(GMS_RANK_CHART(widget), (GmsChartCell){priv->axis->cursor, priv->row});
    gtk_widget_queue_draw(widget);
    GTK_WIDGET_CLASS(gms_rank_chart_parent_class)->state_flags_changed(widget, previous);
}

static void gms_rank_chart_finalize(GObject *object)
{
    g_clear_object(&private_of(object)->axis);
    G_OBJECT_CLASS(gms_rank_chart_parent_class)->finalize(object);
}

static void add_keys(GtkWidgetClass *class)
{
    static const struct {
        guint key;
        int right, down;
    } moves[] = {
        {GDK_KEY_Left, -1, 0},
        {GDK_KEY_Right, 1, 0},
        {GDK_KEY_Home, -GMS_MAX_FILES, 0},
        {GDK_KEY_End, GMS_MAX_FILES, 0},
        {GDK_KEY_Up, 0, -1},
        {GDK_KEY_Down, 0, 1},
        {GDK_KEY_Page_Up, 0, -ROWS_PER_PAGE},
        {GDK_KEY_Page_Down, 0, ROWS_PER_PAGE},
    };
    static const struct {
        guint key;
        const char *action;
    } commands[] = {
        {GDK_KEY_plus, "ranks.zoom-in"},         {GDK_KEY_equal, "ranks.zoom-in"},
        {GDK_KEY_KP_Add, "ranks.zoom-in"},       {GDK_KEY_minus, "ranks.zoom-out"},
        {GDK_KEY_KP_Subtract, "ranks.zoom-out"}, {GDK_KEY_0, "ranks.zoom-fit"},
        {GDK_KEY_Escape, "ranks.show-all"},
    };
    static const guint choices[] = {GDK_KEY_Return, GDK_KEY_KP_Enter, GDK_KEY_space};

    for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
        gtk_widget_class_add_binding(class, moves[i].key, 0, move_cursor, "(ii)", moves[i].right,
                                     moves[i].down);
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        gtk_widget_class_add_binding_action(class, commands[i].key, 0, commands[i].action, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(choices); i++)
        gtk_widget_class_add_binding(class, choices[i], 0, choose_cursor, NULL);
    gtk_widget_class_add_binding(class, GDK_KEY_Left, GDK_CONTROL_MASK, move_to_outlier, "i", -1);
    gtk_widget_class_add_binding(class, GDK_KEY_Right, GDK_CONTROL_MASK, move_to_outlier, "i", 1);
}

static void gms_rank_chart_class_init(GmsRankChartClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_rank_chart_finalize;
    widget_class->snapshot = gms_rank_chart_snapshot;
    widget_class->measure = gms_rank_chart_measure;
    widget_class->query_tooltip = gms_rank_chart_query_tooltip;
    widget_class->state_flags_changed = gms_rank_chart_state_flags_changed;
    gtk_widget_class_set_css_name(widget_class, "rankchart");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    add_keys(widget_class);
}

static void gms_rank_chart_init(GmsRankChart *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkGesture *click = gtk_gesture_click_new();
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);

    private_of(self)->row = GMS_NONE;
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
    gtk_widget_add_controller(widget, motion);
    gtk_widget_add_controller(widget, scroll);
    gtk_widget_set_focusable(widget, TRUE);
    gtk_widget_set_has_tooltip(widget, TRUE);
}
