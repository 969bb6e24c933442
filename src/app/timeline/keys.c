/* The keyboard on the timeline. A cursor stands at a time on a track, and does what clicks do. */
#include "app/timeline/canvas.h"

/* Steps of the cursor across the window, and with Ctrl. */
#define STEPS 40
#define FINE_STEPS 400
#define PAGES 8

static const struct {
    const char *keys;
    const char *action;
} shortcuts[] = {
    {"plus|equal|KP_Add", "timeline.zoom-in"},
    {"minus|KP_Subtract", "timeline.zoom-out"},
    {"0|KP_0", "timeline.zoom-fit"},
    {"z", "timeline.zoom-span"},
    {"bracketleft", "timeline.fewer-tracks"},
    {"bracketright", "timeline.more-tracks"},
    {"b", "timeline.set-baseline"},
    {"Escape", "timeline.clear-span"},
};

/* With Shift, the end of the span that the cursor is at moves with it. */
static void move_in_time(GmsTimelineCanvas *self, double time, GdkModifierType modifiers)
{
    GmsSpan span = self->spans[GMS_SPAN_SHOWN];
    double old = self->cursor_time;
    double anchor = gms_span_is_empty(span) ? old
                    : old == span.to        ? span.from
                    : old == span.from      ? span.to
                                            : old;

    gms_timeline_canvas_move_cursor(self, time, self->cursor_track);
    if (modifiers & GDK_SHIFT_MASK)
        gms_timeline_canvas_edit(self, GMS_SPAN_SHOWN, (GmsSpan){anchor, self->cursor_time});
}

static void move_by_tracks(GmsTimelineCanvas *self, double count)
{
    double track = self->cursor_track != GMS_NONE ? self->cursor_track + count : self->first_track;

    gms_timeline_canvas_move_cursor(self, self->cursor_time,
                                    (guint32)CLAMP(track, 0, self->tracks->len - 1));
}

/* The track that matters most is where the cursor starts. */
static void place_cursor(GmsTimelineCanvas *self)
{
    const GmsPicture *picture = self->picture;

    if (self->cursor_track == GMS_NONE && picture && picture->busiest != GMS_NONE)
        self->cursor_track = g_array_index(picture->rows, GmsTrackRow, picture->busiest).track;
    else if (self->cursor_track == GMS_NONE && self->n_tracks > 0)
        self->cursor_track = self->first_track;
    self->cursor_time = CLAMP(self->cursor_time, self->window.from, self->window.to);
    gms_timeline_canvas_announce(self);
}

static gboolean on_key(GmsTimelineCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
    double step =
        (self->window.to - self->window.from) / (modifiers & GDK_CONTROL_MASK ? FINE_STEPS : STEPS);
    guint32 page = MAX(self->n_tracks / PAGES, 1);

    if (self->n_tracks == 0 || (modifiers & GDK_ALT_MASK))
        return FALSE;
    place_cursor(self);
    switch (key) {
    case GDK_KEY_Left:
    case GDK_KEY_Right:
        move_in_time(self, self->cursor_time + (key == GDK_KEY_Left ? -step : step), modifiers);
        return TRUE;
    case GDK_KEY_Home:
    case GDK_KEY_End:
        move_in_time(self, key == GDK_KEY_Home ? 0 : self->duration, modifiers);
        return TRUE;
    case GDK_KEY_Up:
    case GDK_KEY_Down:
        move_by_tracks(self, key == GDK_KEY_Up ? -1 : 1);
        return TRUE;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
        move_by_tracks(self, key == GDK_KEY_Page_Up ? -(double)page : page);
        return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
        gms_timeline_canvas_choose(self, self->cursor_track);
        return TRUE;
    case GDK_KEY_space:
        gms_timeline_canvas_toggle(self, self->cursor_track);
        return TRUE;
    default:
        return FALSE;
    }
}

/* A span is whole when Shift is let go. */
static void on_key_released(GmsTimelineCanvas *self, guint key, guint code,
                            GdkModifierType modifiers)
{
    if ((key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R) && !(modifiers & GDK_BUTTON1_MASK))
        gms_timeline_canvas_commit(self);
}

void gms_timeline_canvas_add_keys(GmsTimelineCanvas *self)
{
    GtkEventController *keys = gtk_event_controller_key_new();
    GtkEventController *focus = gtk_event_controller_focus_new();
    GtkEventController *actions = gtk_shortcut_controller_new();

    for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(actions),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(shortcuts[i].keys),
                             gtk_named_action_new(shortcuts[i].action)));
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    g_signal_connect_swapped(keys, "key-released", G_CALLBACK(on_key_released), self);
    g_signal_connect_swapped(focus, "enter", G_CALLBACK(place_cursor), self);
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(gms_timeline_canvas_commit), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
    gtk_widget_add_controller(GTK_WIDGET(self), focus);
    gtk_widget_add_controller(GTK_WIDGET(self), actions);
}
