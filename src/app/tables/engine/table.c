#include <glib/gi18n.h>

#include "app/tables/engine/arrange.h"
#include "app/tables/engine/row-widgets.h"
#include "app/tables/engine/table-columns.h"
#include "app/tables/engine/table-output.h"
#include "app/tables/engine/table-private.h"
#include "app/widgets/row-names.h"

typedef struct {
    GtkWidget *scroller, *empty;
    GtkColumnView *view;
    GtkLabel *empty_title, *empty_hint;
    GMenu *menu, *options, *row_menu;

    GmsTableModel *model;
    GmsTableColumns *columns;
    GSimpleActionGroup *actions;
    GAction *option;

    char *search;
    guint32 subject;
    GmsRows *rows;                     /* NULL while they are out of date */
    gboolean following;                /* the model's selection is being set, and not by the user */
    gboolean wants_first, wants_focus; /* once the rows are arranged */
    GmsReveal reveal;
} GmsTablePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GmsTable, gms_table, GMS_TYPE_VIEW)

enum { PROP_SEARCH = 1, N_PROPS };
static GParamSpec *properties[N_PROPS];

static const GmsTableKind *kind_of(GmsTable *self)
{
    return GMS_TABLE_GET_CLASS(self)->kind;
}

/* The rows shown, unless they are of a profile that has since been replaced. */
static const GmsOrder *get_live_order(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsOrder *order = gms_table_model_get_order(priv->model);
    const GmsAnalysis *analysis = gms_session_get_analysis(gms_view_get_session(self));

    return order && analysis && gms_rows_profile(order->rows) == analysis->scope->profile ? order
                                                                                          : NULL;
}

static void follow_selection(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsSelection *selection = gms_session_get_selection(gms_view_get_session(self));
    const GmsOrder *order = get_live_order(self);
    guint32 selected = gms_table_model_get_selected(priv->model), best = GMS_NONE;
    guint best_fit = 0;

    for (guint32 i = 0; order && selection->kind != GMS_SELECTED_NOTHING && i < order->count; i++) {
        guint fit = kind_of(self)->fit(gms_order_at(order, i), selection);

        if (fit > best_fit || (fit > 0 && fit == best_fit && i == selected)) {
            best = i;
            best_fit = fit;
        }
    }

    priv->following = TRUE;
    gms_table_model_select(priv->model, best);
    priv->following = FALSE;
    gms_column_view_reveal_selected(priv->view, &priv->reveal, FALSE);
}

static void gms_table_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(view));

    if (!priv->following && priv->rows)
        follow_selection(GMS_TABLE(view));
}

static void on_rows_selected(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsOrder *order = get_live_order(self);
    const GmsRow *row =
        gms_table_model_get_row(priv->model, gms_table_model_get_selected(priv->model));

    if (priv->following || !order || !row)
        return;
    priv->following = TRUE;
    kind_of(self)->select(gms_view_get_session(self), order->rows, row);
    priv->following = FALSE;
}

static void on_row_activated(GmsTable *self, guint position)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsOrder *order = get_live_order(self);

    if (!order)
        return;
    if (kind_of(self)->activate) {
        kind_of(self)->activate(gms_view_get_session(self), order->rows,
                                gms_table_model_get_row(priv->model, position));
    } else {
        gms_table_model_select(priv->model, position);
        gms_session_request(gms_view_get_session(self), GMS_REQUEST_SHOW_SOURCE);
    }
}

static void show_order(GmsTable *self, GmsOrder *order)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsTableKind *kind = kind_of(self);
    gboolean searched_in_vain = order->rows->rows->len > 0;

    priv->following = TRUE;
    gms_column_view_prepare_to_shrink(priv->view, order->count);
    gms_table_model_set_order(priv->model, order);
    gms_list_rename_focused_row(priv->view);
    priv->following = FALSE;

    gtk_widget_set_visible(priv->scroller, order->count > 0);
    gtk_widget_set_visible(priv->empty, order->count == 0);
    gtk_label_set_text(priv->empty_title,
                       searched_in_vain ? _("No Matches") : _(kind->empty_title));
    if (kind->empty_hint)
        gtk_label_set_text(priv->empty_hint, searched_in_vain
                                                 ? _("Search for part of a name or a file.")
                                                 : _(kind->empty_hint));

    g_autoptr(GtkBitset) kept = gtk_selection_model_get_selection(GTK_SELECTION_MODEL(priv->model));
    if (gtk_bitset_is_empty(kept))
        follow_selection(self);
    else
        gms_column_view_reveal_selected(priv->view, &priv->reveal, FALSE);
}

