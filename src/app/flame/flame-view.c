#include "app/flame/flame-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/flame/frames.h"
#include "app/widgets/legend.h"
#include "model/labels.h"
#include "model/wording.h"

#define LEAST_WIDTH 100
#define BOTTOM_MARGIN 8

struct _GmsFlameView {
    GmsView parent_instance;

    GmsFlameFrames flame; /* has no frames until the first are ready */

    GtkWidget *area, *scrollbar;
    GmsLegend *legend;
    GtkWidget *empty;
    GtkAdjustment *scroll;
    GMenuModel *frame_menu;
};

G_DEFINE_FINAL_TYPE(GmsFlameView, gms_flame_view, GMS_TYPE_VIEW)

/* NULL while there is nothing to show. */
static GmsFlameFrames *get_flame(GmsFlameView *self)
{
    return self->flame.frames ? &self->flame : NULL;
}

static void on_scrolled(GmsFlameView *self)
{
    self->flame.scrolled = floor(gtk_adjustment_get_value(self->scroll));
    gtk_widget_queue_draw(self->area);
}

static void update_range(GmsFlameView *self)
{
    const GmsFlameFrames *flame = get_flame(self);
    double page = gtk_widget_get_height(self->area);
    double height = flame ? gms_flame_count_rows(flame) * flame->row_height + BOTTOM_MARGIN : 0;

    gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                             MAX(height, page), self->flame.row_height, page, page);
    /* This also runs while sizes are allocated, when no widget may be hidden. */
    gtk_widget_set_opacity(self->scrollbar, height > page);
    gtk_widget_set_can_target(self->scrollbar, height > page);
    on_scrolled(self);
}

static void scroll_to_current(GmsFlameView *self)
{
    const GmsFlameFrames *flame = &self->flame;

    if (flame->current == GMS_NONE || gtk_widget_get_height(self->area) == 0)
        return;

    double top = gms_flame_frame(flame, flame->current)->depth * flame->row_height;
    double above = top - flame->row_height, below = top + 2 * flame->row_height;
    double shown = gtk_adjustment_get_value(self->scroll),
           page = gtk_adjustment_get_page_size(self->scroll);

    /* A frame that is far down comes to the top, since what it calls says more than its callers. */
    if (top > shown + page)
        below = above + page;
    gtk_adjustment_clamp_page(self->scroll, above, below);
}

static void fit_to_area(GmsFlameView *self)
{
    g_autoptr(PangoLayout) sample = gtk_widget_create_pango_layout(self->area, "Ag");
    int line_height;

    pango_layout_get_pixel_size(sample, NULL, &line_height);
    gms_flame_fit(&self->flame, MAX(gtk_widget_get_width(self->area), LEAST_WIDTH),
                  gtk_widget_get_height(self->area), line_height);
}

static void on_resize(GmsFlameView *self)
{
    if (!get_flame(self))
        return;
    fit_to_area(self);
    update_range(self);
    scroll_to_current(self);
}

static void zoom_to(GmsFlameView *self, guint32 index)
{
    GtkWidget *widget = GTK_WIDGET(self);

    self->flame.zoomed = index;
    gtk_widget_action_set_enabled(widget, "flame.zoom-out", index != 0);
    gtk_widget_action_set_enabled(widget, "flame.zoom-fit", index != 0);
    gtk_widget_action_set_enabled(widget, "flame.zoom-in",
                                  self->flame.frames && self->flame.current != GMS_NONE &&
                                      self->flame.current != index);
    update_range(self);
}

/* Of the frames on the way to index, the outermost that has it in sight when zoomed to. */
static guint32 find_zoom_showing(GmsFlameFrames flame, guint32 index)
{
    guint32 found = index;

    flame.zoomed = index;
    while (flame.zoomed != GMS_NONE && gms_flame_frame_rect(&flame, index).width > 0) {
        found = flame.zoomed;
        flame.zoomed = gms_flame_frame(&flame, found)->parent;
    }
    return found;
}

