#include "app/tables/engine/table-cell.h"

#include <math.h>

#include "app/tables/engine/expansion.h"
#include "app/widgets/drawing.h"
#include "app/widgets/style.h"

#define BAR_WIDTH 36
#define BAR_HEIGHT 8
#define SHORTEST_BAR 3
#define GAP 6
#define INDENT 14
#define EXPANDER_WIDTH 16
/* In a deep tree, the indentation stops before it leaves less than this for a name. */
#define LEAST_NAME_WIDTH 170
#define ROWS_MEASURED 100

struct _GmsTableCell {
    GtkWidget parent_instance;

    GmsTableModel *model;
    const GmsColumn *column;
    guint position;

    GtkInscription *text;
    char *name;         /* in a column of names, the whole of what text shows */
    PangoLayout *badge; /* or NULL */
    int indent;
};

G_DEFINE_FINAL_TYPE(GmsTableCell, gms_table_cell, GTK_TYPE_WIDGET)

static gboolean has_heat_bar(const GmsColumn *column)
{
    return column->type == GMS_COLUMN_HEAT || column->type == GMS_COLUMN_COST_BAR;
}

static int room_before_text(const GmsColumn *column)
{
    gboolean has_bar = has_heat_bar(column) || column->type == GMS_COLUMN_COST_CHANGE;

    return has_bar ? BAR_WIDTH + GAP : column->label ? GAP : 0;
}

static const GmsRows *get_rows(GmsTableCell *self)
{
    return gms_table_model_get_order(self->model)->rows;
}

static int badge_width(GmsTableCell *self)
{
    return self->badge ? gms_layout_width(self->badge) + 2 * GAP : 0;
}

static int get_indent(GmsTableCell *self, int width)
{
    return MIN(self->indent, MAX(width - LEAST_NAME_WIDTH, EXPANDER_WIDTH));
}

static gboolean has_expander(GmsTableCell *self)
{
    const GmsRow *row = gms_table_model_get_row(self->model, self->position);

    return self->column->badged && row && row->branching.has_children;
}

static gboolean is_open(GmsTableCell *self)
{
    return gms_order_is_open(gms_table_model_get_order(self->model), self->position);
}

static void update_badge(GmsTableCell *self, const GmsRow *row)
{
    GmsShortText badge = gms_row_badge(get_rows(self), row);
    int indent = get_rows(self)->kind->is_tree ? (int)row->branching.level * INDENT + EXPANDER_WIDTH
                 : row->holder != GMS_NONE     ? INDENT
                                               : 0;

    if (indent == self->indent &&
        g_str_equal(badge.text, self->badge ? pango_layout_get_text(self->badge) : ""))
        return;
    self->indent = indent;
    g_clear_object(&self->badge);
    if (*badge.text)
        self->badge = gms_small_layout_new(GTK_WIDGET(self), badge.text);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void fit_name(GmsTableCell *self)
{
    int width = gtk_widget_get_width(GTK_WIDGET(self->text));
    g_autofree char *fitted = NULL;

    /* The inscription itself cuts the end of a name that has no scope to lose. */
    if (width > 0 && strstr(self->name, "::")) {
        g_autoptr(PangoLayout) layout =
            gtk_widget_create_pango_layout(GTK_WIDGET(self->text), NULL);
        fitted = gms_fit_name_in_layout(self->name, width - 1, layout);
    }
    gtk_inscription_set_text(self->text, fitted ? fitted : self->name);
}

static void update(GmsTableCell *self)
{
    const GmsRow *row = gms_table_model_get_row(self->model, self->position);
    const GmsColumn *column = self->column;

    if (!row)
        return;

    g_autofree char *text = gms_column_format(column, get_rows(self), row, FALSE);
    if (column->type == GMS_COLUMN_NAME) {
        g_free(self->name);
        self->name = g_steal_pointer(&text);
        fit_name(self);
    } else {
        gtk_inscription_set_text(self->text, text);
    }
    if (column->badged)
        update_badge(self, row);
    if (has_expander(self))
        gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_EXPANDED,
                                    is_open(self), -1);
    else if (column->badged)
        gtk_accessible_reset_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_EXPANDED);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* A bar of length from start, both as parts of its track; a negative length goes to the left. */
