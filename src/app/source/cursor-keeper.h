#pragma once

#include <gtk/gtk.h>

/* Keeps a text view's cursor in view until the user takes over. A text view measures its rows
 * little by little, and its own scrolling loses its aim meanwhile. */
typedef struct _GmsCursorKeeper GmsCursorKeeper;

/* view is the child of a scrolled window, which has a parent. */
GmsCursorKeeper *gms_cursor_keeper_new(GtkTextView *view);
void gms_cursor_keeper_free(GmsCursorKeeper *self);

/* Without centre, a cursor that is well inside the view stays where it is. */
void gms_cursor_keeper_hold(GmsCursorKeeper *self, gboolean centre);
void gms_cursor_keeper_release(GmsCursorKeeper *self);
