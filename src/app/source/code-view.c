#include "app/source/code-view.h"

#include <math.h>

#include "app/source/cursor-keeper.h"
#include "app/source/heat-gutter.h"
#include "app/source/page-buffer.h"
#include "app/source/screen-reader.h"
#include "app/widgets/drawing.h"
#include "app/widgets/widgets.h"
#include "graph/draw/palette.h"

#define MOST_LEADS_IN_HINT 3

struct _GmsCodeView {
    GtkSourceView parent_instance;

    GmsHeatGutter *gutter;
    GmsCodePage *page;
    guint32 row;
    gboolean moving;         /* the cursor is being set, and not by the user */
    GmsCursorKeeper *keeper; /* NULL before the first page */

    /* The page on its way in. */
    GmsCodePage *next_page;
    GtkSourceBuffer *next_buffer;
    GmsFilled filled;
    guint fill_source;
};

G_DEFINE_FINAL_TYPE(GmsCodeView, gms_code_view, GTK_SOURCE_TYPE_VIEW)

enum { PICKED, FOLLOW, PAGE_SHOWN, N_SIGNALS };
static guint signals[N_SIGNALS];

static GtkTextBuffer *buffer_of(GmsCodeView *self)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static void redraw(GmsCodeView *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self->gutter));
}

static GdkRGBA tint_of(GmsCodeView *self, const GmsNote *note)
{
    double heat = gms_heat(note->self_cost, self->page->hottest_cost);

    if (self->page->compared)
        return gms_rgba_fade(gms_change_mark(note->change.color),
                             note->change.significant ? 0.06 + 0.12 * fabs(note->change.color) : 0);
    if (note->executions.count == 0)
        return gms_ink(GTK_WIDGET(self), 0.05);
    return gms_rgba_fade(gms_heat_mark(heat), heat > 0 ? 0.04 + 0.13 * heat : 0);
}

static void draw_edit(GmsCodeView *self, GtkSnapshot *snapshot, GmsRowState state,
                      const graphene_rect_t *area)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GdkRGBA color =
        state == GMS_ROW_BLANK ? gms_ink(widget, 0.06) : gms_rgba_fade(gms_accent(widget), 0.16);

    if (state != GMS_ROW_KEPT)
        gtk_snapshot_append_color(snapshot, &color, area);
}

static void draw_current_row(GmsCodeView *self, GtkSnapshot *snapshot, const graphene_rect_t *area)
{
    GdkRGBA color = gms_rgba_fade(gms_accent(GTK_WIDGET(self)), 0.7);
    GskRoundedRect shape;

    gtk_snapshot_append_border(snapshot, gsk_rounded_rect_init_from_rect(&shape, area, 0),
                               (float[]){1, 0, 1, 0}, (GdkRGBA[]){color, color, color, color});
}

void gms_code_view_draw_rows(GmsCodeView *self, GtkSnapshot *snapshot, float width, GmsRowFunc draw,
                             gpointer data)
{
    GtkTextView *view = GTK_TEXT_VIEW(self);
    GdkRectangle visible;
    GtkTextIter iter;

    if (!self->page)
        return;
    gtk_text_view_get_visible_rect(view, &visible);
    gtk_text_view_get_line_at_y(view, &iter, visible.y, NULL);
    for (guint32 row = gtk_text_iter_get_line(&iter); row < self->page->n_rows; row++) {
        const GmsNote *note = gms_page_find_note(self->page, row);
        int y, height;

        gtk_text_iter_set_line(&iter, row);
        gtk_text_view_get_line_yrange(view, &iter, &y, &height);
        if (y > visible.y + visible.height || height == 0)
            break;

        graphene_rect_t area = GRAPHENE_RECT_INIT(0, y - visible.y, width, height);
        GdkRGBA tint = note ? tint_of(self, note) : (GdkRGBA){0};
        GmsRowState state = gms_page_describe_row(self->page, row).state;
        draw_edit(self, snapshot, state, &area);
        if (tint.alpha > 0 && state == GMS_ROW_KEPT)
            gtk_snapshot_append_color(snapshot, &tint, &area);
        if (row == self->row)
            draw_current_row(self, snapshot, &area);
        draw(snapshot, row, note, &area, data);
    }
}

static char *hint_of(const GmsCodePage *page, const GmsNote *note)
{
    GString *hint = g_string_new(NULL);

    for (guint i = 0; i < MIN(note->leads->len, MOST_LEADS_IN_HINT); i++) {
        const GmsLead *lead = &g_array_index(note->leads, GmsLead, i);
        g_autofree char *name = gms_lead_name(page, lead);

        if (lead->inlined)
            continue;
        g_string_append_printf(hint, "    → %s", name);
        if (lead->calls > 0)
            g_string_append_printf(hint, " × %s", gms_format_brief_count(lead->calls).text);
    }
    return g_string_free(hint, FALSE);
}

