#include <glib/gi18n.h>

#include "app/tables/engine/arrange.h"
#include "app/tables/engine/expansion.h"
#include "app/tables/engine/row-widgets.h"
#include "app/tables/engine/table-columns.h"
#include "app/tables/engine/table-output.h"
#include "app/tables/engine/table-private.h"
#include "app/widgets/row-names.h"

/* What lies under a row says more than what lies above it. */
#define ROWS_BELOW_IN_TREE 10

struct _GmsTable {
    GmsView parent_instance;

    const GmsTableKind *kind;
    GtkWidget *scroller, *empty;
    GtkColumnView *view;
    GtkLabel *empty_title, *empty_hint;
    GMenu *menu, *options, *row_menu;

    GmsTableModel *model;
    GmsTableColumns *columns;
    GSimpleActionGroup *actions;
    GAction *option;
    GmsExpansion *expansion; /* NULL unless it is a tree */

    char *search;
    guint32 subject;
    GmsRows *rows;                     /* NULL while they are out of date */
    gboolean following;                /* the model's selection is being set, and not by the user */
    gboolean wants_first, wants_focus; /* once the rows are arranged */
    GmsReveal reveal;
};

G_DEFINE_FINAL_TYPE(GmsTable, gms_table, GMS_TYPE_VIEW)

enum { PROP_SEARCH = 1, N_PROPS };
static GParamSpec *properties[N_PROPS];

/* The rows shown, unless they are of a profile that has since been replaced. */
static const GmsOrder *get_live_order(GmsTable *self)
{
    const GmsOrder *order = gms_table_model_get_order(self->model);
    const GmsAnalysis *analysis = gms_session_get_analysis(gms_view_get_session(self));

    return order && analysis && gms_rows_profile(order->rows) == analysis->scope->profile ? order
                                                                                          : NULL;
}

static void set_order(GmsTable *self, GmsOrder *order)
{
    self->following = TRUE;
    gms_table_model_set_order(self->model, order);
    gms_list_rename_focused_row(self->view);
    self->following = FALSE;
}

/* The position of the row that fits best; of several, the one that is selected, or the first. */
static guint32 find_fitting(GmsTable *self, const GmsSelection *selection)
{
    const GmsOrder *order = get_live_order(self);
    guint32 selected = gms_table_model_get_selected(self->model), best = GMS_NONE;
    guint best_fit = 0;

    for (guint32 i = 0; order && self->kind->fit && i < order->count; i++) {
        guint fit = self->kind->fit(gms_order_at(order, i), selection);

        if (fit > best_fit || (fit > 0 && fit == best_fit && i == selected)) {
            best = i;
            best_fit = fit;
        }
    }
    return best;
}

/* The same in a tree, which opens as far as that row. */
static guint32 find_fitting_in_tree(GmsTable *self, const GmsSelection *selection)
{
    const GmsRow *selected =
        gms_table_model_get_row(self->model, gms_table_model_get_selected(self->model));
    guint32 row = get_live_order(self) ? gms_expansion_reveal(self->expansion, selection, selected)
                                       : GMS_NONE;

    if (row == GMS_NONE)
        return GMS_NONE;
    set_order(self, gms_expansion_make_order(self->expansion));
    self->reveal.rows_below = ROWS_BELOW_IN_TREE;
    return gms_order_find(gms_table_model_get_order(self->model), row);
}

static void follow_selection(GmsTable *self)
{
    const GmsSelection *selection = gms_session_get_selection(gms_view_get_session(self));
    guint32 best = (self->expansion ? find_fitting_in_tree : find_fitting)(self, selection);

    self->following = TRUE;
    gms_table_model_select(self->model, best);
    self->following = FALSE;
    gms_column_view_reveal_selected(self->view, &self->reveal, FALSE);
}

static void gms_table_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsTable *self = GMS_TABLE(view);

    if (!self->following && self->rows)
        follow_selection(self);
}

static void on_rows_selected(GmsTable *self)
{
    const GmsOrder *order = get_live_order(self);
    const GmsRow *row =
        gms_table_model_get_row(self->model, gms_table_model_get_selected(self->model));

    if (self->following || !order || !row || !self->kind->select)
        return;
    self->following = TRUE;
    self->kind->select(gms_view_get_session(self), order->rows, row);
    self->following = FALSE;
}