static void make_current(GmsFlameView *self, guint32 index)
{
    GmsFlameFrames *flame = &self->flame;
    gboolean out_of_sight = index != GMS_NONE && gms_flame_frame_rect(flame, index).width == 0;
    g_autofree char *text = index == GMS_NONE ? NULL : gms_flame_frame_describe(flame, index);
    g_autofree char *label =
        /* Translators: read by screen readers; %s describes a function. */
        text ? g_strdup_printf(_("Flame graph, selected: %s"), text) : g_strdup(_("Flame graph"));

    gms_widget_set_label(self->area, label);
    flame->current = index;
    zoom_to(self, out_of_sight ? find_zoom_showing(*flame, index) : flame->zoomed);
    scroll_to_current(self);
}

static gboolean is_up_to_date(GmsFlameView *self)
{
    return self->flame.frames && self->flame.analysis == gms_view_get_analysis(self);
}

static void choose(GmsFlameView *self, guint32 index)
{
    if (index == GMS_NONE || !is_up_to_date(self))
        return;
    make_current(self, index);
    if (index > 0)
        gms_session_select_function(gms_view_get_session(self),
                                    gms_flame_frame(&self->flame, index)->function);
}

static void selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsFlameView *self = GMS_FLAME_VIEW(view);
    const GmsFlameFrames *flame = get_flame(self);

    if (!is_up_to_date(self))
        return;
    gboolean agrees = flame->current != GMS_NONE && selection->kind != GMS_SELECTED_ARC &&
                      gms_flame_frame(flame, flame->current)->function == selection->function;
    make_current(self, agrees ? flame->current : gms_flame_find(flame, selection));
}

static void clear_frames(GmsFlameFrames *flame)
{
    g_clear_pointer(&flame->frames, g_array_unref);
    g_clear_pointer(&flame->analysis, gms_analysis_unref);
    *flame = (GmsFlameFrames){.current = GMS_NONE};
}

static void free_frames(gpointer flame)
{
    clear_frames(flame);
    g_free(flame);
}

static void unfold_in_thread(gpointer data, GCancellable *cancellable)
{
    GmsFlameFrames *next = data;

    next->frames = gms_call_tree_new(next->analysis->tally, GMS_TREE_TOP_DOWN);
}

static void on_unfolded(gpointer owner, gpointer data)
{
    GmsFlameView *self = owner;
    GmsFlameFrames *next = data, last = self->flame;
    gboolean comparing = next->analysis->diff != NULL;

    if (last.frames)
        next->zoomed = gms_flame_find_like(next, &last, last.zoomed);
    if (last.current != GMS_NONE)
        next->current = gms_flame_find_like(next, &last, last.current);
    /* The last frames are freed in place of the next. */
    self->flame = *next;
    *next = last;

    const GmsProfile *profile = self->flame.analysis->scope->profile;
    g_autofree char *note = g_strjoin(
        " ", gms_wording(profile, GMS_WORDING_FLAME),
        comparing ? _("Width is the later run’s total time.") : _("Width is total time."), NULL);
    gms_legend_set(self->legend, comparing, FALSE, note);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->legend), gms_wording(profile, GMS_WORDING_HOW));
    gtk_widget_set_visible(self->empty, self->flame.analysis->tally->cost == 0);
    fit_to_area(self);
    selection_changed(owner, gms_session_get_selection(gms_view_get_session(self)));
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    static const GmsWork work = {unfold_in_thread, on_unfolded, free_frames};
    GmsFlameView *self = GMS_FLAME_VIEW(view);
    GmsFlameFrames *next = g_new(GmsFlameFrames, 1);

    if (fresh) {
        clear_frames(&self->flame);
        zoom_to(self, 0);
    }
    *next = (GmsFlameFrames){.analysis = gms_analysis_ref(analysis), .current = GMS_NONE};
    gms_view_start_work(self, &work, next);
}

