#include "app/tree/tree-view.h"

#include "app/tree/tree-tables.h"

struct _GmsTreeView {
    GmsView parent_instance;

    GtkStack *stack;
    GmsTable *top_down, *bottom_up;
};

G_DEFINE_FINAL_TYPE(GmsTreeView, gms_tree_view, GMS_TYPE_VIEW)

enum { PROP_BOTTOM_UP = 1, PROP_SEARCH };

GmsTable *gms_tree_view_get_table(GmsTreeView *self)
{
    return GMS_TABLE(gtk_stack_get_visible_child(self->stack));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GmsTreeView *self = GMS_TREE_VIEW(object);

    if (id == PROP_BOTTOM_UP) {
        gtk_stack_set_visible_child(
            self->stack, GTK_WIDGET(g_value_get_boolean(value) ? self->bottom_up : self->top_down));
    } else {
        gms_table_set_search(self->top_down, g_value_get_string(value));
        gms_table_set_search(self->bottom_up, g_value_get_string(value));
    }
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(gms_tree_view_get_table(GMS_TREE_VIEW(widget))));
}

static void gms_tree_view_class_init(GmsTreeViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

    object_class->set_property = set_property;
    GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
    g_object_class_install_property(object_class, PROP_BOTTOM_UP,
                                    g_param_spec_boolean("bottom-up", NULL, NULL, FALSE, flags));
    g_object_class_install_property(object_class, PROP_SEARCH,
                                    g_param_spec_string("search", NULL, NULL, "", flags));
}

static GmsTable *add_table(GmsTreeView *self, const GmsTableKind *kind)
{
    GmsTable *table = gms_table_new(kind, NULL);

    g_object_bind_property(self, "session", table, "session", G_BINDING_DEFAULT);
    gtk_stack_add_child(self->stack, GTK_WIDGET(table));
    return table;
}

static void gms_tree_view_init(GmsTreeView *self)
{
    self->stack = GTK_STACK(gtk_stack_new());
    self->top_down = add_table(self, &gms_top_down_table);
    self->bottom_up = add_table(self, &gms_bottom_up_table);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->stack));
}