static void on_row_activated(GmsTable *self, guint position)
{
    const GmsOrder *order = get_live_order(self);

    if (!order)
        return;
    if (self->kind->activate) {
        self->kind->activate(gms_view_get_session(self), order->rows,
                             gms_table_model_get_row(self->model, position));
    } else if (self->kind->select) {
        gms_table_model_select(self->model, position);
        gms_session_request(gms_view_get_session(self), GMS_REQUEST_SHOW_SOURCE);
    }
}

static void show_order(GmsTable *self, GmsOrder *order)
{
    const GmsTableKind *kind = self->kind;
    gboolean searched_in_vain = order->rows->rows->len > 0;

    gms_column_view_prepare_to_shrink(self->view, order->count);
    set_order(self, order);

    gtk_widget_set_visible(self->scroller, order->count > 0);
    gtk_widget_set_visible(self->empty, order->count == 0);
    gtk_label_set_text(self->empty_title,
                       searched_in_vain ? _("No Matches") : _(kind->empty_title));
    if (kind->empty_hint)
        gtk_label_set_text(self->empty_hint, searched_in_vain
                                                 ? _("Search for part of a name or a file.")
                                             : order->rows->empty_hint ? order->rows->empty_hint
                                                                       : _(kind->empty_hint));

    g_autoptr(GtkBitset) kept = gtk_selection_model_get_selection(GTK_SELECTION_MODEL(self->model));
    if (gtk_bitset_is_empty(kept))
        follow_selection(self);
    else
        gms_column_view_reveal_selected(self->view, &self->reveal, FALSE);
}

static void on_arranged(gpointer table, gpointer data)
{
    GmsTable *self = table;
    GmsArrangement *arrangement = data;

    if (!self->rows)
        self->rows = gms_rows_ref(arrangement->rows);
    if (self->expansion) {
        gms_expansion_take(self->expansion, arrangement);
        arrangement->order = gms_expansion_make_order(self->expansion);
    }
    gms_table_columns_make_room(self->columns, arrangement->order);
    show_order(table, g_steal_pointer(&arrangement->order));
    if (self->wants_first)
        gms_table_select_first(table);
    if (self->wants_focus)
        gtk_widget_grab_focus(table);
}

static void arrange_rows(gpointer table)
{
    static const GmsWork work = {gms_arrangement_run, on_arranged, gms_arrangement_free};
    GmsTable *self = table;
    GmsAnalysis *analysis = gms_view_get_analysis(table);

    if (!analysis)
        return;

    g_autoptr(GVariant) option = g_action_get_state(self->option);
    GmsArrangement *arrangement = g_new0(GmsArrangement, 1);
    arrangement->listed = self->rows != NULL;
    arrangement->rows = self->rows ? gms_rows_ref(self->rows)
                                   : gms_rows_new(self->kind, analysis, self->subject,
                                                  g_variant_get_boolean(option));
    arrangement->search = g_strdup(self->search);
    arrangement->sort = gms_table_columns_get_sort(self->columns, &arrangement->reversed);
    gms_view_start_work(table, &work, arrangement);
}

static void list_rows(GmsTable *self)
{
    g_clear_pointer(&self->rows, gms_rows_unref);
    arrange_rows(self);
}

static void gms_table_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsTable *self = GMS_TABLE(view);

    g_clear_pointer(&self->rows, gms_rows_unref);
    if (fresh && self->expansion)
        gms_expansion_forget(self->expansion);
    gms_table_columns_set_analysis(self->columns, analysis, fresh);
    arrange_rows(self);
}

/* The selected row takes it, now or as soon as it has a widget. */
static gboolean gms_table_grab_focus(GtkWidget *widget)
{
    GmsTable *self = GMS_TABLE(widget);
    GtkWidget *row =
        gms_column_view_find_row(self->view, gms_table_model_get_selected(self->model));

    /* Focus that is taken at once must not be claimed again when the user has moved on. */
    self->wants_focus = !row && gms_view_is_busy(widget);
    if (self->wants_focus)
        return TRUE;
    if (!gms_table_model_get_row(self->model, 0))
        return FALSE;
    gms_column_view_reveal_selected(self->view, &self->reveal, !row);
    return !row || gtk_widget_grab_focus(row);
}

