#pragma once

#include <gtk/gtk.h>

/* The look of a column view's titles, for which GTK has no API. It goes with the style class
 * "table" on a widget around the view. */

/* The title of a column of numbers stands over its figures. tooltip may be NULL. */
void gms_column_view_dress_last_title(GtkColumnView *view, gboolean of_numbers,
                                      const char *tooltip);