/* Names the callees after the end of the row's text. */
static void draw_hint(GtkSnapshot *snapshot, guint32 row, const GmsNote *note,
                      const graphene_rect_t *area, gpointer data)
{
    GmsCodeView *self = data;
    GdkRectangle visible, end;
    GtkTextIter iter;

    if (!note || !note->leads)
        return;
    gtk_text_buffer_get_iter_at_line_offset(buffer_of(self), &iter, row, G_MAXINT);
    gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self), &iter, &end);
    gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);

    g_autofree char *hint = hint_of(self->page, note);
    g_autoptr(PangoLayout) layout = gms_small_layout_new(GTK_WIDGET(self->gutter), hint);
    GdkRGBA color = gms_ink(GTK_WIDGET(self), gms_dim_opacity());
    gms_draw_text(snapshot, layout,
                  &GRAPHENE_RECT_INIT(end.x - visible.x, area->origin.y, 0, area->size.height), 0,
                  &color);
}

static void gms_code_view_snapshot_layer(GtkTextView *view, GtkTextViewLayer layer,
                                         GtkSnapshot *snapshot)
{
    GdkRectangle visible;

    GTK_TEXT_VIEW_CLASS(gms_code_view_parent_class)->snapshot_layer(view, layer, snapshot);
    if (layer != GTK_TEXT_VIEW_LAYER_BELOW_TEXT)
        return;
    gtk_text_view_get_visible_rect(view, &visible);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(visible.x, visible.y));
    gms_code_view_draw_rows(GMS_CODE_VIEW(view), snapshot, visible.width, draw_hint, view);
    gtk_snapshot_restore(snapshot);
}

static void reallocate(GtkWidget *scrollbar)
{
    GtkAllocation allocation;

    gtk_widget_get_allocation(scrollbar, &allocation);
    if (gtk_widget_get_mapped(scrollbar) && allocation.width > 0)
        gtk_widget_size_allocate(scrollbar, &allocation, -1);
}

/* A source view colours and measures rows as it draws them. That moves its scrollbars, which are
 * drawn next and would then have no allocation. */
static void gms_code_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(gtk_widget_get_parent(widget));

    GTK_WIDGET_CLASS(gms_code_view_parent_class)->snapshot(widget, snapshot);
    reallocate(gtk_scrolled_window_get_hscrollbar(scroller));
    reallocate(gtk_scrolled_window_get_vscrollbar(scroller));
}

static void set_current(GmsCodeView *self, guint32 row)
{
    const GmsNote *note = self->page ? gms_page_find_note(self->page, row) : NULL;
    g_autofree char *times = note ? gms_note_explain(self->page, note) : g_strdup("");

    self->row = row;
    gms_widget_set_description(self, times);
    redraw(self);
}

static void on_cursor_moved(GmsCodeView *self)
{
    GtkTextBuffer *buffer = buffer_of(self);
    GtkTextIter iter;

    gtk_text_buffer_get_iter_at_mark(buffer, &iter, gtk_text_buffer_get_insert(buffer));
    if (self->moving || (guint32)gtk_text_iter_get_line(&iter) == self->row)
        return;
    set_current(self, gtk_text_iter_get_line(&iter));
    if (!gtk_text_buffer_get_has_selection(buffer))
        g_signal_emit(self, signals[PICKED], 0);
}

static void reveal_cursor(GmsCodeView *self, gboolean centre)
{
    if (!self->keeper)
        self->keeper = gms_cursor_keeper_new(GTK_TEXT_VIEW(self));
    gms_cursor_keeper_hold(self->keeper, centre);
}

static void place_cursor(GmsCodeView *self, guint32 row)
{
    GtkTextIter iter;

    gtk_text_buffer_get_iter_at_line(buffer_of(self), &iter, row == GMS_NONE ? 0 : row);
    self->moving = TRUE;
    gtk_text_buffer_place_cursor(buffer_of(self), &iter);
    self->moving = FALSE;
    set_current(self, row);
}

void gms_code_view_set_row(GmsCodeView *self, guint32 row)
{
    if (row == self->row && row == GMS_NONE)
        return;
    place_cursor(self, row);
    if (row != GMS_NONE)
        reveal_cursor(self, FALSE);
    else if (self->keeper)
        gms_cursor_keeper_release(self->keeper);
}

void gms_code_view_pick_row(GmsCodeView *self, guint32 row)
{
    GdkRectangle visible;
    GtkTextIter first, last;

    gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
    gtk_text_view_get_line_at_y(GTK_TEXT_VIEW(self), &first, visible.y, NULL);
    gtk_text_view_get_line_at_y(GTK_TEXT_VIEW(self), &last, visible.y + visible.height, NULL);
    place_cursor(self, row);
    /* A row under the pointer must stay there. */
    if ((int)row <= gtk_text_iter_get_line(&first) || (int)row >= gtk_text_iter_get_line(&last))
        reveal_cursor(self, FALSE);
    g_signal_emit(self, signals[PICKED], 0);
}

guint32 gms_code_view_get_row(GmsCodeView *self)
{
    return self->row;
}

