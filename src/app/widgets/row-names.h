#pragma once

#include <gtk/gtk.h>

/* GTK 4.8 gives the rows of a list no names, so that a screen reader has nothing to say of them. */

/* Names a GtkListView or a GtkColumnView. Each row that gets the focus is named by its texts. */
void gms_list_name_rows(gpointer view, const char *name);
/* For when the rows have other texts, but the same widgets. */
void gms_list_rename_focused_row(gpointer view);
