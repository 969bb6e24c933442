#pragma once

#include <gtk/gtk.h>

/* What many widgets need and GTK 4.8 makes long. */

void gms_widget_set_class(gpointer widget, const char *name, gboolean present);
/* The name that screen readers give it. */
void gms_widget_set_label(gpointer widget, const char *name);
/* What they read after the name. */
void gms_widget_set_description(gpointer widget, const char *text);
/* Empties a GtkBox or a GtkListBox. */
void gms_widget_remove_children(gpointer widget);

/* Items that hold nothing, for a list whose rows go by their positions. */
GListModel *gms_blank_list_new(guint count);

/* The action of that name in a GActionMap, which must have it. */
GSimpleAction *gms_action_of(gpointer map, const char *name);
void gms_action_enable(gpointer map, const char *name, gboolean enabled);

/* The first line of a description is a name, and is shown in bold. A long one goes to the end,
 * and short_name takes its place unless that is NULL. */
void gms_tooltip_set_description(GtkTooltip *tooltip, const char *description,
                                 const char *short_name);

gboolean gms_key_opens_menu(guint key, GdkModifierType modifiers);
