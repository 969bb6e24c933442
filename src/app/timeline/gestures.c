/* The pointer on the timeline. */
#include "app/timeline/canvas.h"

#include <math.h>

#define WHEEL_ZOOM 1.25
#define WHEEL_PAN 60
#define SLOP 4 /* how far a click may move before it is a drag */
#define GRIP 5 /* how near to a span's end the pointer takes hold of it, and snaps */

/* What a drag from some point does. */
typedef enum { DRAG_NOTHING, DRAG_NEW, DRAG_END, DRAG_WHOLE, DRAG_PAN } DragKind;

typedef struct {
    DragKind kind;
    GmsSpanRole role;
    GmsSpan held; /* the span or the window as it was; of a held end, from is the other */
} Drag;

typedef struct {
    GmsTimelineCanvas *canvas;
    graphene_point_t start;
    Drag drag;
    gboolean has_moved;
    double pinched;
} Gestures;

static GdkModifierType modifiers(gpointer controller)
{
    return gtk_event_controller_get_current_event_state(controller);
}

static Drag find_drag(GmsTimelineCanvas *canvas, double x, double y, GdkModifierType state)
{
    graphene_rect_t plot = gms_timeline_canvas_get_plot(canvas);
    double time = gms_timeline_canvas_time_at(canvas, x);

    for (GmsSpanRole role = 0; role < GMS_N_SPANS; role++) {
        GmsSpan span = canvas->spans[role];

        if (gms_span_is_empty(span))
            continue;
        if (fabs(x - gms_timeline_canvas_x_of(canvas, span.to)) <= GRIP)
            return (Drag){DRAG_END, role, span};
        if (fabs(x - gms_timeline_canvas_x_of(canvas, span.from)) <= GRIP)
            return (Drag){DRAG_END, role, {span.to, span.from}};
        if (y < plot.origin.y && time > span.from && time < span.to)
            return (Drag){DRAG_WHOLE, role, span};
    }
    if (x < plot.origin.x - GRIP)
        return (Drag){.kind = DRAG_NOTHING};
    return (Drag){
        DRAG_NEW, state & GDK_SHIFT_MASK ? GMS_SPAN_BASELINE : GMS_SPAN_SHOWN, {time, time}};
}

static void on_motion(Gestures *state, double x, double y)
{
    static const char *const cursors[] = {[DRAG_NOTHING] = "pointer",
                                          [DRAG_END] = "ew-resize",
                                          [DRAG_WHOLE] = "grab",
                                          [DRAG_PAN] = NULL};
    GmsTimelineCanvas *canvas = state->canvas;

    canvas->pointer = GRAPHENE_POINT_INIT(x, y);
    if (canvas->tracks && !canvas->is_editing)
        gtk_widget_set_cursor_from_name(GTK_WIDGET(canvas),
                                        cursors[find_drag(canvas, x, y, 0).kind]);
    gtk_widget_queue_draw(GTK_WIDGET(canvas));
}

static void on_leave(Gestures *state)
{
    state->canvas->pointer = GRAPHENE_POINT_INIT(-1, -1);
    gtk_widget_queue_draw(GTK_WIDGET(state->canvas));
}

static void pan(GmsTimelineCanvas *canvas, GmsSpan window, double pixels)
{
    double shift =
        pixels * (window.to - window.from) / gms_timeline_canvas_get_plot(canvas).size.width;

    gms_timeline_canvas_show_window(canvas, (GmsSpan){window.from + shift, window.to + shift});
}

/* As in the graph, a wheel zooms and two fingers pan. Over the names it is the tracks that do. */
static gboolean on_scroll(Gestures *state, double dx, double dy, GtkEventControllerScroll *scroll)
{
    GmsTimelineCanvas *canvas = state->canvas;
    gboolean wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    gboolean zooms = wheel ? dy != 0 && !(modifiers(scroll) & GDK_SHIFT_MASK)
                           : (modifiers(scroll) & GDK_CONTROL_MASK) != 0;
    double factor = pow(WHEEL_ZOOM, wheel ? -dy : -dy / 20);
    double pixels = (dx + dy) * (wheel ? WHEEL_PAN : 1);
    const GmsTrackRow *row = gms_timeline_canvas_row_at(canvas, canvas->pointer.y);
    gboolean on_names = row && canvas->pointer.x < canvas->names_width;

    if (!canvas->tracks)
        return FALSE;
    if (on_names && zooms)
        gms_timeline_canvas_zoom_tracks(canvas, factor * factor, row->track);
    else if (on_names)
        gms_timeline_canvas_show_tracks(
            canvas,
            canvas->first_track + copysign(ceil(fabs(pixels) * canvas->n_tracks / 400), pixels),
            canvas->n_tracks);
    else if (zooms)
        gms_timeline_canvas_zoom(canvas, factor,
                                 gms_timeline_canvas_time_at(canvas, canvas->pointer.x));
    else
        pan(canvas, canvas->window, pixels);
    return TRUE;
}

