#include "app/tree/tree-tools.h"

#include "app/needs.h"
#include "app/tree/tree-view.h"
#include "model/wording.h"

struct _GmsTreeTools {
    GmsView parent_instance;

    GtkToggleButton *bottom_up;
    GtkWidget *inlined, *search, *export;
    GtkMenuButton *menu;

    GtkWidget *page; /* the one that was shown last */
};

G_DEFINE_FINAL_TYPE(GmsTreeTools, gms_tree_tools, GMS_TYPE_VIEW)

static void update_menu(GmsTreeTools *self)
{
    gboolean is_table = GMS_IS_TREE_VIEW(self->page);

    gtk_widget_set_visible(GTK_WIDGET(self->menu), is_table);
    gtk_widget_set_visible(self->export, !is_table);
    if (is_table)
        gms_table_attach_menu(gms_tree_view_get_table(GMS_TREE_VIEW(self->page)), self->menu);
}

static void on_page_shown(GmsTreeTools *self, GtkWidget *page)
{
    self->page = page;
    update_menu(self);
}

void gms_tree_tools_attach(GmsTreeTools *self, GtkWidget *page)
{
    g_object_bind_property(self->bottom_up, "active", page, "bottom-up", G_BINDING_DEFAULT);
    g_object_bind_property(self->search, "text", page, "search", G_BINDING_DEFAULT);
    g_signal_connect_object(page, "map", G_CALLBACK(on_page_shown), self, G_CONNECT_SWAPPED);
}

static void on_search_activated(GmsTreeTools *self)
{
    gtk_widget_grab_focus(self->page);
}

static void on_search_stopped(GmsTreeTools *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->search), "");
    gtk_widget_grab_focus(self->page);
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsTreeTools *self = GMS_TREE_TOOLS(view);

    gtk_widget_set_visible(self->inlined, gms_profile_measures_totals(analysis->tally->profile) &&
                                              gms_needs_are_met(GMS_NEEDS_LINES, analysis));
    if (fresh) {
        gtk_editable_set_text(GTK_EDITABLE(self->search), "");
        gtk_toggle_button_set_active(self->bottom_up, FALSE);
    }
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GMS_TREE_TOOLS(widget)->search);
}

static void gms_tree_tools_class_init(GmsTreeToolsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    widget_class->grab_focus = grab_focus;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/tree-tools.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsTreeTools, bottom_up);
    gtk_widget_class_bind_template_child(widget_class, GmsTreeTools, inlined);
    gtk_widget_class_bind_template_child(widget_class, GmsTreeTools, search);
    gtk_widget_class_bind_template_child(widget_class, GmsTreeTools, export);
    gtk_widget_class_bind_template_child(widget_class, GmsTreeTools, menu);
    gtk_widget_class_bind_template_callback(widget_class, update_menu);
    gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
}

static void gms_tree_tools_init(GmsTreeTools *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_settings_bind(gms_settings_get(), "show-inlined", self->inlined, "active",
                    G_SETTINGS_BIND_DEFAULT);
}
