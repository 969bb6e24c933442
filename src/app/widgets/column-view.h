#pragma once

#include <gtk/gtk.h>

/* The insides of a column view, for which GTK has no API. */

/* Gives the title the style class "text" or "number", for a view inside a widget of the class
 * "table". That of numbers stands over its figures. */
void gms_column_view_dress_last_title(GtkColumnView *view, gboolean of_numbers);
/* tooltip may be NULL. */
void gms_column_view_set_title_tooltip(GtkColumnView *view, guint position, const char *tooltip);
/* The parent of the rows. */
GtkWidget *gms_column_view_get_list(GtkColumnView *view);
