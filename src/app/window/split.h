#pragma once

#include <gtk/gtk.h>

/* Two panes whose divider keeps its share of the room, and is remembered under a name. A child of
 * the end pane can borrow room with the action "split.widen-end", which takes a boolean. */
#define GMS_TYPE_SPLIT (gms_split_get_type())
G_DECLARE_FINAL_TYPE(GmsSplit, gms_split, GMS, SPLIT, GtkWidget)

/* share is the part that start gets until the divider is moved. name is static. */
GtkWidget *gms_split_new(const char *name, GtkOrientation orientation, double share,
                         GtkWidget *start, GtkWidget *end);
