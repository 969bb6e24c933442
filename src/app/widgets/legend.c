#include "app/widgets/legend.h"

#include "app/widgets/style.h"
#include "graph/draw/painter.h"

#define STOPS 4

struct _GmsLegend {
    GtkBox parent_instance;

    GmsColorScale colors; /* or NULL */

    GtkWidget *scale;
    GtkLabel *meaning, *note;
};

G_DEFINE_FINAL_TYPE(GmsLegend, gms_legend, GTK_TYPE_BOX)

static void draw_scale(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const GmsLegend *self = data;
    cairo_pattern_t *gradient = cairo_pattern_create_linear(0, 0, width, 0);
    gboolean dark = gms_style_is_dark();

    for (guint stop = 0; self->colors && stop <= STOPS; stop++) {
        double at = stop / (double)STOPS;
        GmsColor color = self->colors(at, dark);

        cairo_pattern_add_color_stop_rgb(gradient, at, color.red, color.green, color.blue);
    }
    gms_cairo_rounded_rect(cr, (GmsRect){0, 0, width, height}, height / 2.0);
    cairo_set_source(cr, gradient);
    cairo_fill(cr);
    cairo_pattern_destroy(gradient);
}

void gms_legend_set(GmsLegend *self, GmsColorScale colors, const char *meaning, const char *note)
{
    self->colors = colors;
    gtk_label_set_text(self->meaning, meaning);
    gtk_label_set_text(self->note, note);
    gtk_widget_queue_draw(self->scale);
}

static void gms_legend_class_init(GmsLegendClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/legend.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsLegend, scale);
    gtk_widget_class_bind_template_child(widget_class, GmsLegend, meaning);
    gtk_widget_class_bind_template_child(widget_class, GmsLegend, note);
}

static void gms_legend_init(GmsLegend *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->scale), draw_scale, self, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), self->scale, G_CONNECT_SWAPPED);
}
