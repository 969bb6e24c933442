#include "app/tables/engine/table-columns.h"

#include <glib/gi18n.h>

#include "app/tables/engine/table-cell.h"
#include "app/widgets/column-view.h"
#include "app/widgets/drawing.h"

#define SETTING "table-columns"
/* These two follow ui/table.css. */
#define CELL_PADDING 12
#define SORT_ARROW_WIDTH 13
#define ROOM_FOR_LONG_NAMES 70
#define LONG_NAME 28
#define NAMES_LOOKED_AT 8
#define WIDEST_COLUMN 2000
#define DASH_WIDTH 5

typedef struct {
    GmsTableColumns *owner;
    const GmsColumn *column;
    GSimpleAction *action;
    const char *title, *tooltip;
    GtkRequestedSize cells;     /* the most that they have asked for in this profile */
    GtkColumnViewColumn *shown; /* or NULL */
    int given_width;
} Slot;

struct _GmsTableColumns {
    const GmsTableKind *kind;
    GtkColumnView *view;
    GtkAdjustment *sideways;
    GMenu *menu;
    void (*sorted)(gpointer data);
    gpointer data;

    guint n_slots;
    Slot *slots;
    GmsNeeds met;
    gboolean has_analysis;
    const GmsColumn *sort;
    gboolean reversed;
    gboolean long_names;
    int fitted_width;
    guint fit_source;
};

static gboolean is_comparing(const GmsTableColumns *self)
{
    return (self->met & GMS_NEEDS_BASELINE) != 0;
}

static gboolean is_available(const Slot *slot)
{
    return slot->owner->has_analysis && (slot->column->needs & ~slot->owner->met) == 0;
}

static char *setting_name(const Slot *slot, const char *aspect)
{
    return g_strjoin(".", slot->owner->kind->id, slot->column->id, aspect, NULL);
}

static const char *shown_aspect(const Slot *slot)
{
    return is_comparing(slot->owner) ? "shown-comparing" : "shown";
}

static gboolean recall(const Slot *slot, const char *aspect, const char *format, gpointer value)
{
    g_autoptr(GVariant) all = g_settings_get_value(gms_settings_get(), SETTING);
    g_autofree char *name = setting_name(slot, aspect);

    return g_variant_lookup(all, name, format, value);
}

static void remember(const Slot *slot, const char *aspect, GVariant *value)
{
    g_autoptr(GVariant) all = g_settings_get_value(gms_settings_get(), SETTING);
    g_autoptr(GVariantDict) changed = g_variant_dict_new(all);
    g_autofree char *name = setting_name(slot, aspect);

    g_variant_dict_insert_value(changed, name, value);
    g_settings_set_value(gms_settings_get(), SETTING, g_variant_dict_end(changed));
}

static void remember_widths(GmsTableColumns *self)
{
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        int width = slot->shown ? gtk_column_view_column_get_fixed_width(slot->shown) : 0;

        if (width > 0 && width != slot->given_width) {
            slot->given_width = width;
            remember(slot, "width", g_variant_new_int32(width));
        }
    }
}

