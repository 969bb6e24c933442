#include "app/source/before-view.h"

static GtkAdjustment *get_scrolling(GmsCodeView *view)
{
    return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
}

static void copy_position(GtkAdjustment *to, GtkAdjustment *from)
{
    gtk_adjustment_set_value(to, gtk_adjustment_get_value(from));
}

/* A view also moves by itself while it measures a new text. Only the user's scrolling counts. */
static void on_before_scrolled(GmsCodeView *after, GtkAdjustment *scrolling)
{
    GtkWidget *holder = g_object_get_data(G_OBJECT(after), "before-holder");

    if (gtk_widget_get_state_flags(holder) &
            (GTK_STATE_FLAG_PRELIGHT | GTK_STATE_FLAG_FOCUS_WITHIN) &&
        gtk_adjustment_get_upper(scrolling) == gtk_adjustment_get_upper(get_scrolling(after)))
        copy_position(get_scrolling(after), scrolling);
    else
        copy_position(scrolling, get_scrolling(after));
}

static void on_after_shown(GmsCodeView *before, GmsCodeView *after)
{
    GmsCodePage *page = gms_code_view_take_before(after);

    gtk_widget_set_visible(g_object_get_data(G_OBJECT(after), "before-holder"), page != NULL);
    if (page)
        gms_code_view_show_page(before, page);
    else
        gms_code_view_cancel(before);
}

/* This lets go of the cursor, which the view would else keep in sight. */
static void on_before_shown(GmsCodeView *before)
{
    gms_code_view_set_row(before, 0);
    gms_code_view_set_row(before, GMS_NONE);
}

void gms_before_view_follow(GmsCodeView *before, GtkWidget *holder, GmsCodeView *after)
{
    GtkAdjustment *old = get_scrolling(before), *new = get_scrolling(after);

    g_object_set_data(G_OBJECT(after), "before-holder", holder);
    g_object_bind_property(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(after)), "value",
                           gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(before)), "value",
                           G_BINDING_DEFAULT);
    g_signal_connect_object(after, "page-shown", G_CALLBACK(on_after_shown), before,
                            G_CONNECT_SWAPPED);
    g_signal_connect(before, "page-shown", G_CALLBACK(on_before_shown), NULL);
    g_signal_connect_object(new, "value-changed", G_CALLBACK(copy_position), old,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(old, "changed", G_CALLBACK(copy_position), new, 0);
    g_signal_connect_object(old, "value-changed", G_CALLBACK(on_before_scrolled), after,
                            G_CONNECT_SWAPPED);
}