guint32 gms_code_view_row_at(GmsCodeView *self, double y)
{
    GtkTextView *view = GTK_TEXT_VIEW(self);
    GdkRectangle visible;
    GtkTextIter iter;
    int top, height;

    gtk_text_view_get_visible_rect(view, &visible);
    gtk_text_view_get_line_at_y(view, &iter, visible.y + y, NULL);
    gtk_text_view_get_line_yrange(view, &iter, &top, &height);
    return self->page && visible.y + y < top + height ? (guint32)gtk_text_iter_get_line(&iter)
                                                      : GMS_NONE;
}

const GmsCodePage *gms_code_view_get_page(GmsCodeView *self)
{
    return self->page;
}

GmsCodePage *gms_code_view_take_before(GmsCodeView *self)
{
    return g_steal_pointer(&self->page->before);
}

void gms_code_view_update_style(GmsCodeView *self)
{
    gms_page_buffer_update_style(GTK_SOURCE_BUFFER(buffer_of(self)));
    redraw(self);
}

static void set_buffer(GmsCodeView *self, GtkSourceBuffer *buffer)
{
    gms_page_buffer_update_style(buffer);
    self->moving = TRUE;
    gtk_text_view_set_buffer(GTK_TEXT_VIEW(self), GTK_TEXT_BUFFER(buffer));
    self->moving = FALSE;
    g_signal_connect_object(buffer, "notify::cursor-position", G_CALLBACK(on_cursor_moved), self,
                            G_CONNECT_SWAPPED);
}

static void take_page(GmsCodeView *self)
{
    g_autoptr(GtkSourceBuffer) buffer = g_steal_pointer(&self->next_buffer);

    g_clear_pointer(&self->page, gms_page_free);
    self->page = g_steal_pointer(&self->next_page);
    if (buffer) {
        set_buffer(self, buffer);
        place_cursor(self, GMS_NONE);
        reveal_cursor(self, TRUE);
    }
    gms_heat_gutter_update(self->gutter);
    set_current(self, self->row);
    g_signal_emit(self, signals[PAGE_SHOWN], 0);
}

static gboolean fill_buffer(gpointer data)
{
    GmsCodeView *self = data;

    if (!gms_page_buffer_fill(self->next_buffer, self->next_page, &self->filled))
        return G_SOURCE_CONTINUE;
    self->fill_source = 0;
    take_page(self);
    return G_SOURCE_REMOVE;
}

void gms_code_view_cancel(GmsCodeView *self)
{
    g_clear_handle_id(&self->fill_source, g_source_remove);
    g_clear_pointer(&self->next_page, gms_page_free);
    g_clear_object(&self->next_buffer);
}

void gms_code_view_show_page(GmsCodeView *self, GmsCodePage *page)
{
    gms_code_view_cancel(self);
    self->next_page = page;
    /* Other times for the same text leave the view where it is. */
    if (self->page && self->page->file == page->file &&
        g_string_equal(self->page->text, page->text)) {
        take_page(self);
        return;
    }
    self->next_buffer = gms_page_buffer_new();
    self->filled = (GmsFilled){0};
    if (fill_buffer(self) == G_SOURCE_CONTINUE)
        self->fill_source = g_idle_add_full(GDK_PRIORITY_REDRAW + 1, fill_buffer, self, NULL);
}

static void gms_code_view_constructed(GObject *object)
{
    g_autoptr(GtkSourceBuffer) buffer = gms_page_buffer_new();

    G_OBJECT_CLASS(gms_code_view_parent_class)->constructed(object);
    set_buffer(GMS_CODE_VIEW(object), buffer);
}

static void gms_code_view_dispose(GObject *object)
{
    GmsCodeView *self = GMS_CODE_VIEW(object);

    gms_code_view_cancel(self);
    g_clear_pointer(&self->keeper, gms_cursor_keeper_free);
    self->moving = TRUE;
    g_clear_pointer(&self->page, gms_page_free);
    G_OBJECT_CLASS(gms_code_view_parent_class)->dispose(object);
}

static void gms_code_view_class_init(GmsCodeViewClass *class)
{
    static const char *const names[N_SIGNALS] = {"picked", "follow", "page-shown"};

    gtk_source_init();
    G_OBJECT_CLASS(class)->constructed = gms_code_view_constructed;
    G_OBJECT_CLASS(class)->dispose = gms_code_view_dispose;
    GTK_WIDGET_CLASS(class)->snapshot = gms_code_view_snapshot;
    GTK_TEXT_VIEW_CLASS(class)->snapshot_layer = gms_code_view_snapshot_layer;
    for (guint i = 0; i < N_SIGNALS; i++)
        signals[i] = g_signal_new(names[i], GMS_TYPE_CODE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void gms_code_view_init(GmsCodeView *self)
{
    g_object_set(self, "accepts-tab", FALSE, "editable", FALSE, "left-margin", 6, "right-margin",
                 16, "monospace", TRUE, "pixels-above-lines", 2, "pixels-below-lines", 2,
                 "tab-width", 4, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "code-view");
    self->row = GMS_NONE;
    self->gutter = gms_heat_gutter_new(self);
    gms_text_colors_watch(G_CALLBACK(gms_code_view_update_style), self);
    gtk_text_view_set_gutter(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_LEFT, GTK_WIDGET(self->gutter));
}