static GtkRequestedSize request_width(const Slot *slot)
{
    int chosen;

    if (recall(slot, "width", "i", &chosen) && chosen > 0)
        return (GtkRequestedSize){NULL, MIN(chosen, WIDEST_COLUMN), MIN(chosen, WIDEST_COLUMN)};

    g_autoptr(PangoLayout) title = gms_small_layout_new(GTK_WIDGET(slot->owner->view), slot->title);
    pango_attr_list_insert(pango_layout_get_attributes(title),
                           pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    int least = gms_layout_width(title) + SORT_ARROW_WIDTH;
    /* The dash of a range is wider than the point of a share with as many characters. */
    int padding = CELL_PADDING +
                  (slot->column->range && slot->column->type == GMS_COLUMN_HEAT ? DASH_WIDTH : 0);
    return (GtkRequestedSize){NULL, padding + MAX(slot->cells.minimum_size, least),
                              padding + CLAMP(slot->cells.natural_size, least, WIDEST_COLUMN)};
}

/* GTK before 4.10 does not tell which column sorts, except by calling that column's sorter. */
static int reveal_sort(gconstpointer a, gconstpointer b, gpointer data)
{
    Slot *slot = data;

    slot->owner->sort = slot->column;
    return GTK_ORDERING_SMALLER;
}

static void on_sorter_changed(GtkSorter *sorter, GtkSorterChange change, GmsTableColumns *self)
{
    const GmsColumn *old_sort = self->sort;
    gboolean old_reversed = self->reversed;

    self->sort = NULL;
    self->reversed = gtk_sorter_compare(sorter, sorter, self->view) == GTK_ORDERING_LARGER;
    if (self->sort != old_sort || self->reversed != old_reversed)
        self->sorted(self->data);
}

static void append_column(Slot *slot)
{
    GmsTableColumns *self = slot->owner;
    const GmsColumn *column = slot->column;
    GmsTableModel *model = GMS_TABLE_MODEL(gtk_column_view_get_model(self->view));
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(reveal_sort, slot, NULL));

    slot->shown =
        gtk_column_view_column_new(slot->title, gms_table_cell_factory_new(model, column));
    gtk_column_view_column_set_expand(slot->shown,
                                      column->type == GMS_COLUMN_NAME || column->badged);
    gtk_column_view_column_set_resizable(slot->shown, TRUE);
    gtk_column_view_column_set_sorter(slot->shown, sorter);
    gtk_column_view_column_set_header_menu(slot->shown, G_MENU_MODEL(self->menu));
    gtk_column_view_append_column(self->view, slot->shown);
    gms_column_view_dress_last_title(self->view, !column->label);
}

static void hide_column(Slot *slot)
{
    gtk_column_view_remove_column(slot->owner->view, slot->shown);
    g_clear_object(&slot->shown);
}

static GmsColumnShown get_mode(const GmsTableColumns *self)
{
    if (is_comparing(self))
        return GMS_SHOWN_COMPARING;
    return GMS_SHOWN_ALONE | (self->met & GMS_NEEDS_CALL_COUNTS ? 0 : GMS_SHOWN_WITHOUT_CALLS);
}

/* Sets wanted, by slot, and leaves out spare columns until the rest have room. */
static void choose(GmsTableColumns *self, gboolean *wanted)
{
    g_autofree gboolean *spare = g_new0(gboolean, self->n_slots);
    GmsColumnShown mode = get_mode(self);
    guint highest = 0;
    int width = self->long_names ? ROOM_FOR_LONG_NAMES : 0;

    for (guint i = 0; i < self->n_slots; i++) {
        const Slot *slot = &self->slots[i];

        if (!is_available(slot))
            continue;
        if (slot->column->badged || !recall(slot, shown_aspect(slot), "b", &wanted[i])) {
            wanted[i] = (slot->column->shown & mode) != 0;
            spare[i] = slot->column != self->sort;
        }
        width += wanted[i] ? request_width(slot).minimum_size : 0;
        highest = MAX(highest, slot->column->spare);
    }

    for (guint level = highest; level > 0 && width > self->fitted_width; level--) {
        for (guint i = 0; i < self->n_slots; i++) {
            if (wanted[i] && spare[i] && self->slots[i].column->spare == level) {
                wanted[i] = FALSE;
                width -= request_width(&self->slots[i]).minimum_size;
            }
        }
    }
}

/* Room to spare, also that of short names and places, goes to those that would be cut. */
static void share_width(GmsTableColumns *self)
{
    g_autofree GtkRequestedSize *sizes = g_new0(GtkRequestedSize, self->n_slots);
    int spare = self->fitted_width;
    guint position = 0;

    for (guint i = 0; i < self->n_slots; i++) {
        if (self->slots[i].shown)
            sizes[i] = request_width(&self->slots[i]);
        sizes[i].minimum_size = MIN(sizes[i].minimum_size, sizes[i].natural_size);
        spare -= sizes[i].minimum_size;
    }
    gtk_distribute_natural_allocation(MAX(spare, 0), self->n_slots, sizes);
    for (guint i = 0; i < self->n_slots; i++) {
        Slot *slot = &self->slots[i];

        slot->given_width = sizes[i].minimum_size;
        if (slot->shown) {
            gtk_column_view_column_set_title(slot->shown, slot->title);
            gms_column_view_set_title_tooltip(self->view, position++, slot->tooltip);
            gtk_column_view_column_set_fixed_width(slot->shown, slot->given_width);
        }
    }
}