static void style_changed(GmsView *view)
{
    gtk_widget_queue_draw(GMS_FLAME_VIEW(view)->area);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const GmsFlameFrames *flame = get_flame(data);

    if (flame)
        gms_flame_draw(flame, GTK_WIDGET(area), cr);
}

static void on_zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsFlameView *self = GMS_FLAME_VIEW(widget);
    const GmsFlameFrames *flame = &self->flame;
    guint32 index = 0;

    if (g_str_equal(action, "flame.zoom-in")) {
        index = flame->current;
    } else if (g_str_equal(action, "flame.zoom-out")) {
        /* To a caller of the same width would look like no step at all. */
        double cost = gms_flame_frame(flame, flame->zoomed)->cost;
        for (index = flame->zoomed;
             index != 0 && gms_flame_frame(flame, index)->cost < 1.05 * cost;)
            index = gms_flame_frame(flame, index)->parent;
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
    const GmsFlameFrames *flame = get_flame(self);
    guint32 index = flame ? gms_flame_frame_at(flame, (GmsPoint){x, y}) : GMS_NONE;

    gtk_widget_grab_focus(self->area);
    choose(self, index);
    if (index != GMS_NONE && gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_SECONDARY)
        open_menu(self, (GmsPoint){x, y});
    else if (index != GMS_NONE && count == 2)
        zoom_to(self, index);
}

static gboolean on_key(GmsFlameView *self, guint key, guint code, GdkModifierType state)
{
    const GmsFlameFrames *flame = get_flame(self);
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

    if (!flame || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;

    guint32 from = flame->current == GMS_NONE ? 0 : flame->current;
    if (dx || dy)
        choose(self, gms_flame_step(flame, from, dx, dy));
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        zoom_to(self, from);
    else if (key == GDK_KEY_Escape && flame->zoomed != 0)
        gtk_widget_activate_action(self->area, "flame.zoom-out", NULL);
    else if (gms_key_opens_menu(key, state))
        open_menu(self, gms_rect_centre(gms_flame_frame_rect(flame, from)));
    else
        return FALSE;
    return TRUE;
}

static gboolean on_scroll(GmsFlameView *self, double dx, double dy,
                          GtkEventControllerScroll *scroll)
{
    gboolean wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;

    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) +
                                               dy * (wheel ? 2 * self->flame.row_height : 1));
    return TRUE;
}

static gboolean on_query_tooltip(GmsFlameView *self, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
    const GmsFlameFrames *flame = get_flame(self);
    guint32 index = self->flame.current;

    if (flame && !by_keyboard)
        index = gms_flame_frame_at(flame, (GmsPoint){x, y});
    if (index == GMS_NONE)
        return FALSE;

    g_autofree char *text = gms_flame_frame_describe(flame, index);
    guint32 function = gms_flame_frame(flame, index)->function;
    const GmsProfile *profile = flame->analysis->tally->profile;

    gms_tooltip_set_description(
        tooltip, text, function == GMS_NONE ? NULL : gms_profile_function_label(profile, function));
    return TRUE;
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GMS_FLAME_VIEW(widget)->area);
}

static void dispose(GObject *object)
{
    clear_frames(&GMS_FLAME_VIEW(object)->flame);
    G_OBJECT_CLASS(gms_flame_view_parent_class)->dispose(object);
}

static void gms_flame_view_class_init(GmsFlameViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->grab_focus = grab_focus;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    GMS_VIEW_CLASS(class)->selection_changed = selection_changed;
    GMS_VIEW_CLASS(class)->style_changed = style_changed;

    gtk_widget_class_install_action(widget_class, "flame.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "flame.zoom-out", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "flame.zoom-fit", NULL, on_zoom);
    g_type_ensure(GMS_TYPE_LEGEND);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/flame-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, area);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, GmsFlameView, legend);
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
    self->flame.current = GMS_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    zoom_to(self, 0);
}
