#include "app/flame/flame-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tree/selecting.h"
#include "app/widgets/drawing.h"
#include "app/widgets/legend.h"
#include "graph/draw/painter.h"
#include "graph/flame/scene.h"
#include "graph/layout/describe.h"
#include "model/wording.h"

#define LEAST_WIDTH 100
#define SIDE_MARGIN 8
#define TOP_MARGIN 2
#define BOTTOM_MARGIN 6

struct _GmsFlameView {
    GmsView parent_instance;

    gboolean bottom_up;
    char *search;
    gboolean is_stale; /* they changed while it was hidden */

    GmsFlameLayout *layout; /* NULL until the first is ready */
    guint32 current;        /* the frame that was chosen last; GMS_NONE if the selection has none */
    double scale;           /* pixels for each of the layout's, so that it follows the text size */

    GtkWidget *area, *scrollbar;
    GmsLegend *legend, *library_legend;
    GtkLabel *found;
    GtkWidget *empty;
    GtkAdjustment *scroll;
    GMenuModel *frame_menu;
};

G_DEFINE_FINAL_TYPE(GmsFlameView, gms_flame_view, GMS_TYPE_VIEW)

enum { PROP_BOTTOM_UP = 1, PROP_SEARCH };

/* Where the layout's origin lies in the area. */
static GmsPoint get_origin(GmsFlameView *self)
{
    return (GmsPoint){SIDE_MARGIN, TOP_MARGIN - floor(gtk_adjustment_get_value(self->scroll))};
}

static guint32 find_frame_at(GmsFlameView *self, double x, double y)
{
    GmsPoint origin = get_origin(self);

    if (!self->layout)
        return GMS_NONE;
    return gms_flame_layout_frame_at(
        self->layout, (GmsPoint){(x - origin.x) / self->scale, (y - origin.y) / self->scale});
}

GmsRect gms_flame_view_get_frame_area(GmsFlameView *self, guint32 index)
{
    GmsPoint origin = get_origin(self);
    GmsRect rect = self->layout->rects[index];

    return (GmsRect){origin.x + rect.x * self->scale, origin.y + rect.y * self->scale,
                     rect.width * self->scale, rect.height * self->scale};
}

const GmsFlameLayout *gms_flame_view_get_layout(GmsFlameView *self)
{
    return self->layout;
}

static void on_scrolled(GmsFlameView *self)
{
    gtk_widget_queue_draw(self->area);
}

static void update_range(GmsFlameView *self)
{
    const GmsFlameLayout *layout = self->layout;
    double page = gtk_widget_get_height(self->area);
    double height = layout ? layout->height * self->scale + TOP_MARGIN + BOTTOM_MARGIN : 0;

    gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                             MAX(height, page), layout ? layout->row_height * self->scale : 1, page,
                             page);
    /* This also runs while sizes are allocated, when no widget may be hidden. */
    gtk_widget_set_opacity(self->scrollbar, height > page);
    gtk_widget_set_can_target(self->scrollbar, height > page);
    gtk_widget_queue_draw(self->area);
}

static void scroll_to_current(GmsFlameView *self)
{
    if (self->current == GMS_NONE || gtk_widget_get_height(self->area) == 0 ||
        self->layout->rects[self->current].width == 0)
        return;

    double row = self->layout->row_height * self->scale;
    double top = self->layout->rects[self->current].y * self->scale;
    double above = top - row, below = top + 2 * row;
    double shown = gtk_adjustment_get_value(self->scroll),
           page = gtk_adjustment_get_page_size(self->scroll);

    /* A frame that is far down comes to the top, since what it calls says more than its callers. */
    if (top > shown + page)
        below = above + page;
    gtk_adjustment_clamp_page(self->scroll, above, below);
}

static void update_actions(GmsFlameView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    guint32 zoomed = self->layout ? self->layout->zoomed : 0;

    gtk_widget_action_set_enabled(widget, "flame.zoom-out", zoomed != 0);
    gtk_widget_action_set_enabled(widget, "flame.zoom-fit", zoomed != 0);
    gtk_widget_action_set_enabled(widget, "flame.zoom-in",
                                  self->current != GMS_NONE && self->current != zoomed);
}