static void fit(GmsTableColumns *self)
{
    g_autofree gboolean *wanted = g_new0(gboolean, self->n_slots);
    GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
    GtkColumnViewColumn *sort = NULL;
    gboolean appending = FALSE;

    remember_widths(self);
    choose(self, wanted);
    g_signal_handlers_block_by_func(sorter, on_sorter_changed, self);
    /* An inserted column's cells would come last for a screen reader, so columns are only ever
     * appended, and those after a new one are made again. */
    for (guint i = 0; i < self->n_slots; i++) {
        Slot *slot = &self->slots[i];

        appending |= wanted[i] && !slot->shown;
        if (slot->shown && (appending || !wanted[i]))
            hide_column(slot);
        if (wanted[i] && !slot->shown)
            append_column(slot);
        if (slot->column == self->sort)
            sort = slot->shown;
        g_simple_action_set_state(slot->action, g_variant_new_boolean(wanted[i]));
    }
    share_width(self);
    gtk_column_view_sort_by_column(self->view, sort,
                                   self->reversed ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
    g_signal_handlers_unblock_by_func(sorter, on_sorter_changed, self);
    on_sorter_changed(sorter, GTK_SORTER_CHANGE_DIFFERENT, self);
}

static void fit_to_new_width(gpointer data)
{
    GmsTableColumns *self = data;

    self->fit_source = 0;
    fit(self);
}

static void on_resized(GmsTableColumns *self)
{
    int width = gtk_adjustment_get_page_size(self->sideways);

    if (width == self->fitted_width || width == 0)
        return;
    self->fitted_width = width;
    /* Columns cannot come and go in the middle of a layout. */
    if (!self->fit_source)
        self->fit_source = g_idle_add_once(fit_to_new_width, self);
}

static void on_toggled(GSimpleAction *action, GVariant *state, Slot *slot)
{
    remember(slot, shown_aspect(slot), state);
    fit(slot->owner);
}

static void fill_menu(GmsTableColumns *self)
{
    static const GmsNeeds sections[] = {GMS_NEEDS_NOTHING, GMS_NEEDS_RANKS, GMS_NEEDS_BASELINE};

    g_menu_remove_all(self->menu);
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        GmsNeeds needs = sections[i];
        g_autoptr(GMenu) section = g_menu_new();

        for (const Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
            g_autofree char *action = g_strconcat("table.column-", slot->column->id, NULL);

            if ((slot->column->needs & (GMS_NEEDS_RANKS | GMS_NEEDS_BASELINE)) == needs &&
                is_available(slot) && !slot->column->badged)
                g_menu_append(section, slot->title, action);
        }
        if (g_menu_model_get_n_items(G_MENU_MODEL(section)) > 0)
            g_menu_append_section(self->menu, needs == GMS_NEEDS_RANKS ? _("Across Ranks") : NULL,
                                  G_MENU_MODEL(section));
    }
}

static gboolean has_long_names(const GmsTally *tally)
{
    guint count = MIN(tally->n_active, NAMES_LOOKED_AT);
    glong length = 0;

    for (guint i = 0; i < count; i++)
        length +=
            g_utf8_strlen(gms_profile_function_short_name(tally->profile, tally->active[i]), -1);
    return length > count * LONG_NAME;
}

/* The first column is the one that the rows come sorted by, unless it holds their names. */
static void sort_by_first(GmsTableColumns *self)
{
    g_autoptr(GtkColumnViewColumn) first =
        g_list_model_get_item(gtk_column_view_get_columns(self->view), 0);

    if (!self->kind->columns[0]->label)
        gtk_column_view_sort_by_column(self->view, first, GTK_SORT_ASCENDING);
}

