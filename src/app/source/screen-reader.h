#pragma once

#include <glib-object.h>

/* GTK 4.8 crashes when a screen reader asks about coloured text in a text view. */

/* FALSE while a screen reader may be on, with a GTK that may have that fault. */
gboolean gms_text_colors_are_safe(void);
/* Calls changed(object) whenever the answer may be another, for as long as object lives. */
void gms_text_colors_watch(GCallback changed, gpointer object);
