#include "app/window/workspace.h"

#include <glib/gi18n.h>

#include "app/advice/advice-view.h"
#include "app/ranks/ranks-view.h"
#include "app/source/assembly-view.h"
#include "app/source/source-view.h"
#include "app/stacks/stacks-view.h"
#include "app/tables/relatives-view.h"
#include "app/tables/tables.h"
#include "app/threads/thread-tables.h"
#include "app/timeline/timeline-view.h"
#include "app/tree/tree-tools.h"
#include "app/tree/tree-view.h"
#include "app/window/banner.h"
#include "app/window/split.h"
#include "app/window/tabs.h"

struct _GmsWorkspace {
    GmsView parent_instance;

    GmsTabs *pictures, *code, *tables;
    GmsGraphView *graph;
    GmsTimelineView *timeline;
    GmsTreeTools *tree_tools;

    GtkWidget *lower, *relatives, *table_tools;
    GtkEditable *search;
    GtkMenuButton *table_menu;
};

G_DEFINE_FINAL_TYPE(GmsWorkspace, gms_workspace, GMS_TYPE_VIEW)

static GtkWidget *get_visible(GmsTabs *tabs)
{
    return gtk_stack_get_visible_child(gms_tabs_get_stack(tabs));
}

/* NULL while the advice is shown. */
static GmsTable *get_table(GmsWorkspace *self)
{
    GtkWidget *page = get_visible(self->tables);

    return GMS_IS_TABLE(page) ? GMS_TABLE(page) : NULL;
}

static void on_search_changed(GmsWorkspace *self)
{
    if (get_table(self))
        gms_table_set_search(get_table(self), gtk_editable_get_text(self->search));
}

static void on_search_activated(GmsWorkspace *self)
{
    gms_table_select_first(get_table(self));
}

static void on_search_stopped(GmsWorkspace *self)
{
    gtk_editable_set_text(self->search, "");
    gtk_widget_child_focus(get_visible(self->tables), GTK_DIR_TAB_FORWARD);
}

static void on_table_switched(GmsWorkspace *self)
{
    if (!get_table(self))
        return;
    gms_table_attach_menu(get_table(self), self->table_menu);
    on_search_changed(self);
}

GmsGraphView *gms_workspace_get_graph(GmsWorkspace *self)
{
    return self->graph;
}

GmsFlameView *gms_workspace_get_shown_flame(GmsWorkspace *self)
{
    GtkWidget *page = get_visible(self->pictures);

    return GMS_IS_FLAME_VIEW(page) ? GMS_FLAME_VIEW(page) : NULL;
}

static void focus_page(GtkWidget *page)
{
    if (!gtk_widget_get_focus_child(page) && !gtk_widget_grab_focus(page))
        gtk_widget_child_focus(page, GTK_DIR_TAB_FORWARD);
}

void gms_workspace_show_tab(GmsWorkspace *self, const char *name)
{
    GmsTabs *panes[] = {self->pictures, self->code, self->tables};

    for (gsize i = 0; i < G_N_ELEMENTS(panes); i++)
        if (gms_tabs_show(panes[i], name))
            focus_page(get_visible(panes[i]));
}

void gms_workspace_focus_pane(GmsWorkspace *self, int direction)
{
    GtkWidget *panes[] = {GTK_WIDGET(self->pictures), GTK_WIDGET(self->code),
                          GTK_WIDGET(self->tables), self->relatives,
                          gms_timeline_view_get_canvas(self->timeline)};
    /* The third and fourth lie in the lower row. */
    int count = gtk_widget_get_mapped(panes[4]) ? 5 : gtk_widget_get_visible(self->lower) ? 4 : 2;
    int next = 0;

    for (int i = 0; i < count; i++)
        if (gtk_widget_get_focus_child(panes[i]) || gtk_widget_is_focus(panes[i]))
            next = (i + direction + count) % count;
    focus_page(GMS_IS_TABS(panes[next]) ? get_visible(GMS_TABS(panes[next])) : panes[next]);
}

void gms_workspace_search_table(GmsWorkspace *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self->tree_tools)) &&
        gtk_widget_get_focus_child(GTK_WIDGET(self->pictures))) {
        gtk_widget_grab_focus(GTK_WIDGET(self->tree_tools));
        return;
    }
    if (!get_table(self))
        gms_tabs_show(self->tables, "functions");
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
}