void gms_table_columns_set_analysis(GmsTableColumns *self, const GmsAnalysis *analysis,
                                    gboolean fresh)
{
    gboolean starts_over = fresh || is_comparing(self) != (analysis->diff != NULL);
    GmsNeeds met = gms_needs_list_met(analysis);
    gboolean changed = fresh || met != self->met;

    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        changed |= slot->title != gms_column_title(slot->column, analysis);
        slot->title = gms_column_title(slot->column, analysis);
        slot->tooltip = gms_column_tooltip(slot->column, analysis);
        if (fresh)
            slot->cells = gms_table_cell_request(GTK_WIDGET(self->view), slot->column, NULL);
    }
    if (!changed)
        return;

    self->met = met;
    self->has_analysis = TRUE;
    if (fresh)
        self->long_names = has_long_names(analysis->tally);
    if (starts_over)
        gtk_column_view_sort_by_column(self->view, NULL, GTK_SORT_ASCENDING);
    fill_menu(self);
    fit(self);
    if (starts_over)
        sort_by_first(self);
}

void gms_table_columns_make_room(GmsTableColumns *self, const GmsOrder *order)
{
    gboolean grown = FALSE;

    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (!is_available(slot))
            continue;

        GtkRequestedSize cells =
            gms_table_cell_request(GTK_WIDGET(self->view), slot->column, order);
        if (cells.natural_size > slot->cells.natural_size) {
            slot->cells = cells;
            grown = TRUE;
        }
    }
    if (grown)
        fit(self);
}

GmsTableColumns *gms_table_columns_new(const GmsTableKind *kind, GtkColumnView *view,
                                       GActionMap *actions, void (*sorted)(gpointer data),
                                       gpointer data)
{
    GmsTableColumns *self = g_new0(GmsTableColumns, 1);

    self->kind = kind;
    self->view = view;
    self->sideways = g_object_ref(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(view)));
    self->menu = g_menu_new();
    self->sorted = sorted;
    self->data = data;
    self->fitted_width = G_MAXINT;
    while (kind->columns[self->n_slots])
        self->n_slots++;
    self->slots = g_new0(Slot, self->n_slots);

    for (guint i = 0; i < self->n_slots; i++) {
        Slot *slot = &self->slots[i];
        g_autofree char *name = g_strconcat("column-", kind->columns[i]->id, NULL);

        slot->owner = self;
        slot->column = kind->columns[i];
        slot->action = g_simple_action_new_stateful(name, NULL, g_variant_new_boolean(FALSE));
        g_signal_connect(slot->action, "change-state", G_CALLBACK(on_toggled), slot);
        g_action_map_add_action(actions, G_ACTION(slot->action));
    }
    g_signal_connect(gtk_column_view_get_sorter(view), "changed", G_CALLBACK(on_sorter_changed),
                     self);
    g_signal_connect_swapped(self->sideways, "changed", G_CALLBACK(on_resized), self);
    g_signal_connect_swapped(view, "unmap", G_CALLBACK(remember_widths), self);
    return self;
}

void gms_table_columns_free(GmsTableColumns *self)
{
    g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
    g_signal_handlers_disconnect_by_data(self->sideways, self);
    g_signal_handlers_disconnect_by_data(self->view, self);
    g_clear_handle_id(&self->fit_source, g_source_remove);
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        g_signal_handlers_disconnect_by_data(slot->action, slot);
        g_object_unref(slot->action);
        g_clear_object(&slot->shown);
    }
    g_object_unref(self->sideways);
    g_object_unref(self->menu);
    g_free(self->slots);
    g_free(self);
}

GMenuModel *gms_table_columns_get_menu(GmsTableColumns *self)
{
    return G_MENU_MODEL(self->menu);
}

const GmsColumn **gms_table_columns_list(GmsTableColumns *self)
{
    const GmsColumn **columns = g_new0(const GmsColumn *, self->n_slots + 1);
    guint count = 0;

    for (guint i = 0; i < self->n_slots; i++)
        if (self->slots[i].shown)
            columns[count++] = self->slots[i].column;
    return columns;
}

const GmsColumn *gms_table_columns_get_sort(GmsTableColumns *self, gboolean *reversed)
{
    *reversed = self->reversed;
    return self->sort;
}