static void on_context_click(GmsTable *self, int presses, double x, double y)
{
    guint position = gms_column_view_position_of(
        self->view, gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT));

    if (position == GMS_NONE)
        return;
    if (!gtk_selection_model_is_selected(GTK_SELECTION_MODEL(self->model), position))
        gms_table_model_select(self->model, position);
    else
        on_rows_selected(self);
    gms_view_pop_up_menu(self, G_MENU_MODEL(self->row_menu), self, (GdkRectangle){x, y, 1, 1});
}

static gboolean on_context_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
    GmsTable *self = GMS_TABLE(widget);
    GtkWidget *row =
        gms_column_view_find_row(self->view, gms_table_model_get_selected(self->model));
    graphene_rect_t area;

    if (!row || !gtk_widget_compute_bounds(row, widget, &area))
        graphene_rect_init(&area, 0, 0, gtk_widget_get_width(widget), 0);
    gms_view_pop_up_menu(
        widget, G_MENU_MODEL(self->row_menu), widget,
        (GdkRectangle){area.size.width / 2, area.origin.y + area.size.height, 1, 1});
    return TRUE;
}

static void set_open(GmsTable *self, guint position, gboolean open)
{
    gms_expansion_set_open(self->expansion, gms_table_model_get_row(self->model, position), open);
    set_order(self, gms_expansion_make_order(self->expansion));
}

static void toggle_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsTable *self = GMS_TABLE(widget);
    guint position = g_variant_get_uint32(parameter);

    set_open(self, position, !gms_order_is_open(gms_table_model_get_order(self->model), position));
}

/* Right opens a row and then goes into it. Left closes it and then goes to its holder. */
static gboolean on_tree_key(GmsTable *self, guint key, guint code, GdkModifierType state)
{
    const GmsOrder *order = gms_table_model_get_order(self->model);
    guint position = gms_column_view_position_of(
        self->view, gtk_root_get_focus(gtk_widget_get_root(self->scroller)));
    const GmsRow *row = gms_table_model_get_row(self->model, position);
    gboolean inward = key == GDK_KEY_Right;

    if (!row || (!inward && key != GDK_KEY_Left) || state & gtk_accelerator_get_default_mod_mask())
        return FALSE;
    if (row->branching.has_children && gms_order_is_open(order, position) != inward) {
        set_open(self, position, inward);
    } else if (inward ? row->branching.has_children : row->holder != GMS_NONE) {
        gms_table_model_select(self->model,
                               inward ? position + 1 : gms_order_find(order, row->holder));
        gms_column_view_reveal_selected(self->view, &self->reveal, TRUE);
    }
    return TRUE;
}

static void make_tree(GmsTable *self)
{
    GtkEventController *keys = gtk_event_controller_key_new();

    self->expansion = gms_expansion_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_tree_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

static void add_actions(GmsTable *self)
{
    const GmsTableKind *kind = self->kind;
    GActionMap *actions = G_ACTION_MAP(self->actions);

    gms_table_add_output_actions(self, actions);
    if (kind->option_key)
        self->option = g_settings_create_action(gms_settings_get(), kind->option_key);
    else
        self->option =
            G_ACTION(g_simple_action_new_stateful("option", NULL, g_variant_new_boolean(FALSE)));
    g_action_map_add_action(actions, self->option);
    g_signal_connect_object(self->option, "notify::state", G_CALLBACK(list_rows), self,
                            G_CONNECT_SWAPPED);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "table", G_ACTION_GROUP(actions));

    g_menu_append_submenu(self->options, _("C_olumns"), gms_table_columns_get_menu(self->columns));
    if (kind->option_title) {
        g_autofree char *action = g_strconcat("table.", g_action_get_name(self->option), NULL);
        g_menu_append(self->options, _(kind->option_title), action);
    }
}