static void lay_out(GmsFlameView *self, GmsFlame *flame, guint32 zoomed)
{
    double width = MAX(gtk_widget_get_width(self->area), LEAST_WIDTH) - 2 * SIDE_MARGIN;
    double height = gtk_widget_get_height(self->area) - TOP_MARGIN - BOTTOM_MARGIN;
    G_GNUC_UNUSED g_autoptr(GmsFlameLayout) last = self->layout;

    self->scale = gms_style_get_text_scale(self->area);
    self->layout = gms_flame_layout_new(flame, zoomed, width / self->scale, height / self->scale);
    update_range(self);
}

static void on_resize(GmsFlameView *self)
{
    if (!self->layout)
        return;
    lay_out(self, self->layout->flame, self->layout->zoomed);
    scroll_to_current(self);
}

static void zoom_to(GmsFlameView *self, guint32 index)
{
    lay_out(self, self->layout->flame, index);
    gtk_adjustment_set_value(self->scroll, 0);
    update_actions(self);
}

static void make_current(GmsFlameView *self, guint32 index)
{
    g_autofree char *text =
        index == GMS_NONE ? NULL : gms_flame_describe_frame(self->layout->flame, index);
    g_autofree char *label =
        /* Translators: read by screen readers; %s describes a function. */
        text ? g_strdup_printf(_("Flame graph, selected: %s"), text) : g_strdup(_("Flame graph"));

    gms_widget_set_label(self->area, label);
    self->current = index;
    if (index != GMS_NONE && self->layout->rects[index].width == 0)
        zoom_to(self, gms_flame_layout_find_zoom(self->layout, index));
    update_actions(self);
    scroll_to_current(self);
    gtk_widget_queue_draw(self->area);
}

static gboolean is_up_to_date(GmsFlameView *self)
{
    return self->layout && self->layout->flame->tally == gms_view_get_analysis(self)->tally;
}

static void choose(GmsFlameView *self, guint32 index)
{
    if (index == GMS_NONE || !is_up_to_date(self))
        return;

    const GmsFlame *flame = self->layout->flame;
    const GmsCallNode *frame = gms_flame_frame(flame, index);

    make_current(self, index);
    if (index > 0)
        gms_select_in_tree(gms_view_get_session(self), frame->function, frame->place,
                           flame->flags & GMS_TREE_BOTTOM_UP
                               ? gms_flame_frame(flame, frame->parent)->function
                               : GMS_NONE);
}

static void selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsFlameView *self = GMS_FLAME_VIEW(view);

    if (!is_up_to_date(self))
        return;
    gboolean agrees =
        self->current != GMS_NONE && selection->kind != GMS_SELECTED_ARC &&
        gms_flame_frame(self->layout->flame, self->current)->function == selection->function;
    make_current(
        self, agrees ? self->current
                     : gms_flame_layout_find(self->layout, selection->function, selection->caller));
}

typedef struct {
    GmsAnalysis *analysis;
    GmsTreeFlags flags;
    char *search;
    GStrv code_rules;
    GmsFlame *flame; /* the result */
} Request;

static void free_request(gpointer data)
{
    Request *request = data;

    gms_analysis_unref(request->analysis);
    g_free(request->search);
    g_strfreev(request->code_rules);
    g_clear_pointer(&request->flame, gms_flame_unref);
    g_free(request);
}

static void unfold_in_thread(gpointer data, GCancellable *cancellable)
{
    Request *request = data;

    request->flame =
        gms_flame_new(request->analysis->tally, request->analysis->diff, request->flags,
                      request->search, (const char *const *)request->code_rules);
}

/* The note follows the last scale, and makes way for what a search found. */
static void update_legend(GmsFlameView *self, const GmsFlame *flame)
{
    g_autofree char *widths = gms_flame_describe_widths(flame);
    g_autofree char *found = gms_flame_describe_search(flame);
    g_autofree char *tooltip =
        g_strjoin("\n", widths, gms_wording(flame->tally->profile, GMS_WORDING_HOW), NULL);
    const char *note = found ? "" : widths;

    gms_legend_set(self->legend, flame->diff ? gms_change_scale_color : gms_flame_own_color,
                   gms_scale_describe(flame->diff != NULL, FALSE),
                   flame->has_libraries ? "" : note);
    gms_legend_set(self->library_legend, gms_flame_library_color, _("In libraries"), note);
    gtk_widget_set_visible(GTK_WIDGET(self->library_legend), flame->has_libraries);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->legend), tooltip);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->library_legend), tooltip);
    gtk_label_set_text(self->found, found ? found : "");
}

