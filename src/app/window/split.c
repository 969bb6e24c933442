#include "app/window/split.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/settings.h"
#include "app/widgets/widgets.h"

/* What the start pane keeps while the end is widened. */
#define NARROW_SHARE 0.33

struct _GmsSplit {
    GtkWidget parent_instance;

    GtkWidget *paned;
    const char *name;
    double share;
    int length; /* as last allocated */
    gboolean allocating, moved, widened;
};

G_DEFINE_FINAL_TYPE(GmsSplit, gms_split, GTK_TYPE_WIDGET)

static void on_position(GmsSplit *self)
{
    if (self->allocating || self->length <= 0)
        return;
    self->share = gtk_paned_get_position(GTK_PANED(self->paned)) / (double)self->length;
    self->moved = TRUE;
    self->widened = FALSE;
}

static void widen_end(GtkWidget *widget, const char *name, GVariant *widened)
{
    GMS_SPLIT(widget)->widened = g_variant_get_boolean(widened);
    gtk_widget_queue_allocate(widget);
}

static void gms_split_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                              int *minimum, int *natural, int *minimum_baseline,
                              int *natural_baseline)
{
    gtk_widget_measure(GMS_SPLIT(widget)->paned, orientation, -1, minimum, natural, NULL, NULL);
}

static void gms_split_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GmsSplit *self = GMS_SPLIT(widget);
    GtkOrientation orientation = gtk_orientable_get_orientation(GTK_ORIENTABLE(self->paned));
    double share = self->widened ? MIN(self->share, NARROW_SHARE) : self->share;

    self->length = orientation == GTK_ORIENTATION_HORIZONTAL ? width : height;
    self->allocating = TRUE;
    gtk_paned_set_position(GTK_PANED(self->paned), (int)lround(share * self->length));
    gtk_widget_allocate(self->paned, width, height, baseline, NULL);
    self->allocating = FALSE;
}

static void gms_split_unmap(GtkWidget *widget)
{
    GmsSplit *self = GMS_SPLIT(widget);

    if (self->moved) {
        g_autoptr(GVariant) shares = g_settings_get_value(gms_settings_get(), "pane-shares");
        g_auto(GVariantDict) changed = G_VARIANT_DICT_INIT(shares);

        g_variant_dict_insert(&changed, self->name, "d", self->share);
        g_settings_set_value(gms_settings_get(), "pane-shares", g_variant_dict_end(&changed));
        self->moved = FALSE;
    }
    GTK_WIDGET_CLASS(gms_split_parent_class)->unmap(widget);
}

GtkWidget *gms_split_new(const char *name, GtkOrientation orientation, double share,
                         GtkWidget *start, GtkWidget *end)
{
    GmsSplit *self = g_object_new(GMS_TYPE_SPLIT, NULL);
    g_autoptr(GVariant) shares = g_settings_get_value(gms_settings_get(), "pane-shares");

    g_variant_lookup(shares, name, "d", &share);
    self->name = name;
    self->share = CLAMP(share, 0, 1);
    /* With a start that does not resize, the paned leaves the position to us. */
    self->paned =
        g_object_new(GTK_TYPE_PANED, "name", name, "orientation", orientation, "start-child", start,
                     "end-child", end, "resize-start-child", FALSE, "wide-handle", TRUE,
                     "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
    /* Translators: read by screen readers for the line between two panes. */
    gms_widget_set_label(self->paned, _("Divider"));
    gtk_widget_set_parent(self->paned, GTK_WIDGET(self));
    g_signal_connect_swapped(self->paned, "notify::position", G_CALLBACK(on_position), self);
    return GTK_WIDGET(self);
}

static void gms_split_dispose(GObject *object)
{
    g_clear_pointer(&GMS_SPLIT(object)->paned, gtk_widget_unparent);
    G_OBJECT_CLASS(gms_split_parent_class)->dispose(object);
}

static void gms_split_class_init(GmsSplitClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_split_dispose;
    widget_class->measure = gms_split_measure;
    widget_class->size_allocate = gms_split_size_allocate;
    widget_class->unmap = gms_split_unmap;
    gtk_widget_class_install_action(widget_class, "split.widen-end", "b", widen_end);
}

static void gms_split_init(GmsSplit *self)
{
    gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);
}