static void on_arranged(gpointer table, gpointer data)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(table);
    GmsArrangement *arrangement = data;

    if (!priv->rows)
        priv->rows = gms_rows_ref(arrangement->rows);
    gms_table_columns_make_room(priv->columns, arrangement->order);
    show_order(table, g_steal_pointer(&arrangement->order));
    if (priv->wants_first)
        gms_table_select_first(table);
    if (priv->wants_focus)
        gtk_widget_grab_focus(table);
}

static void arrange_rows(gpointer table)
{
    static const GmsWork work = {gms_arrangement_run, on_arranged, gms_arrangement_free};
    GmsTablePrivate *priv = gms_table_get_instance_private(table);
    GmsAnalysis *analysis = gms_view_get_analysis(table);

    if (!analysis)
        return;

    g_autoptr(GVariant) option = g_action_get_state(priv->option);
    GmsArrangement *arrangement = g_new0(GmsArrangement, 1);
    arrangement->kind = kind_of(table);
    arrangement->listed = priv->rows != NULL;
    arrangement->rows = priv->rows
                            ? gms_rows_ref(priv->rows)
                            : gms_rows_new(analysis, priv->subject, g_variant_get_boolean(option));
    arrangement->search = g_strdup(priv->search);
    arrangement->sort = gms_table_columns_get_sort(priv->columns, &arrangement->reversed);
    gms_view_start_work(table, &work, arrangement);
}

static void list_rows(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    g_clear_pointer(&priv->rows, gms_rows_unref);
    arrange_rows(self);
}

static void gms_table_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(view));

    g_clear_pointer(&priv->rows, gms_rows_unref);
    gms_table_columns_set_analysis(priv->columns, analysis, fresh);
    arrange_rows(GMS_TABLE(view));
}

/* The selected row takes it, now or as soon as it has a widget. */
static gboolean gms_table_grab_focus(GtkWidget *widget)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(widget));
    GtkWidget *row =
        gms_column_view_find_row(priv->view, gms_table_model_get_selected(priv->model));

    /* Focus that is taken at once must not be claimed again when the user has moved on. */
    priv->wants_focus = !row && gms_view_is_busy(widget);
    if (priv->wants_focus)
        return TRUE;
    if (!gms_table_model_get_row(priv->model, 0))
        return FALSE;
    gms_column_view_reveal_selected(priv->view, &priv->reveal, !row);
    return !row || gtk_widget_grab_focus(row);
}

static void on_context_click(GmsTable *self, int presses, double x, double y)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    guint position = gms_column_view_position_of(
        priv->view, gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT));

    if (position == GMS_NONE)
        return;
    if (!gtk_selection_model_is_selected(GTK_SELECTION_MODEL(priv->model), position))
        gms_table_model_select(priv->model, position);
    else
        on_rows_selected(self);
    gms_view_pop_up_menu(self, G_MENU_MODEL(priv->row_menu), self, (GdkRectangle){x, y, 1, 1});
}

static gboolean on_context_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(widget));
    GtkWidget *row =
        gms_column_view_find_row(priv->view, gms_table_model_get_selected(priv->model));
    graphene_rect_t area;

    if (!row || !gtk_widget_compute_bounds(row, widget, &area))
        graphene_rect_init(&area, 0, 0, gtk_widget_get_width(widget), 0);
    gms_view_pop_up_menu(
        widget, G_MENU_MODEL(priv->row_menu), widget,
        (GdkRectangle){area.size.width / 2, area.origin.y + area.size.height, 1, 1});
    return TRUE;
}

static void add_actions(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsTableKind *kind = kind_of(self);
    GActionMap *actions = G_ACTION_MAP(priv->actions);

    gms_table_add_output_actions(self, actions);
    if (kind->option_key)
        priv->option = g_settings_create_action(gms_settings_get(), kind->option_key);
    else
        priv->option =
            G_ACTION(g_simple_action_new_stateful("option", NULL, g_variant_new_boolean(FALSE)));
    g_action_map_add_action(actions, priv->option);
    g_signal_connect_object(priv->option, "notify::state", G_CALLBACK(list_rows), self,
                            G_CONNECT_SWAPPED);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "table", G_ACTION_GROUP(actions));

    g_menu_append_submenu(priv->options, _("C_olumns"), gms_table_columns_get_menu(priv->columns));
    if (kind->option_title) {
        g_autofree char *action = g_strconcat("table.", g_action_get_name(priv->option), NULL);
        g_menu_append(priv->options, _(kind->option_title), action);
    }
}