static void on_unfolded(gpointer owner, gpointer data)
{
    GmsFlameView *self = owner;
    GmsFlame *flame = ((Request *)data)->flame, *last = self->layout ? self->layout->flame : NULL;
    gboolean carries_on = last && !((last->flags ^ flame->flags) & GMS_TREE_BOTTOM_UP);

    self->current = carries_on && self->current != GMS_NONE
                        ? gms_flame_find_like(flame, last, self->current)
                        : GMS_NONE;
    lay_out(self, flame, carries_on ? gms_flame_find_like(flame, last, self->layout->zoomed) : 0);
    update_legend(self, flame);
    gtk_widget_set_visible(self->empty, flame->tally->cost == 0);
    selection_changed(owner, gms_session_get_selection(gms_view_get_session(self)));
}

static void unfold(GmsFlameView *self)
{
    static const GmsWork work = {unfold_in_thread, on_unfolded, free_request};
    GmsAnalysis *analysis = gms_view_get_analysis(self);
    gboolean inlined = g_settings_get_boolean(gms_settings_get(), "show-inlined");

    self->is_stale = !gtk_widget_get_mapped(GTK_WIDGET(self));
    if (!analysis || self->is_stale)
        return;

    Request request = {
        .analysis = gms_analysis_ref(analysis),
        .flags = (self->bottom_up ? GMS_TREE_BOTTOM_UP : 0) | (inlined ? GMS_TREE_INLINED : 0),
        .search = g_strdup(self->search),
        .code_rules = g_settings_get_strv(gms_settings_get(), "code-rules"),
    };
    gms_view_start_work(self, &work, g_memdup2(&request, sizeof request));
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsFlameView *self = GMS_FLAME_VIEW(view);

    if (fresh) {
        g_clear_pointer(&self->layout, gms_flame_layout_free);
        self->current = GMS_NONE;
        update_actions(self);
        update_range(self);
    }
    unfold(self);
}

static void style_changed(GmsView *view)
{
    gtk_widget_queue_draw(GMS_FLAME_VIEW(view)->area);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    GmsFlameView *self = data;
    GmsPoint origin = get_origin(self);
    GdkRGBA accent = gms_accent(self->area);

    if (!self->layout)
        return;
    cairo_translate(cr, origin.x, origin.y);
    cairo_scale(cr, self->scale, self->scale);

    g_autoptr(GmsScene) scene = gms_flame_scene_new(
        self->layout, gms_theme(gms_style_is_dark(), gms_style_is_high_contrast()),
        gms_cairo_get_clip(cr));
    if (self->current != GMS_NONE)
        gms_flame_scene_add_rings(scene, self->layout, self->current,
                                  (GmsColor){accent.red, accent.green, accent.blue});

    g_autoptr(GmsPainter) painter = gms_painter_new(scene);
    gms_painter_draw(painter, cr, 1, FALSE);
}

static void on_zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsFlameView *self = GMS_FLAME_VIEW(widget);
    const GmsFlame *flame = self->layout->flame;
    guint32 index = 0;

    if (g_str_equal(action, "flame.zoom-in")) {
        index = self->current;
    } else if (g_str_equal(action, "flame.zoom-out")) {
        /* To a caller of the same width would look like no step at all. */
        double cost = gms_flame_frame(flame, self->layout->zoomed)->cost;
        for (index = self->layout->zoomed;
             index != 0 && gms_flame_frame(flame, index)->cost < 1.05 * cost;)
            index = gms_flame_frame(flame, index)->parent;
        /* Nor would the last step, from a frame that is as wide as the whole. */
        if (gms_tally_share(flame->tally, 1.05 * gms_flame_frame(flame, index)->cost) > 1)
            index = 0;
    }
    zoom_to(self, index);
}

