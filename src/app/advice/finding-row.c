#include "app/advice/finding-row.h"

#include <glib/gi18n.h>

#include "app/widgets/drawing.h"
#include "base/text.h"
#include "graph/draw/palette.h"

/* A finding that could save this share has the hottest colour. */
#define HOTTEST_SHARE 0.6

struct _GmsFindingRow {
    GtkListBoxRow parent_instance;

    GtkWidget *gauge, *arrow;
    GtkDrawingArea *ring;
    GtkImage *icon;
    GtkLabel *share, *title, *saving, *evidence, *next_step;

    double saving_share;
};

G_DEFINE_FINAL_TYPE(GmsFindingRow, gms_finding_row, GTK_TYPE_LIST_BOX_ROW)

static void draw_ring(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const double line_width = 4, radius = (MIN(width, height) - line_width) / 2;
    double share = GMS_FINDING_ROW(data)->saving_share;
    GdkRGBA track = gms_ink(GTK_WIDGET(area), 0.12);
    GdkRGBA color = gms_heat_mark(gms_heat(share, HOTTEST_SHARE));

    cairo_set_line_width(cr, line_width);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    gdk_cairo_set_source_rgba(cr, &track);
    cairo_arc(cr, width / 2.0, height / 2.0, radius, 0, 2 * G_PI);
    cairo_stroke(cr);
    gdk_cairo_set_source_rgba(cr, &color);
    cairo_arc(cr, width / 2.0, height / 2.0, radius, -G_PI_2, 2 * G_PI * share - G_PI_2);
    cairo_stroke(cr);
}

static void set_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

GtkWidget *gms_finding_row_new(const GmsFinding *finding)
{
    GmsFindingRow *self = g_object_new(GMS_TYPE_FINDING_ROW, NULL);
    gboolean is_advice = finding->kind == GMS_FINDING_ADVICE;
    gboolean leads_on = finding->function != GMS_NONE || finding->index != GMS_NONE;
    g_autofree char *share = g_strdup_printf("%.0f%%", 100 * finding->saving_share);
    g_autofree char *all =
        g_strjoin(" ", finding->evidence, finding->next_step, finding->saving, NULL);

    self->saving_share = finding->saving_share;
    set_text(self->title, finding->title);
    set_text(self->evidence, finding->evidence);
    set_text(self->next_step, finding->next_step);
    set_text(self->share, share);
    gtk_widget_set_visible(self->gauge, is_advice);
    gtk_widget_set_visible(GTK_WIDGET(self->icon), !is_advice);
    if (is_advice) {
        set_text(self->saving, finding->saving_label);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->saving), finding->saving);
        gtk_widget_set_tooltip_text(self->gauge, finding->saving);
    } else if (finding->kind == GMS_FINDING_WARNING) {
        gtk_image_set_from_icon_name(self->icon, "dialog-warning-symbolic");
        gtk_widget_add_css_class(GTK_WIDGET(self->icon), "warning");
    }

    gtk_widget_set_opacity(self->arrow, leads_on);
    gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(self), leads_on);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   finding->title, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, all, -1);
    return GTK_WIDGET(self);
}

static void gms_finding_row_class_init(GmsFindingRowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/finding-row.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, gauge);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, arrow);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, ring);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, icon);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, share);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, title);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, saving);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, evidence);
    gtk_widget_class_bind_template_child(widget_class, GmsFindingRow, next_step);
}

static void gms_finding_row_init(GmsFindingRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->ring, draw_ring, self, NULL);
}