static void gms_table_constructed(GObject *object)
{
    GmsTable *self = GMS_TABLE(object);
    GmsTablePrivate *priv = gms_table_get_instance_private(self);
    const GmsTableKind *kind = kind_of(self);

    priv->columns =
        gms_table_columns_new(kind, priv->view, G_ACTION_MAP(priv->actions), arrange_rows, self);
    add_actions(self);
    gms_list_name_rows(priv->view, _(kind->title));
    if (!kind->empty_hint) {
        gtk_widget_add_css_class(GTK_WIDGET(self), "short");
        gtk_widget_set_visible(GTK_WIDGET(priv->empty_hint), FALSE);
        gtk_widget_set_halign(priv->empty, GTK_ALIGN_START);
        gtk_widget_set_valign(priv->empty, GTK_ALIGN_START);
        gtk_scrolled_window_set_propagate_natural_height(GTK_SCROLLED_WINDOW(priv->scroller), TRUE);
    }
    G_OBJECT_CLASS(gms_table_parent_class)->constructed(object);
}

static void gms_table_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(object));

    g_value_set_string(value, priv->search);
}

static void gms_table_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    gms_table_set_search(GMS_TABLE(object), g_value_get_string(value));
}

static void gms_table_dispose(GObject *object)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(object));

    g_clear_pointer(&priv->columns, gms_table_columns_free);
    g_clear_pointer(&priv->rows, gms_rows_unref);
    G_OBJECT_CLASS(gms_table_parent_class)->dispose(object);
}

static void gms_table_finalize(GObject *object)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(GMS_TABLE(object));

    g_object_unref(priv->option);
    g_object_unref(priv->actions);
    g_object_unref(priv->model);
    g_free(priv->search);
    G_OBJECT_CLASS(gms_table_parent_class)->finalize(object);
}

static void gms_table_class_init(GmsTableClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GmsViewClass *view_class = GMS_VIEW_CLASS(class);

    object_class->constructed = gms_table_constructed;
    object_class->get_property = gms_table_get_property;
    object_class->set_property = gms_table_set_property;
    object_class->dispose = gms_table_dispose;
    object_class->finalize = gms_table_finalize;
    widget_class->grab_focus = gms_table_grab_focus;
    view_class->analysis_changed = gms_table_analysis_changed;
    view_class->selection_changed = gms_table_selection_changed;

    properties[PROP_SEARCH] =
        g_param_spec_string("search", NULL, NULL, "",
                            G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPS, properties);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/table.ui");
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, scroller);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, view);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, empty);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, empty_title);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, empty_hint);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, row_menu);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, menu);
    gtk_widget_class_bind_template_child_private(widget_class, GmsTable, options);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_context_click);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row",
                                        NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Menu, 0, on_context_key, NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_context_key, NULL);
}

static void gms_table_init(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    priv->search = g_strdup("");
    priv->subject = GMS_NONE;
    priv->actions = g_simple_action_group_new();
    priv->model = g_object_new(GMS_TYPE_TABLE_MODEL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_column_view_set_model(priv->view, GTK_SELECTION_MODEL(priv->model));
    g_signal_connect_object(priv->model, "selection-changed", G_CALLBACK(on_rows_selected), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void gms_table_set_search(GmsTable *self, const char *text)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    if (g_str_equal(priv->search, text ? text : ""))
        return;
    g_free(priv->search);
    priv->search = g_strdup(text ? text : "");
    arrange_rows(self);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SEARCH]);
}

void gms_table_set_subject(GmsTable *self, guint32 function)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    priv->subject = function;
    list_rows(self);
}

void gms_table_select_first(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    priv->wants_first = gms_view_is_busy(self);
    if (priv->wants_first || !gms_table_model_get_row(priv->model, 0))
        return;
    gms_table_model_select(priv->model, 0);
    gms_column_view_reveal_selected(priv->view, &priv->reveal, TRUE);
}

GmsOrder *gms_table_copy_order(GmsTable *self, gboolean only_selected)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    return gms_table_model_get_order(priv->model)
               ? gms_table_model_copy_order(priv->model, only_selected)
               : NULL;
}

const GmsColumn **gms_table_list_columns(GmsTable *self)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    return gms_table_columns_list(priv->columns);
}

void gms_table_attach_menu(GmsTable *self, GtkMenuButton *button)
{
    GmsTablePrivate *priv = gms_table_get_instance_private(self);

    gtk_widget_insert_action_group(GTK_WIDGET(button), "table", G_ACTION_GROUP(priv->actions));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(priv->menu));
}
