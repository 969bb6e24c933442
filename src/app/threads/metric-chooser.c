#include "app/threads/metric-chooser.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "model/wording.h"

struct _GmsMetricChooser {
    GmsView parent_instance;

    GtkMenuButton *button;
    GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE(GmsMetricChooser, gms_metric_chooser, GMS_TYPE_VIEW)

static void add_item(GMenu *section, const char *title, const char *action, guint32 metric)
{
    g_autoptr(GString) label = g_string_new(title);

    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, action, "u", metric);
    g_menu_append_item(section, item);
}

static void make_menu(GtkMenuButton *button, gpointer self)
{
    const GmsScope *scope = gms_view_get_analysis(self)->scope;
    g_autoptr(GMenu) menu = g_menu_new(), first = g_menu_new(), second = g_menu_new();

    /* Translators: no second metric. */
    add_item(second, C_("metric", "None"), "metric.second", GMS_NONE);
    for (guint32 m = 0; m < scope->profile->n_metrics; m++) {
        add_item(first, gms_metric_title(&scope->profile->metrics[m]), "metric.show", m);
        if (m != scope->query.metric)
            add_item(second, gms_metric_title(&scope->profile->metrics[m]), "metric.second", m);
    }
    g_menu_append_section(menu, NULL, G_MENU_MODEL(first));
    if (scope->profile->n_metrics > 1)
        g_menu_append_section(menu, _("Second Column"), G_MENU_MODEL(second));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

/* Choosing the second metric as the first swaps the two. */
static void show_metric(GSimpleAction *action, GVariant *value, gpointer self)
{
    GmsSession *session = gms_view_get_session(self);
    const GmsScope *scope = gms_session_get_scope(session);
    guint32 metric = g_variant_get_uint32(value);

    gms_choice_show_metrics(session, metric,
                            metric == scope->second_metric ? scope->query.metric
                                                           : scope->second_metric);
}

static void show_second(GSimpleAction *action, GVariant *value, gpointer self)
{
    GmsSession *session = gms_view_get_session(self);

    gms_choice_show_metrics(session, gms_session_get_scope(session)->query.metric,
                            g_variant_get_uint32(value));
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsMetricChooser *self = GMS_METRIC_CHOOSER(view);
    const GmsScope *scope = analysis->scope;
    const char *title = gms_metric_title(&scope->profile->metrics[scope->query.metric]);

    gtk_menu_button_set_label(self->button, title);
    gms_widget_set_description(self->button, title);
    g_simple_action_set_state(gms_action_of(self->actions, "show"),
                              g_variant_new_uint32(scope->query.metric));
    g_simple_action_set_state(gms_action_of(self->actions, "second"),
                              g_variant_new_uint32(scope->second_metric));
}

static void finalize(GObject *object)
{
    g_object_unref(GMS_METRIC_CHOOSER(object)->actions);
    G_OBJECT_CLASS(gms_metric_chooser_parent_class)->finalize(object);
}

static void gms_metric_chooser_class_init(GmsMetricChooserClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
}

static void gms_metric_chooser_init(GmsMetricChooser *self)
{
    static const GActionEntry entries[] = {
        {.name = "show", .parameter_type = "u", .state = "uint32 0", .change_state = show_metric},
        {.name = "second", .parameter_type = "u", .state = "uint32 0", .change_state = show_second},
    };

    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "metric", G_ACTION_GROUP(self->actions));
    self->button = g_object_new(GTK_TYPE_MENU_BUTTON, "has-frame", FALSE, "tooltip-text",
                                _("Choose What Is Measured"), NULL);
    gms_widget_set_label(self->button, _("Metric"));
    gtk_menu_button_set_create_popup_func(self->button, make_menu, self, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->button));
}
