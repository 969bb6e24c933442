#pragma once

#include <gtk/gtk.h>

/* The widgets of a table's rows. Before GTK 4.12 only they can scroll to or focus a row. */

/* A scroll that waits for the next frames. It starts zeroed, and lives as long as its view. */
typedef struct {
    guint tick, frames_to_wait;
    guint rows_below; /* that should be in sight too, where there is room */
    gboolean takes_focus;
} GmsReveal;

/* NULL if the row is too far out of view to have a widget. */
GtkWidget *gms_column_view_find_row(GtkColumnView *view, guint position);
/* The position of the row that holds widget, which may be NULL; else GMS_NONE. */
guint gms_column_view_position_of(GtkColumnView *view, GtkWidget *widget);
/* Scrolls to the selected row, and makes it the one that a range is selected from. The focus moves
 * to it if asked, or if it is on another row. */
void gms_column_view_reveal_selected(GtkColumnView *view, GmsReveal *pending, gboolean take_focus);
/* Goes to the top if a list of count rows would not reach to those that have widgets. Widgets that
 * scroll are used again, while those of removed rows are slowly made anew. */
void gms_column_view_prepare_to_shrink(GtkColumnView *view, guint count);