void gms_workspace_zoom(GmsWorkspace *self, const char *how)
{
    /* Each picture's actions have the name of its tab. */
    const char *tab = gtk_stack_get_visible_child_name(gms_tabs_get_stack(self->pictures));
    GtkWidget *timeline = gms_timeline_view_get_canvas(self->timeline);
    gboolean in_timeline = gtk_widget_is_focus(timeline);
    g_autofree char *action = g_strdup_printf("%s.zoom-%s", in_timeline ? "timeline" : tab, how);

    gtk_widget_activate_action(in_timeline ? timeline : get_visible(self->pictures), action, NULL);
}

void gms_workspace_step(GmsWorkspace *self, int direction)
{
    gms_code_pane_step(GMS_CODE_PANE(get_visible(self->code)), direction);
}

static void gms_workspace_request(GmsView *view, GmsRequest request)
{
    GmsWorkspace *self = GMS_WORKSPACE(view);

    switch (request) {
    case GMS_REQUEST_FOCUS_IN_GRAPH:
    case GMS_REQUEST_HIDE_IN_GRAPH:
        gms_tabs_show(self->pictures, "graph");
        break;
    case GMS_REQUEST_SHOW_SOURCE:
        gms_tabs_show(self->code, "source");
        break;
    case GMS_REQUEST_SHOW_RANKS:
        gms_tabs_show(self->pictures, "ranks");
        break;
    default:
        break;
    }
}

static void gms_workspace_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsWorkspace *self = GMS_WORKSPACE(view);
    gboolean has_samples = gms_needs_are_met(GMS_NEEDS_SAMPLES, analysis);

    gms_tabs_offer(self->pictures, analysis);
    gms_tabs_offer(self->tables, analysis);
    gtk_widget_set_visible(self->lower, has_samples);
    gtk_widget_set_visible(GTK_WIDGET(self->timeline),
                           gms_needs_are_met(GMS_NEEDS_THREADS, analysis));
    if (!fresh)
        return;
    gtk_editable_set_text(self->search, "");
    gms_workspace_show_tab(self, has_samples ? "graph" : "stacks");
    gms_tabs_show(self->code, "source");
    if (!gms_tabs_show(self->tables, "stacks"))
        gms_tabs_show(self->tables, "functions");
}

static gpointer make_view(GmsWorkspace *self, GType type)
{
    return g_object_new(type, "session", gms_view_get_session(self), NULL);
}

static void add_thread_table(GmsWorkspace *self, const GmsTableKind *kind)
{
    gms_tabs_add(self->pictures, kind->id, _(kind->title), kind->needs,
                 GTK_WIDGET(gms_table_new(kind, gms_view_get_session(self))), NULL);
}

static void add_tree(GmsWorkspace *self, const char *name, const char *title, GType type)
{
    GtkWidget *page = make_view(self, type);

    gms_tabs_add(self->pictures, name, title, GMS_NEEDS_SAMPLES, page,
                 GTK_WIDGET(self->tree_tools));
    gms_tree_tools_attach(self->tree_tools, page);
}

static void add_pictures(GmsWorkspace *self)
{
    self->pictures = gms_tabs_new();
    self->graph = make_view(self, GMS_TYPE_GRAPH_VIEW);
    /* Translators: the tab of the call graph. */
    gms_tabs_add(self->pictures, "graph", _("Graph"), GMS_NEEDS_SAMPLES, GTK_WIDGET(self->graph),
                 NULL);
    self->tree_tools = make_view(self, GMS_TYPE_TREE_TOOLS);
    /* Translators: the tab of the flame graph. */
    add_tree(self, "flame", _("Flame"), GMS_TYPE_FLAME_VIEW);
    /* Translators: the tab of the call tree. */
    add_tree(self, "tree", _("Tree"), GMS_TYPE_TREE_VIEW);
    gms_tabs_add(self->pictures, "ranks", _("Ranks"), GMS_NEEDS_JOB,
                 make_view(self, GMS_TYPE_RANKS_VIEW), NULL);
    add_thread_table(self, &gms_threads_table);
    add_thread_table(self, &gms_processes_table);
    /* Stacks lie below the graph that they light up, and take its place when there is none. */
    gms_tabs_add(self->pictures, "stacks", _("Stacks"), GMS_NEEDS_ONLY_CORE_FILES,
                 make_view(self, GMS_TYPE_STACKS_VIEW), NULL);
}