static void draw_bar(GtkWidget *cell, GtkSnapshot *snapshot, double start, double length,
                     GdkRGBA color)
{
    float y = floorf((gtk_widget_get_height(cell) - BAR_HEIGHT) / 2.0F);
    float width = MAX(SHORTEST_BAR, round(BAR_WIDTH * fabs(length)));
    GdkRGBA track = gms_ink(cell, 0.07);

    gms_draw_pill(snapshot, &GRAPHENE_RECT_INIT(0, y, BAR_WIDTH, BAR_HEIGHT), &track);
    if (length != 0)
        gms_draw_pill(
            snapshot,
            &GRAPHENE_RECT_INIT(BAR_WIDTH * start - (length < 0 ? width : 0), y, width, BAR_HEIGHT),
            &color);
}

static void draw_badge(GmsTableCell *self, GtkSnapshot *snapshot)
{
    GtkWidget *widget = GTK_WIDGET(self);
    int width = badge_width(self);
    graphene_rect_t area = GRAPHENE_RECT_INIT(gtk_widget_get_width(widget) - width, 1, width,
                                              gtk_widget_get_height(widget) - 2);
    GdkRGBA fill = gms_ink(widget, 0.08), ink = gms_ink(widget, 0.75);

    gms_draw_pill(snapshot, &area, &fill);
    gms_draw_text(snapshot, self->badge, &area, 0.5F, &ink);
}

graphene_rect_t gms_table_cell_get_expander_area(GmsTableCell *self)
{
    GtkWidget *widget = GTK_WIDGET(self);

    return GRAPHENE_RECT_INIT(get_indent(self, gtk_widget_get_width(widget)) - EXPANDER_WIDTH, 0,
                              EXPANDER_WIDTH + GAP, gtk_widget_get_height(widget));
}

static void draw_expander(GmsTableCell *self, GtkSnapshot *snapshot)
{
    graphene_rect_t area = gms_table_cell_get_expander_area(self);
    GdkRGBA ink = gms_ink(GTK_WIDGET(self), gms_dim_opacity());
    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &area);

    cairo_translate(cr, area.origin.x + area.size.width / 2, area.size.height / 2);
    cairo_rotate(cr, is_open(self) ? G_PI_2 : 0);
    cairo_move_to(cr, -2, -4);
    cairo_line_to(cr, 2, 0);
    cairo_line_to(cr, -2, 4);
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_set_line_width(cr, 1.5);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cr);
    cairo_destroy(cr);
}

static void gms_table_cell_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GmsTableCell *self = GMS_TABLE_CELL(widget);
    const GmsRow *row = gms_table_model_get_row(self->model, self->position);
    const GmsColumn *column = self->column;

    if (!row)
        return;

    double number = column->label ? 1 : gms_column_denoise(column, get_rows(self), row);
    double hottest = get_rows(self)->hottest;
    if (has_heat_bar(column) && !isnan(number))
        draw_bar(widget, snapshot, 0, number > 0 ? MIN(number / hottest, 1) : 0,
                 gms_heat_mark(gms_heat(number, hottest)));
    else if (column->type == GMS_COLUMN_COST_CHANGE && row->change && !column->of_total)
        draw_bar(widget, snapshot, 0.5, row->change->color / 2,
                 gms_change_mark(row->change->color));
    if (self->badge)
        draw_badge(self, snapshot);
    if (has_expander(self))
        draw_expander(self, snapshot);

    gboolean dim = column->dim || isnan(number) || (number == 0 && column->type != GMS_COLUMN_RANK);
    gtk_snapshot_push_opacity(snapshot, dim ? gms_dim_opacity() : 1);
    gtk_widget_snapshot_child(widget, GTK_WIDGET(self->text), snapshot);
    gtk_snapshot_pop(snapshot);
}

