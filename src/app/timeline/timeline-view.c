#include "app/timeline/timeline-view.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/needs.h"
#include "app/threads/metric-chooser.h"
#include "app/threads/thread-picker.h"
#include "app/timeline/canvas.h"

#define SWATCH_SIZE 10
#define LONGEST_NAME 28

struct _GmsTimelineView {
    GmsView parent_instance;

    GmsTimelineCanvas *canvas;
    GtkToggleButton *expander;
    GtkWidget *legend, *span, *baseline, *compare, *zoom;
    GtkLabel *span_label, *baseline_label;
    char *legend_key; /* what the legend was last made of */
};

G_DEFINE_FINAL_TYPE(GmsTimelineView, gms_timeline_view, GMS_TYPE_VIEW)

GtkWidget *gms_timeline_view_get_canvas(GmsTimelineView *self)
{
    return GTK_WIDGET(self->canvas);
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer layer)
{
    GmsColor color = gms_layer_color(GPOINTER_TO_UINT(layer), gms_style_is_dark());

    cairo_arc(cr, width / 2.0, height / 2.0, SWATCH_SIZE / 2.0, 0, 2 * G_PI);
    cairo_set_source_rgb(cr, color.red, color.green, color.blue);
    cairo_fill(cr);
}

static void add_to_legend(GmsTimelineView *self, guint layer, const char *name)
{
    GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE,
                                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GUINT_TO_POINTER(layer),
                                   NULL);
    gtk_box_append(GTK_BOX(self->legend), swatch);
    gtk_box_append(GTK_BOX(self->legend), gtk_label_new(name));
}

static void update_legend(GmsTimelineView *self)
{
    const GmsTimeline *timeline = self->canvas->picture->timeline;
    g_autofree char *name = timeline->lit_layer != GMS_NONE
                                ? gms_fit_name_in_chars(gms_profile_function_short_name(
                                                            timeline->profile, timeline->function),
                                                        LONGEST_NAME)
                                : NULL;
    g_autofree char *key =
        g_strdup_printf("%u %d %s", timeline->activities, gms_style_is_dark(), name ? name : "");

    if (g_strcmp0(key, self->legend_key) == 0)
        return;
    g_free(self->legend_key);
    self->legend_key = g_steal_pointer(&key);
    gms_widget_remove_children(self->legend);
    for (GmsActivity activity = 0; activity < GMS_N_ACTIVITIES; activity++)
        if (timeline->activities >> activity & 1)
            add_to_legend(self, activity, gms_activity_name(activity));
    if (name)
        add_to_legend(self, timeline->lit_layer, name);
}

static void show_span(GtkWidget *chip, GtkLabel *label, GmsSpan span, gboolean is_baseline)
{
    gtk_widget_set_visible(chip, !gms_span_is_empty(span));
    if (gms_span_is_empty(span))
        return;

    g_autofree char *times = gms_span_to_text(span);
    /* Translators: %s is a span of time, such as "1.2 s – 3.4 s". */
    g_autofree char *text = is_baseline ? g_strdup_printf(_("vs. %s"), times) : g_strdup(times);
    gtk_label_set_text(label, text);
    gms_widget_set_description(chip, text);
}

static void update(GmsTimelineView *self)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(self);

    if (!analysis)
        return;

    const GmsScope *scope = analysis->scope;
    GmsSpan span = {scope->query.from, scope->query.to};
    gboolean has_times = gms_needs_are_met(GMS_NEEDS_TIMES, analysis);
    gboolean is_open = has_times && gtk_toggle_button_get_active(self->expander);
    gboolean has_span = !gms_span_is_empty(span);

    gtk_widget_set_visible(GTK_WIDGET(self->expander), has_times);
    gtk_button_set_icon_name(GTK_BUTTON(self->expander),
                             is_open ? "pan-down-symbolic" : "pan-end-symbolic");
    gtk_widget_set_visible(GTK_WIDGET(self->canvas), is_open);
    gtk_widget_set_visible(self->zoom, is_open);
    gtk_widget_set_visible(self->legend, is_open);
    show_span(self->span, self->span_label, span, FALSE);
    show_span(self->baseline, self->baseline_label, scope->baseline_span, TRUE);
    gtk_widget_set_visible(self->compare,
                           is_open && has_span && gms_span_is_empty(scope->baseline_span));
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    update(GMS_TIMELINE_VIEW(view));
}

static void change_spans(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsSession *session = gms_view_get_session(widget);
    const GmsScope *scope = gms_session_get_scope(session);
    GmsSpan span = {scope->query.from, scope->query.to}, none = {0};
    double length = span.to - span.from;

    if (g_str_has_suffix(action, "clear-span")) {
        gms_choice_show_spans(session, none, none);
    } else if (g_str_has_suffix(action, "clear-baseline")) {
        gms_choice_show_spans(session, span, none);
    } else if (length > 0) {
        /* The baseline starts as an equal span beside the shown one, and is dragged from there. */
        double from = span.from >= length ? span.from - length
                                          : MAX(MIN(span.to, scope->profile->duration - length), 0);
        gms_choice_show_spans(session, span, (GmsSpan){from, from + length});
    }
}

static void pass_to_canvas(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_activate_action_variant(GTK_WIDGET(GMS_TIMELINE_VIEW(widget)->canvas), action, NULL);
}

static void finalize(GObject *object)
{
    g_free(GMS_TIMELINE_VIEW(object)->legend_key);
    G_OBJECT_CLASS(gms_timeline_view_parent_class)->finalize(object);
}

static void gms_timeline_view_class_init(GmsTimelineViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    gtk_widget_class_set_css_name(widget_class, "timeline");
    gtk_widget_class_install_action(widget_class, "timeline.clear-span", NULL, change_spans);
    gtk_widget_class_install_action(widget_class, "timeline.clear-baseline", NULL, change_spans);
    gtk_widget_class_install_action(widget_class, "timeline.set-baseline", NULL, change_spans);
    gtk_widget_class_install_action(widget_class, "timeline.zoom-in", NULL, pass_to_canvas);
    gtk_widget_class_install_action(widget_class, "timeline.zoom-out", NULL, pass_to_canvas);
    gtk_widget_class_install_action(widget_class, "timeline.zoom-fit", NULL, pass_to_canvas);

    g_type_ensure(GMS_TYPE_TIMELINE_CANVAS);
    g_type_ensure(GMS_TYPE_METRIC_CHOOSER);
    g_type_ensure(GMS_TYPE_THREAD_PICKER);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/timeline-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, canvas);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, expander);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, legend);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, span);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, span_label);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, baseline);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, baseline_label);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, compare);
    gtk_widget_class_bind_template_child(widget_class, GmsTimelineView, zoom);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, update_legend);
}

static void gms_timeline_view_init(GmsTimelineView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_settings_bind(gms_settings_get(), "show-timeline", self->expander, "active",
                    G_SETTINGS_BIND_DEFAULT);
}
