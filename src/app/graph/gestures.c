#include <math.h>

#include "app/graph/canvas.h"

#define WHEEL_ZOOM 1.2
#define WHEEL_PAN 60
#define SLOP 4 /* how far a click may move before it is a drag */

typedef struct {
    GmsGraphCanvas *canvas;
    GmsPoint pointer;
    GmsPoint drag_start, dragged;
    gboolean dragging, banding;
    double pinched;
} Gestures;

static GdkModifierType modifiers(gpointer controller)
{
    return gtk_event_controller_get_current_event_state(controller);
}

static void on_motion(Gestures *state, double x, double y)
{
    state->pointer = (GmsPoint){x, y};
    if (!state->dragging)
        gms_graph_canvas_hover(state->canvas, gms_graph_canvas_pick(state->canvas, state->pointer));
}

static void on_leave(Gestures *state)
{
    gms_graph_canvas_hover(state->canvas, GMS_NO_TARGET);
}

/* A wheel zooms. Two fingers on a touchpad pan, as they have a pinch to zoom with. */
static gboolean on_scroll(Gestures *state, double dx, double dy, GtkEventControllerScroll *scroll)
{
    gboolean wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;

    if (modifiers(scroll) & GDK_SHIFT_MASK)
        gms_graph_canvas_pan_by(state->canvas, (dx + dy) * (wheel ? WHEEL_PAN : 1), 0);
    else if (wheel && dy == 0)
        gms_graph_canvas_pan_by(state->canvas, dx * WHEEL_PAN, 0);
    else if (wheel || modifiers(scroll) & GDK_CONTROL_MASK)
        gms_graph_canvas_zoom_by(state->canvas, pow(WHEEL_ZOOM, wheel ? -dy : -dy / 20),
                                 &state->pointer);
    else
        gms_graph_canvas_pan_by(state->canvas, dx, dy);
    return TRUE;
}

static void on_pinch_begin(Gestures *state, GdkEventSequence *sequence, GtkGesture *gesture)
{
    state->pinched = 1;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void on_pinch(Gestures *state, double scale, GtkGesture *gesture)
{
    GmsPoint centre = state->pointer;

    gtk_gesture_get_bounding_box_center(gesture, &centre.x, &centre.y);
    gms_graph_canvas_zoom_by(state->canvas, scale / state->pinched, &centre);
    state->pinched = scale;
}

static void on_drag_begin(Gestures *state, double x, double y, GtkGestureSingle *gesture)
{
    state->drag_start = (GmsPoint){x, y};
    state->dragged = (GmsPoint){0, 0};
    state->banding = (modifiers(gesture) & GDK_SHIFT_MASK) != 0;
    if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
        gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_DENIED);
}

static GmsPoint drag_end_point(const Gestures *state)
{
    return (GmsPoint){state->drag_start.x + state->dragged.x,
                      state->drag_start.y + state->dragged.y};
}

static void on_drag_update(Gestures *state, double dx, double dy, GtkGesture *gesture)
{
    GmsPoint before = state->dragged;

    if (!state->dragging && hypot(dx, dy) < SLOP)
        return;
    if (!state->dragging) {
        state->dragging = TRUE;
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
        gtk_widget_set_cursor_from_name(GTK_WIDGET(state->canvas),
                                        state->banding ? "crosshair" : "grabbing");
        gms_graph_canvas_hover(state->canvas, GMS_NO_TARGET);
    }
    state->dragged = (GmsPoint){dx, dy};
    if (state->banding) {
        GmsRect band = gms_rect_between(state->drag_start, drag_end_point(state));
        gms_graph_canvas_set_band(state->canvas, &band);
    } else {
        gms_graph_canvas_pan_by(state->canvas, before.x - dx, before.y - dy);
    }
}

static void on_drag_end(Gestures *state)
{
    GmsStage stage = gms_graph_canvas_get_stage(state->canvas);
    GmsCamera camera = gms_graph_canvas_get_camera(state->canvas);
    GmsRect rect = gms_rect_between(gms_camera_to_graph(camera, state->drag_start),
                                    gms_camera_to_graph(camera, drag_end_point(state)));

    if (state->dragging && state->banding)
        gms_graph_canvas_move(state->canvas, gms_camera_frame(&stage, rect, GMS_MOST_ZOOM), TRUE);
    state->dragging = FALSE;
    gms_graph_canvas_set_band(state->canvas, NULL);
    gtk_widget_set_cursor(GTK_WIDGET(state->canvas), NULL);
}

static void open_menu(Gestures *state, double x, double y)
{
    GmsPoint point = {x, y};
    GmsTarget target = gms_graph_canvas_pick(state->canvas, point);

    g_signal_emit_by_name(state->canvas, "menu", &target, &point);
}

static void on_press(Gestures *state, int count, double x, double y, GtkGestureSingle *gesture)
{
    gtk_widget_grab_focus(GTK_WIDGET(state->canvas));
    if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
        open_menu(state, x, y);
}

static void on_release(Gestures *state, int count, double x, double y, GtkGestureSingle *gesture)
{
    GmsTarget target = gms_graph_canvas_pick(state->canvas, (GmsPoint){x, y});

    if (gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_PRIMARY)
        g_signal_emit_by_name(state->canvas, count == 2 ? "activated" : "picked", &target);
}

static gpointer add(GmsGraphCanvas *self, gpointer controller)
{
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
    return controller;
}

void gms_graph_canvas_add_gestures(GmsGraphCanvas *self)
{
    Gestures *state = g_new0(Gestures, 1);
    gpointer motion = add(self, gtk_event_controller_motion_new());
    gpointer scroll =
        add(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
    gpointer pinch = add(self, gtk_gesture_zoom_new());
    gpointer drag = add(self, gtk_gesture_drag_new());
    gpointer click = add(self, gtk_gesture_click_new());
    gpointer hold = add(self, gtk_gesture_long_press_new());

    state->canvas = self;
    g_object_set_data_full(G_OBJECT(self), "gestures", state, g_free);
    gtk_gesture_single_set_button(drag, 0);
    gtk_gesture_single_set_button(click, 0);
    gtk_gesture_single_set_touch_only(hold, TRUE);
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), state);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), state);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), state);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), state);
    g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), state);
    g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), state);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), state);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), state);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), state);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_press), state);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_release), state);
    g_signal_connect_swapped(hold, "pressed", G_CALLBACK(open_menu), state);
}
