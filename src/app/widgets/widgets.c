#include "app/widgets/widgets.h"

#include <string.h>

#define LONGEST_TOOLTIP_NAME 600
#define TOOLTIP_CHARS 70

void gms_widget_set_class(gpointer widget, const char *name, gboolean present)
{
    if (present)
        gtk_widget_add_css_class(widget, name);
    else
        gtk_widget_remove_css_class(widget, name);
}

void gms_widget_set_label(gpointer widget, const char *name)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void gms_widget_set_description(gpointer widget, const char *text)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

void gms_widget_remove_children(gpointer widget)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(widget));) {
        if (GTK_IS_LIST_BOX(widget))
            gtk_list_box_remove(widget, child);
        else
            gtk_box_remove(widget, child);
    }
}

GListModel *gms_blank_list_new(guint count)
{
    GListStore *list = g_list_store_new(G_TYPE_OBJECT);

    for (guint i = 0; i < count; i++) {
        g_autoptr(GObject) item = g_object_new(G_TYPE_OBJECT, NULL);
        g_list_store_append(list, item);
    }
    return G_LIST_MODEL(list);
}

GSimpleAction *gms_action_of(gpointer map, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(map, name));
}

void gms_action_enable(gpointer map, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(gms_action_of(map, name), enabled);
}

/* GTK's own label stops wrapping once a tooltip has several lines. */
static GtkLabel *get_wrapping_label(GtkTooltip *tooltip)
{
    GtkLabel *label = g_object_get_data(G_OBJECT(tooltip), "gms-label");

    if (!label) {
        label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                             PANGO_WRAP_WORD_CHAR, "max-width-chars", TOOLTIP_CHARS, NULL);
        g_object_set_data_full(G_OBJECT(tooltip), "gms-label", g_object_ref_sink(label),
                               g_object_unref);
    }
    gtk_tooltip_set_custom(tooltip, GTK_WIDGET(label));
    return label;
}

void gms_tooltip_set_description(GtkTooltip *tooltip, const char *description,
                                 const char *short_name)
{
    const char *rest = description + strcspn(description, "\n");
    glong length = g_utf8_pointer_to_offset(description, rest);
    g_autofree char *start = g_utf8_substring(description, 0, MIN(length, LONGEST_TOOLTIP_NAME));
    g_autofree char *name = g_strconcat(start, length > LONGEST_TOOLTIP_NAME ? "…" : "", NULL);
    g_autofree char *markup =
        short_name && length > TOOLTIP_CHARS
            ? g_markup_printf_escaped(
                  "<span insert_hyphens='false'><b>%s</b>%s\n\n<small>%s</small></span>",
                  short_name, rest, name)
            : g_markup_printf_escaped("<span insert_hyphens='false'><b>%s</b>%s</span>", name,
                                      rest);

    gtk_label_set_markup(get_wrapping_label(tooltip), markup);
}

gboolean gms_key_opens_menu(guint key, GdkModifierType modifiers)
{
    return key == GDK_KEY_Menu || (key == GDK_KEY_F10 && modifiers & GDK_SHIFT_MASK);
}
