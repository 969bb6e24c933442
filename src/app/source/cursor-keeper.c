#include "app/source/cursor-keeper.h"

#define PERCENT_ABOVE 45

struct _GmsCursorKeeper {
    GtkTextView *view;
    GtkAdjustment *scrolling;
    GtkEventController *input;
    gboolean holding, centring;
    gboolean measured; /* the view has been asked to measure the rows around the cursor */
    guint source;
};

static gboolean keep(gpointer data)
{
    GmsCursorKeeper *self = data;
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    GdkRectangle visible;
    GtkTextIter cursor;
    int y, height;

    self->source = 0;
    gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
    gtk_text_view_get_line_yrange(self->view, &cursor, &y, &height);
    gtk_text_view_get_visible_rect(self->view, &visible);
    self->centring |=
        height == 0 || y - height < visible.y || y + 2 * height > visible.y + visible.height;
    if (!self->centring || visible.height <= 0)
        return G_SOURCE_REMOVE;

    if (!self->measured) {
        self->measured = TRUE;
        gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), 0, TRUE, 1,
                                     PERCENT_ABOVE / 100.0);
    }
    if (height > 0) {
        int rows_above = (visible.height - height) * PERCENT_ABOVE / 100 / height;
        gtk_adjustment_set_value(self->scrolling, y - rows_above * height);
    }
    return G_SOURCE_REMOVE;
}

static void queue_keep(GmsCursorKeeper *self)
{
    /* Before the next frame, so that no wrong place is ever drawn. */
    if (self->holding && !self->source)
        self->source = g_idle_add_full(GDK_PRIORITY_REDRAW - 1, keep, self, NULL);
}

void gms_cursor_keeper_hold(GmsCursorKeeper *self, gboolean centre)
{
    self->centring = centre || (self->source && self->centring);
    self->holding = TRUE;
    self->measured = FALSE;
    queue_keep(self);
}

void gms_cursor_keeper_release(GmsCursorKeeper *self)
{
    self->holding = FALSE;
    g_clear_handle_id(&self->source, g_source_remove);
}

static gboolean on_input(GmsCursorKeeper *self, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    /* With Alt, a key is a shortcut to another pane and moves nothing here. */
    gboolean moves = type == GDK_KEY_PRESS && !gdk_key_event_is_modifier(event) &&
                     !(gdk_event_get_modifier_state(event) & GDK_ALT_MASK);

    if (type == GDK_SCROLL || type == GDK_BUTTON_PRESS || moves || type == GDK_TOUCH_BEGIN)
        gms_cursor_keeper_release(self);
    return GDK_EVENT_PROPAGATE;
}

GmsCursorKeeper *gms_cursor_keeper_new(GtkTextView *view)
{
    GmsCursorKeeper *self = g_new0(GmsCursorKeeper, 1);

    self->view = view;
    self->scrolling = g_object_ref(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view)));
    g_signal_connect_swapped(self->scrolling, "changed", G_CALLBACK(queue_keep), self);
    g_signal_connect_swapped(self->scrolling, "value-changed", G_CALLBACK(queue_keep), self);

    self->input = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(self->input, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(self->input, "event", G_CALLBACK(on_input), self);
    /* The scrolled window would keep some events from a controller of its own. */
    gtk_widget_add_controller(gtk_widget_get_parent(gtk_widget_get_parent(GTK_WIDGET(view))),
                              g_object_ref(self->input));
    return self;
}

void gms_cursor_keeper_free(GmsCursorKeeper *self)
{
    gms_cursor_keeper_release(self);
    g_signal_handlers_disconnect_by_data(self->scrolling, self);
    g_signal_handlers_disconnect_by_data(self->input, self);
    g_object_unref(self->scrolling);
    g_object_unref(self->input);
    g_free(self);
}