static void on_pinch_begin(Gestures *state, GdkEventSequence *sequence, GtkGesture *gesture)
{
    state->pinched = 1;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void on_pinch(Gestures *state, double scale, GtkGesture *gesture)
{
    double x = state->canvas->pointer.x, y = 0;

    gtk_gesture_get_bounding_box_center(gesture, &x, &y);
    if (state->canvas->tracks && scale > 0)
        gms_timeline_canvas_zoom(state->canvas, scale / state->pinched,
                                 gms_timeline_canvas_time_at(state->canvas, x));
    state->pinched = scale;
}

static void on_drag_begin(Gestures *state, double x, double y, GtkGestureSingle *gesture)
{
    GmsTimelineCanvas *canvas = state->canvas;
    guint button = gtk_gesture_single_get_current_button(gesture);

    state->start = GRAPHENE_POINT_INIT(x, y);
    state->has_moved = FALSE;
    if (!canvas->tracks || (button != GDK_BUTTON_PRIMARY && button != GDK_BUTTON_MIDDLE)) {
        state->has_moved = TRUE;
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    gtk_widget_grab_focus(GTK_WIDGET(canvas));
    state->drag = button == GDK_BUTTON_MIDDLE ? (Drag){DRAG_PAN, .held = canvas->window}
                                              : find_drag(canvas, x, y, modifiers(gesture));
}

/* Spans of one length compare best, so an end snaps to where they have it. */
static double snap(GmsTimelineCanvas *canvas, const Drag *drag, double x)
{
    GmsSpan other = canvas->spans[GMS_N_SPANS - 1 - drag->role];
    double time = gms_timeline_canvas_time_at(canvas, x);
    double equal = drag->held.from + copysign(other.to - other.from, time - drag->held.from);

    if (!gms_span_is_empty(other) && fabs(gms_timeline_canvas_x_of(canvas, equal) - x) <= 2 * GRIP)
        return equal;
    return CLAMP(time, canvas->window.from, canvas->window.to);
}

static void on_drag_update(Gestures *state, double dx, double dy)
{
    GmsTimelineCanvas *canvas = state->canvas;
    const Drag *drag = &state->drag;
    GmsSpan held = drag->held;

    state->has_moved |= fabs(dx) > SLOP;
    if (!state->has_moved || !canvas->tracks)
        return;
    if (drag->kind == DRAG_PAN) {
        pan(canvas, held, -dx);
    } else if (drag->kind == DRAG_WHOLE) {
        double shift =
            gms_timeline_canvas_time_at(canvas, dx) - gms_timeline_canvas_time_at(canvas, 0);

        shift = CLAMP(shift, -held.from, canvas->duration - held.to);
        gms_timeline_canvas_edit(canvas, drag->role, (GmsSpan){held.from + shift, held.to + shift});
    } else if (drag->kind != DRAG_NOTHING) {
        gms_timeline_canvas_edit(canvas, drag->role,
                                 (GmsSpan){held.from, snap(canvas, drag, state->start.x + dx)});
    }
}

static void click(GmsTimelineCanvas *canvas, graphene_point_t point, GdkModifierType state)
{
    const GmsTrackRow *row = gms_timeline_canvas_row_at(canvas, point.y);
    graphene_rect_t plot = gms_timeline_canvas_get_plot(canvas);
    gboolean in_plot = point.x >= plot.origin.x && point.x < plot.origin.x + plot.size.width;
    double time = gms_timeline_canvas_time_at(canvas, point.x);
    GmsSpan span = canvas->spans[GMS_SPAN_SHOWN];
    guint32 track = row ? row->track : GMS_NONE;

    if (in_plot)
        canvas->cursor_time = time;
    if (row && (state & GDK_CONTROL_MASK)) {
        gms_timeline_canvas_toggle(canvas, track);
    } else if (in_plot && !gms_span_is_empty(span) && (time < span.from || time > span.to)) {
        gms_timeline_canvas_edit(canvas, GMS_SPAN_SHOWN, (GmsSpan){0});
        gms_timeline_canvas_edit(canvas, GMS_SPAN_BASELINE, (GmsSpan){0});
    } else if (row && in_plot) {
        gms_timeline_canvas_inspect(canvas, track, gms_timeline_canvas_span_around(canvas, time));
    } else if (row) {
        gms_timeline_canvas_choose(canvas, track);
    }
}

static void on_drag_end(Gestures *state, double dx, double dy, GtkGesture *gesture)
{
    if (!state->has_moved && state->drag.kind != DRAG_PAN && state->canvas->tracks)
        click(state->canvas, state->start, modifiers(gesture));
    state->drag.kind = DRAG_NOTHING;
    gms_timeline_canvas_commit(state->canvas);
}

void gms_timeline_canvas_add_gestures(GmsTimelineCanvas *self)
{
    Gestures *state = g_new0(Gestures, 1);
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    GtkGesture *drag = gtk_gesture_drag_new(), *pinch = gtk_gesture_zoom_new();

    state->canvas = self;
    g_object_set_data_full(G_OBJECT(self), "gestures", state, g_free);
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), state);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), state);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), state);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), state);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), state);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), state);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), state);
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), state);
    g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), state);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), scroll);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(pinch));
}