static void add_code(GmsWorkspace *self)
{
    GmsCodePane *source = make_view(self, GMS_TYPE_SOURCE_VIEW);
    GmsCodePane *assembly = make_view(self, GMS_TYPE_ASSEMBLY_VIEW);

    self->code = gms_tabs_new();
    gms_tabs_add(self->code, "source", _("Source"), GMS_NEEDS_NOTHING, GTK_WIDGET(source),
                 gms_code_pane_get_header(source));
    /* Translators: the tab of machine instructions. */
    gms_tabs_add(self->code, "assembly", _("Assembly"), GMS_NEEDS_NOTHING, GTK_WIDGET(assembly),
                 gms_code_pane_get_header(assembly));
}

static void add_table(GmsWorkspace *self, const GmsTableKind *kind)
{
    gms_tabs_add(self->tables, kind->id, _(kind->title), kind->needs,
                 GTK_WIDGET(gms_table_new(kind, gms_view_get_session(self))), self->table_tools);
}

static void add_tables(GmsWorkspace *self)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/gmonscope/Gmonscope/table-tools.ui");

    self->table_tools = GTK_WIDGET(gtk_builder_get_object(builder, "table_tools"));
    self->search = GTK_EDITABLE(gtk_builder_get_object(builder, "table_search"));
    self->table_menu = GTK_MENU_BUTTON(gtk_builder_get_object(builder, "table_menu"));
    g_signal_connect_swapped(self->search, "changed", G_CALLBACK(on_search_changed), self);
    g_signal_connect_swapped(self->search, "activate", G_CALLBACK(on_search_activated), self);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(on_search_stopped), self);

    self->tables = gms_tabs_new();
    g_signal_connect_swapped(gms_tabs_get_stack(self->tables), "notify::visible-child",
                             G_CALLBACK(on_table_switched), self);
    add_table(self, &gms_functions_table);
    add_table(self, &gms_lines_table);
    add_table(self, &gms_loops_table);
    add_table(self, &gms_calls_table);
    add_table(self, &gms_files_table);
    gms_tabs_add(self->tables, "advice", _("Advice"), GMS_NEEDS_NOTHING,
                 make_view(self, GMS_TYPE_ADVICE_VIEW), NULL);
    gms_tabs_add(self->tables, "stacks", _("Stacks"), GMS_NEEDS_SAMPLES | GMS_NEEDS_CORE_FILES,
                 make_view(self, GMS_TYPE_STACKS_VIEW), NULL);
}

GmsWorkspace *gms_workspace_new(GmsSession *session)
{
    GmsWorkspace *self = g_object_new(GMS_TYPE_WORKSPACE, "session", session, NULL);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    GtkWidget *upper;

    add_pictures(self);
    add_code(self);
    add_tables(self);
    self->relatives = make_view(self, GMS_TYPE_RELATIVES_VIEW);
    upper = gms_split_new("upper", GTK_ORIENTATION_HORIZONTAL, 0.58, GTK_WIDGET(self->pictures),
                          GTK_WIDGET(self->code));
    self->lower = gms_split_new("lower", GTK_ORIENTATION_HORIZONTAL, 0.58, GTK_WIDGET(self->tables),
                                self->relatives);
    gtk_box_append(box, make_view(self, GMS_TYPE_BANNER));
    self->timeline = make_view(self, GMS_TYPE_TIMELINE_VIEW);
    gtk_widget_set_visible(GTK_WIDGET(self->timeline), FALSE);
    /* With a share of 0 the timeline is as low as it can be, until its divider is dragged. */
    gtk_box_append(
        box,
        gms_split_new("timeline", GTK_ORIENTATION_VERTICAL, 0, GTK_WIDGET(self->timeline),
                      gms_split_new("rows", GTK_ORIENTATION_VERTICAL, 0.62, upper, self->lower)));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
    return self;
}

static void gms_workspace_class_init(GmsWorkspaceClass *class)
{
    GMS_VIEW_CLASS(class)->analysis_changed = gms_workspace_analysis_changed;
    GMS_VIEW_CLASS(class)->request = gms_workspace_request;
}

static void gms_workspace_init(GmsWorkspace *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "workspace");
}
