#include <glib/gi18n.h>

#include "app/graph/graph-view-private.h"

#include "model/labels.h"

/* Past this many, hidden functions share a chip. */
#define MOST_NAMED 2

static void on_clicked(GmsGraphView *self, GtkWidget *chip)
{
    g_autoptr(GmsGraphFilter) filter =
        gms_graph_filter_copy(g_object_get_data(G_OBJECT(chip), "filter"));

    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    gms_graph_view_set_filter(self, filter);
}

/* Returns the filter that a click will set, for the caller to take the chip's part out of. */
static GmsGraphFilter *G_GNUC_PRINTF(2, 3) add_chip(GmsGraphView *self, const char *format, ...)
{
    GmsGraphFilter *without = gms_graph_filter_copy(gms_graph_view_get_filter(self));
    GtkWidget *chip = gtk_button_new(), *content = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Translators: %s is the title of a filter, such as “Callers of main”. */
    g_autofree char *purpose = g_strdup_printf(_("Remove the filter “%s”"), text);

    gtk_box_append(GTK_BOX(content),
                   g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "max-width-chars", 34, NULL));
    gtk_box_append(GTK_BOX(content), gtk_image_new_from_icon_name("window-close-symbolic"));
    gtk_button_set_child(GTK_BUTTON(chip), content);
    gtk_widget_add_css_class(chip, "graph-chip");
    gtk_widget_set_tooltip_text(chip, purpose);
    gms_widget_set_label(chip, purpose);
    g_object_set_data_full(G_OBJECT(chip), "filter", without,
                           (GDestroyNotify)gms_graph_filter_free);
    g_signal_connect_swapped(chip, "clicked", G_CALLBACK(on_clicked), self);
    gtk_box_append(GTK_BOX(self->chips), chip);
    return without;
}

static const char *name_of(GmsGraphView *self, guint32 function)
{
    return gms_profile_function_label(self->profile, function);
}

static void add_focus_chips(GmsGraphView *self, const GmsGraphFilter *filter)
{
    const char *name = name_of(self, filter->focus);
    GmsGraphFilter *without;

    if (filter->direction == GMS_FOCUS_CALLERS)
        without = add_chip(self, _("Callers of %s"), name);
    else if (filter->direction == GMS_FOCUS_CALLEES)
        without = add_chip(self, _("Callees of %s"), name);
    else
        /* Translators: the graph shows the callers and callees of the function %s. */
        without = add_chip(self, _("Around %s"), name);
    without->focus = GMS_NONE;
    if (filter->depth > 0)
        /* Translators: how many calls away from a function the graph reaches. */
        add_chip(self, _("Depth %u"), filter->depth)->depth = 0;
}

static void add_hiding_chips(GmsGraphView *self, const GmsGraphFilter *filter)
{
    guint count = filter->hidden->len + filter->hidden_subtrees->len;

    if (count > MOST_NAMED) {
        GmsGraphFilter *without =
            add_chip(self, ngettext("Without %s function", "Without %s functions", count),
                     gms_format_count(count).text);
        g_array_set_size(without->hidden, 0);
        g_array_set_size(without->hidden_subtrees, 0);
    }
    for (guint i = 0; count <= MOST_NAMED && i < filter->hidden->len; i++) {
        const char *name = name_of(self, g_array_index(filter->hidden, guint32, i));
        /* Translators: %s is the name of a hidden function. */
        g_array_remove_index(add_chip(self, _("Without %s"), name)->hidden, i);
    }
    for (guint i = 0; count <= MOST_NAMED && i < filter->hidden_subtrees->len; i++) {
        const char *name = name_of(self, g_array_index(filter->hidden_subtrees, guint32, i));
        /* Translators: a hidden function, and all that only it calls. */
        g_array_remove_index(add_chip(self, _("Without %s and below"), name)->hidden_subtrees, i);
    }
    for (guint i = 0; i < filter->hide_patterns->len; i++) {
        const char *pattern = filter->hide_patterns->pdata[i];
        /* Translators: %s is a pattern for names, such as std::*. */
        g_ptr_array_remove_index(add_chip(self, _("Without “%s”"), pattern)->hide_patterns, i);
    }
    if (filter->hide_libraries)
        add_chip(self, "%s", _("Without library code"))->hide_libraries = FALSE;
}

gboolean gms_graph_view_update_chips(GmsGraphView *self)
{
    const GmsGraphFilter *filter = gms_graph_view_get_filter(self);

    gms_widget_remove_children(self->chips);
    if (!self->profile)
        return FALSE;

    if (filter->focus != GMS_NONE)
        add_focus_chips(self, filter);
    if (filter->cycle_of != GMS_NONE)
        add_chip(self, _("Cycle of %s"), name_of(self, filter->cycle_of))->cycle_of = GMS_NONE;
    if (filter->pattern)
        g_clear_pointer(&add_chip(self, _("Only “%s”"), filter->pattern)->pattern, g_free);
    if (filter->min_share > 0)
        /* Translators: %s is a percentage of the sampled time. */
        add_chip(self, _("Total ≥ %s"), gms_format_percent(filter->min_share).text)->min_share = 0;
    if (filter->min_calls > 0)
        add_chip(self, _("Calls ≥ %s"), gms_format_count(filter->min_calls).text)->min_calls = 0;
    add_hiding_chips(self, filter);
    if (filter->pinned->len > 0)
        g_array_set_size(add_chip(self, "%s", _("Added neighbours"))->pinned, 0);
    if (filter->path->len > 0)
        g_array_set_size(add_chip(self, "%s", _("Call path"))->path, 0);
    else if (filter->hot_path)
        add_chip(self, "%s", _("Hot path"))->hot_path = FALSE;
    return gtk_widget_get_first_child(self->chips) != NULL;
}