static void open_menu(GmsFlameView *self, GmsPoint point)
{
    gms_view_pop_up_menu(self, self->frame_menu, self->area,
                         (GdkRectangle){point.x, point.y, 1, 1});
}

static void on_pressed(GmsFlameView *self, int count, double x, double y, GtkGestureSingle *gesture)
{
    guint32 index = find_frame_at(self, x, y);

    gtk_widget_grab_focus(self->area);
    choose(self, index);
    if (index != GMS_NONE && gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
        open_menu(self, (GmsPoint){x, y});
    else if (index != GMS_NONE && count == 2)
        zoom_to(self, index);
}

static gboolean on_key(GmsFlameView *self, guint key, guint code, GdkModifierType state)
{
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

    if (!self->layout || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;

    guint32 from = self->current == GMS_NONE ? 0 : self->current;
    if (dx || dy)
        choose(self, gms_flame_layout_step(self->layout, from, dx, dy));
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        zoom_to(self, from);
    else if (key == GDK_KEY_Escape && self->layout->zoomed != 0)
        gtk_widget_activate_action(self->area, "flame.zoom-out", NULL);
    else if (gms_key_opens_menu(key, state))
        open_menu(self, gms_rect_centre(gms_flame_view_get_frame_area(self, from)));
    else
        return FALSE;
    return TRUE;
}

static gboolean on_scroll(GmsFlameView *self, double dx, double dy,
                          GtkEventControllerScroll *scroll)
{
    gboolean wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    double step = wheel ? 2 * gtk_adjustment_get_step_increment(self->scroll) : 1;

    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + dy * step);
    return TRUE;
}

static gboolean on_query_tooltip(GmsFlameView *self, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
    guint32 index = by_keyboard ? self->current : find_frame_at(self, x, y);

    if (index == GMS_NONE)
        return FALSE;

    g_autofree char *text = gms_flame_describe_frame(self->layout->flame, index);
    gms_tooltip_set_description(tooltip, text, gms_flame_code(self->layout->flame, index)->label);
    return TRUE;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GmsFlameView *self = GMS_FLAME_VIEW(object);

    if (id == PROP_BOTTOM_UP) {
        self->bottom_up = g_value_get_boolean(value);
    } else {
        g_free(self->search);
        self->search = g_value_dup_string(value);
    }
    unfold(self);
}

static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(gms_flame_view_parent_class)->map(widget);
    if (GMS_FLAME_VIEW(widget)->is_stale)
        unfold(GMS_FLAME_VIEW(widget));
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GMS_FLAME_VIEW(widget)->area);
}

static void dispose(GObject *object)
{
    GmsFlameView *self = GMS_FLAME_VIEW(object);

    g_clear_pointer(&self->layout, gms_flame_layout_free);
    g_clear_pointer(&self->search, g_free);
    g_signal_handlers_disconnect_by_data(gms_settings_get(), self);
    G_OBJECT_CLASS(gms_flame_view_parent_class)->dispose(object);
}

static void gms_flame_view_class_init(GmsFlameViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->set_property = set_property;
    widget_class->map = map;
    widget_class->grab_focus = grab_focus;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    GMS_VIEW_CLASS(class)->selection_changed = selection_changed;
    GMS_VIEW_CLASS(class)->style_changed = style_changed;

    g_object_class_install_property(
        G_OBJECT_CLASS(class), PROP_BOTTOM_UP,
        g_param_spec_boolean("bottom-up", NULL, NULL, FALSE,
                             G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
    g_object_class_install_property(
        G_OBJECT_CLASS(class), PROP_SEARCH,
        g_param_spec_string("search", NULL, NULL, "", G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
    gtk_widget_class_install_action(widget_class, "flame.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "flame.zoom-out", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "flame.zoom-fit", NULL, on_zoom);
    g_type_ensure(GMS_TYPE_LEGEND);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/flame-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, area);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, legend);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, library_legend);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, found);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, empty);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, scroll);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, frame_menu);
    gtk_widget_class_bind_template_callback(widget_class, on_scrolled);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_resize);
}

static void gms_flame_view_init(GmsFlameView *self)
{
    self->current = GMS_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    g_signal_connect_swapped(gms_settings_get(), "changed::show-inlined", G_CALLBACK(unfold), self);
    update_actions(self);
}
