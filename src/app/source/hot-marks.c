#include "app/source/hot-marks.h"

#include <math.h>

#include "app/widgets/drawing.h"
#include "graph/draw/palette.h"

#define WIDTH 12
#define MARK_HEIGHT 4

struct _GmsHotMarks {
    GtkWidget parent_instance;

    GmsCodeView *view;
};

G_DEFINE_FINAL_TYPE(GmsHotMarks, gms_hot_marks, GTK_TYPE_WIDGET)

static double strength(const GmsCodePage *page, const GmsNote *note)
{
    if (page->compared)
        return fabs(note->change.color);
    return gms_heat(note->self_cost + note->inlined_cost, page->hottest_cost);
}

static void gms_hot_marks_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GmsCodeView *view = GMS_HOT_MARKS(widget)->view;
    GtkAdjustment *scrolling = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
    const GmsCodePage *page = gms_code_view_get_page(view);
    guint n_slots = gtk_widget_get_height(widget) / MARK_HEIGHT;

    /* A text that fits has no scrollbar, and its hot rows are all in view. */
    if (!page || n_slots == 0 ||
        gtk_adjustment_get_upper(scrolling) <= gtk_adjustment_get_page_size(scrolling))
        return;

    g_autofree const GmsNote **slots = g_new0(const GmsNote *, n_slots);
    for (guint i = 0; i < page->notes->len; i++) {
        const GmsNote *note = gms_page_note(page, i);
        const GmsNote **slot = &slots[(guint)((note->row + 0.5) / page->n_rows * n_slots)];

        if (strength(page, note) > (*slot ? strength(page, *slot) : 0))
            *slot = note;
    }
    for (guint i = 0; i < n_slots; i++) {
        if (!slots[i])
            continue;

        double heat = strength(page, slots[i]);
        float width = roundf(4 + (WIDTH - 5) * heat);
        GdkRGBA color =
            page->compared ? gms_change_mark(slots[i]->change.color) : gms_heat_mark(heat);
        gms_draw_pill(
            snapshot,
            &GRAPHENE_RECT_INIT(WIDTH - 1 - width, i * MARK_HEIGHT, width, MARK_HEIGHT - 1),
            &color);
    }
}

static void gms_hot_marks_class_init(GmsHotMarksClass *class)
{
    GTK_WIDGET_CLASS(class)->snapshot = gms_hot_marks_snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void gms_hot_marks_init(GmsHotMarks *self)
{
}

GtkWidget *gms_hot_marks_new(GmsCodeView *view)
{
    GmsHotMarks *self = g_object_new(GMS_TYPE_HOT_MARKS, "width-request", WIDTH, "halign",
                                     GTK_ALIGN_END, "can-target", FALSE, NULL);

    self->view = view;
    g_signal_connect_object(view, "page-shown", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view)), "changed",
                            G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