GmsTable *gms_table_new(const GmsTableKind *kind, GmsSession *session)
{
    GmsTable *self = g_object_new(GMS_TYPE_TABLE, "name", kind->id, "session", session, NULL);

    self->kind = kind;
    self->columns =
        gms_table_columns_new(kind, self->view, G_ACTION_MAP(self->actions), arrange_rows, self);
    add_actions(self);
    if (kind->is_tree)
        make_tree(self);
    gms_list_name_rows(self->view, _(kind->title));
    if (!kind->empty_hint) {
        gtk_widget_add_css_class(GTK_WIDGET(self), "short");
        gtk_widget_set_visible(GTK_WIDGET(self->empty_hint), FALSE);
        gtk_widget_set_halign(self->empty, GTK_ALIGN_START);
        gtk_widget_set_valign(self->empty, GTK_ALIGN_START);
        gtk_scrolled_window_set_propagate_natural_height(GTK_SCROLLED_WINDOW(self->scroller), TRUE);
    }
    if (!kind->select)
        g_menu_remove(self->row_menu, 0);
    return self;
}

const GmsTableKind *gms_table_get_kind(GmsTable *self)
{
    return self->kind;
}

static void gms_table_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GmsTable *self = GMS_TABLE(object);

    g_value_set_string(value, self->search);
}

static void gms_table_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    gms_table_set_search(GMS_TABLE(object), g_value_get_string(value));
}

static void gms_table_dispose(GObject *object)
{
    GmsTable *self = GMS_TABLE(object);

    g_clear_pointer(&self->columns, gms_table_columns_free);
    g_clear_pointer(&self->rows, gms_rows_unref);
    G_OBJECT_CLASS(gms_table_parent_class)->dispose(object);
}

static void gms_table_finalize(GObject *object)
{
    GmsTable *self = GMS_TABLE(object);

    g_object_unref(self->option);
    g_object_unref(self->actions);
    g_object_unref(self->model);
    g_clear_pointer(&self->expansion, gms_expansion_free);
    g_free(self->search);
    G_OBJECT_CLASS(gms_table_parent_class)->finalize(object);
}

static void gms_table_class_init(GmsTableClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GmsViewClass *view_class = GMS_VIEW_CLASS(class);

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

    gtk_widget_class_install_action(widget_class, "tree.toggle", "u", toggle_row);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/table.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsTable, scroller);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, view);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, empty);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, empty_title);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, empty_hint);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, row_menu);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, menu);
    gtk_widget_class_bind_template_child(widget_class, GmsTable, options);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_context_click);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row",
                                        NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_Menu, 0, on_context_key, NULL);
    gtk_widget_class_add_binding(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, on_context_key, NULL);
}

static void gms_table_init(GmsTable *self)
{
    self->search = g_strdup("");
    self->subject = GMS_NONE;
    self->actions = g_simple_action_group_new();
    self->model = g_object_new(GMS_TYPE_TABLE_MODEL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->model));
    g_signal_connect_object(self->model, "selection-changed", G_CALLBACK(on_rows_selected), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void gms_table_set_search(GmsTable *self, const char *text)
{
    if (g_str_equal(self->search, text ? text : ""))
        return;
    g_free(self->search);
    self->search = g_strdup(text ? text : "");
    arrange_rows(self);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_SEARCH]);
}

void gms_table_set_subject(GmsTable *self, guint32 subject)
{
    self->subject = subject;
    list_rows(self);
}

void gms_table_select_first(GmsTable *self)
{
    self->wants_first = gms_view_is_busy(self);
    if (self->wants_first || !gms_table_model_get_row(self->model, 0))
        return;
    gms_table_model_select(self->model, 0);
    gms_column_view_reveal_selected(self->view, &self->reveal, TRUE);
}

GmsOrder *gms_table_copy_order(GmsTable *self, gboolean only_selected)
{
    return gms_table_model_get_order(self->model)
               ? gms_table_model_copy_order(self->model, only_selected)
               : NULL;
}

const GmsColumn **gms_table_list_columns(GmsTable *self)
{
    return gms_table_columns_list(self->columns);
}

void gms_table_attach_menu(GmsTable *self, GtkMenuButton *button)
{
    gtk_widget_insert_action_group(GTK_WIDGET(button), "table", G_ACTION_GROUP(self->actions));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(self->menu));
}