static void gms_table_cell_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                   int *minimum, int *natural, int *minimum_baseline,
                                   int *natural_baseline)
{
    gtk_widget_measure(GTK_WIDGET(GMS_TABLE_CELL(widget)->text), orientation, -1, minimum, natural,
                       NULL, NULL);
}

static void gms_table_cell_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GmsTableCell *self = GMS_TABLE_CELL(widget);
    int start = get_indent(self, width) + room_before_text(self->column);
    int end = width - (self->badge ? badge_width(self) + GAP : 0);

    gtk_widget_size_allocate(GTK_WIDGET(self->text),
                             &(GtkAllocation){start, 0, MAX(end - start, 0), height}, -1);
    if (self->name)
        fit_name(self);
}

static gboolean shows_whole(GmsTableCell *self, const char *markup)
{
    const char *text = gtk_inscription_get_text(self->text);
    g_autofree char *shown = g_markup_escape_text(text, -1);
    g_autoptr(PangoLayout) layout = gms_numeric_layout_new(GTK_WIDGET(self), text);

    return g_str_equal(shown, markup) &&
           gms_layout_width(layout) <= gtk_widget_get_width(GTK_WIDGET(self->text));
}

static gboolean gms_table_cell_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                             GtkTooltip *tooltip)
{
    GmsTableCell *self = GMS_TABLE_CELL(widget);
    const GmsRow *row = gms_table_model_get_row(self->model, self->position);
    g_autofree char *markup = row ? gms_column_explain(self->column, get_rows(self), row) : NULL;

    if (!markup || shows_whole(self, markup))
        return FALSE;
    gtk_tooltip_set_markup(tooltip, markup);
    return TRUE;
}

static void gms_table_cell_dispose(GObject *object)
{
    GmsTableCell *self = GMS_TABLE_CELL(object);

    if (self->text)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->text)));
    g_clear_object(&self->badge);
    g_clear_object(&self->model);
    g_clear_pointer(&self->name, g_free);
    G_OBJECT_CLASS(gms_table_cell_parent_class)->dispose(object);
}

static void gms_table_cell_class_init(GmsTableCellClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_table_cell_dispose;
    widget_class->measure = gms_table_cell_measure;
    widget_class->size_allocate = gms_table_cell_size_allocate;
    widget_class->snapshot = gms_table_cell_snapshot;
    widget_class->query_tooltip = gms_table_cell_query_tooltip;
}

static void gms_table_cell_init(GmsTableCell *self)
{
    self->position = GTK_INVALID_LIST_POSITION;
    self->text = GTK_INSCRIPTION(gtk_inscription_new(NULL));
    gtk_inscription_set_min_chars(self->text, 0);
    gtk_widget_set_parent(GTK_WIDGET(self->text), GTK_WIDGET(self));
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

typedef struct {
    GmsTableModel *model;
    const GmsColumn *column;
} Source;

static void free_source(gpointer data, GClosure *closure)
{
    Source *source = data;

    g_object_unref(source->model);
    g_free(source);
}

static void on_pressed(GtkGesture *gesture, int presses, double x, double y, GmsTableCell *self)
{
    graphene_rect_t area = gms_table_cell_get_expander_area(self);

    if (!has_expander(self) || !graphene_rect_contains_point(&area, &GRAPHENE_POINT_INIT(x, y)))
        return;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_activate_action(GTK_WIDGET(self), "tree.toggle", "u", self->position);
}

static void set_up_item(GtkListItemFactory *factory, GtkListItem *item, Source *source)
{
    GmsTableCell *self = g_object_new(GMS_TYPE_TABLE_CELL, NULL);

    self->model = g_object_ref(source->model);
    self->column = source->column;
    gtk_inscription_set_xalign(self->text, self->column->label ? 0 : 1);
    gtk_inscription_set_text_overflow(self->text, self->column->type == GMS_COLUMN_NAME
                                                      ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END
                                                      : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);
    g_signal_connect_object(self->model, "reordered", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    if (self->column->badged) {
        GtkGesture *click = gtk_gesture_click_new();

        g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
        gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    }
    gtk_list_item_set_child(item, GTK_WIDGET(self));
}

static void bind_item(GtkListItemFactory *factory, GtkListItem *item)
{
    GmsTableCell *self = GMS_TABLE_CELL(gtk_list_item_get_child(item));

    self->position = gtk_list_item_get_position(item);
    update(self);
}

GtkListItemFactory *gms_table_cell_factory_new(GmsTableModel *model, const GmsColumn *column)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    Source source = {g_object_ref(model), column};

    g_signal_connect_data(factory, "setup", G_CALLBACK(set_up_item),
                          g_memdup2(&source, sizeof source), free_source, G_CONNECT_DEFAULT);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_item), NULL);
    return factory;
}

