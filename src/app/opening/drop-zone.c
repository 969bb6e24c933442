#include "app/opening/drop-zone.h"

#include "app/widgets/chooser.h"

struct _GmsDropZone {
    AdwBin parent_instance;

    GtkWindow *window;
    GmsSession *session;
    GmsOpener *opener;

    GtkWidget *choices, *add, *compare, *instead, *open;
};

G_DEFINE_FINAL_TYPE(GmsDropZone, gms_drop_zone, ADW_TYPE_BIN)

/* The band at the bottom where a drop opens the files by themselves. */
#define INSTEAD_HEIGHT 105

/* By the window's size, since a quick drop comes before the zone has been laid out. */
static GmsLoadPurpose purpose_at(GmsDropZone *self, double x, double y)
{
    GtkWidget *window = GTK_WIDGET(self->window);
    double width = gtk_widget_get_width(window);

    if (!gms_session_get_scope(self->session) || y > gtk_widget_get_height(window) - INSTEAD_HEIGHT)
        return GMS_LOAD_OPEN;
    if (gtk_widget_get_direction(window) == GTK_TEXT_DIR_RTL)
        x = width - x;
    return x <= width / 2 ? GMS_LOAD_ADD : GMS_LOAD_COMPARE;
}

static GdkDragAction on_motion(GmsDropZone *self, double x, double y)
{
    gboolean has_profile = gms_session_get_scope(self->session) != NULL;
    GmsLoadPurpose purpose = purpose_at(self, x, y);

    gtk_widget_set_visible(self->choices, has_profile);
    gtk_widget_set_visible(self->open, !has_profile);
    gms_widget_set_class(self->add, "lit", purpose == GMS_LOAD_ADD);
    gms_widget_set_class(self->compare, "lit", purpose == GMS_LOAD_COMPARE);
    gms_widget_set_class(self->instead, "lit", purpose == GMS_LOAD_OPEN);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    return GDK_ACTION_COPY;
}

static void on_leave(GmsDropZone *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static gboolean on_drop(GmsDropZone *self, const GValue *value, double x, double y)
{
    g_auto(GStrv) paths = gms_files_to_paths(self->window, g_value_get_boxed(value));

    on_leave(self);
    if (!paths || !paths[0])
        return FALSE;
    gms_opener_load(self->opener, purpose_at(self, x, y), (const char *const *)paths);
    return TRUE;
}

GtkWidget *gms_drop_zone_new(GtkWindow *window, GmsSession *session, GmsOpener *opener)
{
    GmsDropZone *self = g_object_new(GMS_TYPE_DROP_ZONE, NULL);
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

    self->window = window;
    self->session = session;
    self->opener = opener;
    g_signal_connect_object(target, "enter", G_CALLBACK(on_motion), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(target, "motion", G_CALLBACK(on_motion), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(target, "leave", G_CALLBACK(on_leave), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(target, "drop", G_CALLBACK(on_drop), self, G_CONNECT_SWAPPED);
    /* Otherwise an entry or the source under the pointer would take the files as text. */
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(target), GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(target));
    return GTK_WIDGET(self);
}

static void gms_drop_zone_class_init(GmsDropZoneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/drop-zone.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsDropZone, choices);
    gtk_widget_class_bind_template_child(widget_class, GmsDropZone, add);
    gtk_widget_class_bind_template_child(widget_class, GmsDropZone, compare);
    gtk_widget_class_bind_template_child(widget_class, GmsDropZone, instead);
    gtk_widget_class_bind_template_child(widget_class, GmsDropZone, open);
}

static void gms_drop_zone_init(GmsDropZone *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
