#include "app/window/tabs.h"

#include "app/widgets/widgets.h"

struct _GmsTabs {
    GtkBox parent_instance;

    GtkStack *stack;
    GtkBox *tools;
};

G_DEFINE_FINAL_TYPE(GmsTabs, gms_tabs, GTK_TYPE_BOX)

static void update_tools(GmsTabs *self)
{
    GtkWidget *page = gtk_stack_get_visible_child(self->stack);
    GtkWidget *wanted = page ? g_object_get_data(G_OBJECT(page), "tools") : NULL;

    for (GtkWidget *holder = gtk_widget_get_first_child(GTK_WIDGET(self->tools)); holder;
         holder = gtk_widget_get_next_sibling(holder))
        gtk_widget_set_visible(holder, adw_bin_get_child(ADW_BIN(holder)) == wanted);
}

void gms_tabs_add(GmsTabs *self, const char *name, const char *title, GmsNeeds needs,
                  GtkWidget *page, GtkWidget *tools)
{
    /* The holder is what hides, so that the tools' own visibility stays their page's affair. */
    if (tools && !gtk_widget_get_parent(tools))
        gtk_box_append(self->tools,
                       g_object_new(ADW_TYPE_BIN, "child", tools, "hexpand", TRUE, NULL));
    g_object_set_data(G_OBJECT(page), "tools", tools);
    g_object_set_data(G_OBJECT(page), "needs", GUINT_TO_POINTER(needs));
    gms_widget_set_label(gtk_stack_add_titled(self->stack, page, name, title), title);
    update_tools(self);
}

void gms_tabs_offer(GmsTabs *self, const GmsAnalysis *analysis)
{
    for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(self->stack)); page;
         page = gtk_widget_get_next_sibling(page)) {
        GmsNeeds needs = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(page), "needs"));
        gboolean offered = gms_needs_are_met(needs, analysis);

        gtk_widget_set_visible(page, offered);
        /* The switcher only watches this one. */
        gtk_stack_page_set_visible(gtk_stack_get_page(self->stack, page), offered);
    }
}

gboolean gms_tabs_show(GmsTabs *self, const char *name)
{
    GtkWidget *page = gtk_stack_get_child_by_name(self->stack, name);

    if (!page || !gtk_widget_get_visible(page))
        return FALSE;
    gtk_stack_set_visible_child(self->stack, page);
    return TRUE;
}

GtkStack *gms_tabs_get_stack(GmsTabs *self)
{
    return self->stack;
}

GmsTabs *gms_tabs_new(void)
{
    return g_object_new(GMS_TYPE_TABS, NULL);
}

static void gms_tabs_class_init(GmsTabsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/tabs.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsTabs, stack);
    gtk_widget_class_bind_template_child(widget_class, GmsTabs, tools);
    gtk_widget_class_bind_template_callback(widget_class, update_tools);
}

static void gms_tabs_init(GmsTabs *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