guint gms_table_cell_get_position(GmsTableCell *self)
{
    return self->position;
}

/* The longest text of the first rows, with its badge. */
static char *find_longest(const GmsColumn *column, const GmsOrder *order)
{
    char *longest = g_strdup("");

    for (guint32 i = 0; order && i < MIN(order->count, ROWS_MEASURED); i++) {
        const GmsRow *row = gms_order_at(order, i);
        g_autofree char *text = gms_column_format(column, order->rows, row, FALSE);
        GmsShortText badge = column->badged ? gms_row_badge(order->rows, row) : (GmsShortText){""};
        g_autofree char *both = g_strconcat(text, *badge.text ? "000" : "", badge.text, NULL);

        if (g_utf8_strlen(both, -1) > g_utf8_strlen(longest, -1)) {
            g_free(longest);
            longest = g_steal_pointer(&both);
        }
    }
    return longest;
}

static int measure_text(GtkWidget *widget, const GmsColumn *column, const char *text)
{
    g_autoptr(PangoLayout) layout = gms_numeric_layout_new(widget, text);

    return gms_layout_width(layout) + 2 + room_before_text(column);
}

GtkRequestedSize gms_table_cell_request(GtkWidget *widget, const GmsColumn *column,
                                        const GmsOrder *order)
{
    static const char *const samples[] = {
        [GMS_COLUMN_NAME] = "000000000000000000",
        [GMS_COLUMN_PLACE] = "0000000000000",
        [GMS_COLUMN_HEAT] = "<0.0%",
        [GMS_COLUMN_COST] = "000.00 s",
        [GMS_COLUMN_COST_BAR] = "000.00 s",
        [GMS_COLUMN_SECOND_COST] = "000.00 s",
        [GMS_COLUMN_SECONDS] = "000.00 s",
        [GMS_COLUMN_BYTES] = "000.0 MiB",
        [GMS_COLUMN_COUNTER_RATE] = "00.0%",
        [GMS_COLUMN_DURATION] = "0.00 ms",
        [GMS_COLUMN_PERCENT] = "<0.0%",
        [GMS_COLUMN_COUNT] = "000,000",
        [GMS_COLUMN_RANK] = "00000",
        [GMS_COLUMN_COST_CHANGE] = "+000.00 s",
        [GMS_COLUMN_PERCENT_CHANGE] = "+0000%",
        [GMS_COLUMN_COUNT_CHANGE] = "+000,000",
    };
    g_autofree char *longest = find_longest(column, order);
    int usual = measure_text(widget, column, samples[column->type]);
    int needed = measure_text(widget, column, longest);

    /* A number is never cut. */
    if (!column->label)
        return (GtkRequestedSize){NULL, MAX(usual, needed), MAX(usual, needed)};
    /* A text of fewer letters may be wider than the longest. */
    return (GtkRequestedSize){NULL, usual, needed * 11 / 10};
}
