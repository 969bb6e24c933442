#include "app/graph/canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/graph/backing.h"
#include "app/graph/marks.h"
#include "app/view.h"
#include "app/widgets/drawing.h"

#define MARGIN 6
#define LEAST_ROOM 40
#define REFINE_MILLISECONDS 150
#define GLIDE_MILLISECONDS 200

struct _GmsGraphCanvas {
    GtkWidget parent_instance;

    GmsScene *scene;
    GmsBacking *backing;
    guint refine_timer;
    GmsTarget selected, hovered;
    GmsRect band;
    int inset_top, inset_bottom;

    GmsCamera camera;
    gboolean arranged; /* the user has not moved it, so it follows the canvas's size */
    AdwAnimation *glide;
    GmsCamera glide_from, glide_to;
};

G_DEFINE_FINAL_TYPE(GmsGraphCanvas, gms_graph_canvas, GTK_TYPE_WIDGET)

static gboolean has_nodes(GmsGraphCanvas *self)
{
    return self->scene && self->scene->layout->graph->n_nodes > 0;
}

static void changed(GmsGraphCanvas *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit_by_name(self, "changed");
}

const GmsScene *gms_graph_canvas_get_scene(GmsGraphCanvas *self)
{
    return self->scene;
}

GmsTarget gms_graph_canvas_get_selected(GmsGraphCanvas *self)
{
    return self->selected;
}

GmsCamera gms_graph_canvas_get_camera(GmsGraphCanvas *self)
{
    return self->camera;
}

GmsStage gms_graph_canvas_get_stage(GmsGraphCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    double text_scale = gms_style_get_text_scale(widget);
    double top = MARGIN + self->inset_top * text_scale;
    double bottom = gtk_widget_get_height(widget) - MARGIN - self->inset_bottom * text_scale;
    double width = gtk_widget_get_width(widget) - 2 * MARGIN;

    return (GmsStage){
        .graph = self->scene ? self->scene->bounds : (GmsRect){0},
        .room = {MARGIN, top, fmax(width, LEAST_ROOM), fmax(bottom - top, LEAST_ROOM)},
        .text_scale = text_scale,
    };
}

GmsRect gms_graph_canvas_locate(GmsGraphCanvas *self, GmsTarget target)
{
    const GmsLayout *layout = self->scene->layout;

    if (target.edge == GMS_NONE)
        return layout->cards[target.node == GMS_NONE ? 0 : target.node].box;

    const GmsEdge *edge = &layout->graph->edges[target.edge];
    return gms_rect_union(layout->cards[edge->from].box, layout->cards[edge->to].box);
}

static GmsRect locate_selected(GmsGraphCanvas *self)
{
    return gms_graph_canvas_locate(self, self->selected);
}

static gboolean has_selection(GmsGraphCanvas *self)
{
    return gms_target_is_selectable(self->selected);
}

static void on_glide(double progress, gpointer data)
{
    GmsGraphCanvas *self = data;
    GmsCamera from = self->glide_from, to = self->glide_to;

    /* With the inverse of the zoom, each point of the graph moves along a straight line. */
    self->camera = (GmsCamera){{from.origin.x + (to.origin.x - from.origin.x) * progress,
                                from.origin.y + (to.origin.y - from.origin.y) * progress},
                               1 / (1 / from.zoom + (1 / to.zoom - 1 / from.zoom) * progress)};
    if (progress >= 1 || from.zoom == to.zoom)
        self->camera.zoom = to.zoom;
    changed(self);
}

static gboolean is_gliding(GmsGraphCanvas *self)
{
    return adw_animation_get_state(self->glide) == ADW_ANIMATION_PLAYING;
}

static GmsCamera destination(GmsGraphCanvas *self)
{
    return is_gliding(self) ? self->glide_to : self->camera;
}

static void go_to(GmsGraphCanvas *self, GmsCamera camera, gboolean glide)
{
    if (is_gliding(self))
        adw_animation_pause(self->glide);
    if (glide) {
        self->glide_from = self->camera;
        self->glide_to = camera;
        adw_animation_play(self->glide);
    } else {
        self->camera = camera;
        changed(self);
    }
}

void gms_graph_canvas_move(GmsGraphCanvas *self, GmsCamera camera, gboolean glide)
{
    GmsStage stage = gms_graph_canvas_get_stage(self);

    if (!has_nodes(self))
        return;
    self->arranged = FALSE;
    go_to(self, gms_camera_tether(&stage, camera), glide);
}

void gms_graph_canvas_zoom_by(GmsGraphCanvas *self, double factor, const GmsPoint *at)
{
    GmsStage stage = gms_graph_canvas_get_stage(self);
    GmsCamera camera = at ? self->camera : destination(self);
    GmsPoint fixed = at ? *at : gms_rect_centre(stage.room);

    if (!at && has_selection(self)) {
        GmsPoint selected = gms_camera_to_canvas(camera, gms_rect_centre(locate_selected(self)));
        fixed = gms_rect_holds(stage.room, selected) ? selected : fixed;
    }
    camera =
        gms_camera_pin(&stage, camera.zoom * factor, gms_camera_to_graph(camera, fixed), fixed);
    gms_graph_canvas_move(self, at ? camera : gms_camera_settle(&stage, camera), !at);
}

void gms_graph_canvas_pan_by(GmsGraphCanvas *self, double dx, double dy)
{
    GmsCamera camera = self->camera;

    camera.origin = gms_camera_to_graph(camera, (GmsPoint){dx, dy});
    gms_graph_canvas_move(self, camera, FALSE);
}

static GmsCamera reveal_selected(GmsGraphCanvas *self, GmsCamera camera)
{
    GmsStage stage = gms_graph_canvas_get_stage(self);
    GmsRect box = locate_selected(self), seen = gms_camera_rect_to_canvas(camera, box);
    GmsRect both = gms_rect_union(seen, stage.room);

    if (!has_selection(self) || both.width + both.height < stage.room.width + stage.room.height + 1)
        return camera;
    /* What lies far away is better found in the middle than at the edge. */
    if (!gms_rect_overlaps(gms_rect_grow(stage.room, 60), seen))
        camera =
            gms_camera_pin(&stage, camera.zoom, gms_rect_centre(box), gms_rect_centre(stage.room));
    return gms_camera_settle(&stage, gms_camera_reveal(&stage, camera, gms_rect_grow(box, 30)));
}

static gboolean toolbar_covers_top(GmsGraphCanvas *self, GmsCamera camera)
{
    const GmsLayout *layout = self->scene->layout;
    GmsRect toolbar = {gtk_widget_get_width(GTK_WIDGET(self)) - GMS_TOOLBAR_WIDTH, 0,
                       GMS_TOOLBAR_WIDTH, GMS_TOOLBAR_HEIGHT};

    for (guint32 i = 0; i < layout->graph->n_nodes; i++)
        if (gms_rect_overlaps(toolbar, gms_camera_rect_to_canvas(camera, layout->cards[i].box)))
            return gms_camera_rect_to_canvas(camera, layout->bounds).y >= 0;
    return FALSE;
}

static GmsCamera arrange(GmsGraphCanvas *self)
{
    GmsStage stage = gms_graph_canvas_get_stage(self);
    const GmsLayout *layout = self->scene->layout;
    GmsRect subject = locate_selected(self), path = subject;

    for (guint32 i = 0; i < layout->graph->n_nodes; i++)
        if (layout->graph->nodes[i].lit)
            path = gms_rect_union(path, layout->cards[i].box);
    GmsCamera camera = gms_camera_arrange(&stage, path);
    if (toolbar_covers_top(self, camera)) {
        gboolean is_whole = gms_camera_can_show_whole(&stage);

        stage.room.height -= GMS_TOOLBAR_HEIGHT - stage.room.y;
        stage.room.y = GMS_TOOLBAR_HEIGHT;
        camera = is_whole ? gms_camera_frame(&stage, stage.graph, camera.zoom)
                          : gms_camera_arrange(&stage, path);
    }
    return gms_camera_reveal(&stage, camera, gms_rect_grow(subject, 8));
}

static char *describe(GmsGraphCanvas *self, GmsTarget target)
{
    const GmsGraph *graph = self->scene ? self->scene->layout->graph : NULL;

    if (!graph)
        return NULL;
    if (target.node != GMS_NONE)
        return gms_node_describe(graph, &graph->nodes[target.node]);
    if (target.edge != GMS_NONE)
        return gms_edge_describe(graph, &graph->edges[target.edge]);
    return target.cluster == GMS_NONE ? NULL : gms_text_clean(graph->clusters[target.cluster].name);
}

static void announce(GmsGraphCanvas *self)
{
    g_autofree char *text = describe(self, self->selected);
    g_autofree char *label =
        /* Translators: read by screen readers; %s describes a function or a call. */
        text ? g_strdup_printf(_("Call graph, selected: %s"), text) : g_strdup(_("Call graph"));

    gms_widget_set_label(self, label);
}

static void set_scene(GmsGraphCanvas *self, GmsLayout *layout)
{
    GmsScene *scene =
        layout ? gms_scene_new(layout, gms_theme(gms_style_is_dark(), gms_style_is_high_contrast()))
               : NULL;

    g_clear_handle_id(&self->refine_timer, g_source_remove);
    g_clear_pointer(&self->backing, gms_backing_free);
    g_clear_pointer(&self->scene, gms_scene_free);
    self->scene = scene;
    self->backing = scene ? gms_backing_new(scene) : NULL;
}

void gms_graph_canvas_show(GmsGraphCanvas *self, GmsLayout *layout, GmsTarget selected,
                           gboolean keep_place)
{
    GmsStage stage = gms_graph_canvas_get_stage(self);
    GmsCamera camera = destination(self);
    GmsPoint place = gms_rect_centre(stage.room);

    keep_place &= has_nodes(self);
    if (has_selection(self))
        place = gms_camera_to_canvas(camera, gms_rect_centre(locate_selected(self)));
    set_scene(self, layout);
    self->selected = selected;
    self->hovered = GMS_NO_TARGET;
    self->arranged |= !keep_place;
    stage = gms_graph_canvas_get_stage(self);
    if (has_nodes(self) && self->arranged) {
        camera = arrange(self);
    } else if (has_nodes(self)) {
        camera = gms_camera_pin(&stage, camera.zoom, gms_rect_centre(locate_selected(self)), place);
        camera = reveal_selected(self, gms_camera_settle(&stage, camera));
    }
    announce(self);
    go_to(self, camera, FALSE);
}

void gms_graph_canvas_restyle(GmsGraphCanvas *self)
{
    if (self->scene)
        set_scene(self, self->scene->layout);
    changed(self);
}

void gms_graph_canvas_set_insets(GmsGraphCanvas *self, int top, int bottom)
{
    self->inset_top = top;
    self->inset_bottom = bottom;
}

void gms_graph_canvas_select(GmsGraphCanvas *self, GmsTarget target)
{
    self->selected = target;
    announce(self);
    changed(self);
    if (has_selection(self))
        go_to(self, reveal_selected(self, destination(self)), TRUE);
}

void gms_graph_canvas_hover(GmsGraphCanvas *self, GmsTarget target)
{
    if (target.node != self->hovered.node || target.edge != self->hovered.edge)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->hovered = target;
}

void gms_graph_canvas_set_band(GmsGraphCanvas *self, const GmsRect *band)
{
    self->band = band ? *band : (GmsRect){0};
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

GmsTarget gms_graph_canvas_pick(GmsGraphCanvas *self, GmsPoint point)
{
    GmsTarget target = GMS_NO_TARGET;

    if (!self->scene)
        return target;
    point = gms_camera_to_graph(self->camera, point);
    target.node = gms_layout_node_at(self->scene->layout, point);
    if (target.node == GMS_NONE)
        target.edge = gms_layout_edge_at(self->scene->layout, point, 4 / self->camera.zoom);
    if (target.node == GMS_NONE && target.edge == GMS_NONE)
        target.cluster = gms_layout_cluster_at(self->scene->layout, point);
    return target;
}

static char *name_shortly(const GmsGraph *graph, GmsTarget target)
{
    if (target.node != GMS_NONE)
        return g_strdup(graph->nodes[target.node].label);
    if (target.edge == GMS_NONE)
        return NULL;

    const GmsEdge *edge = &graph->edges[target.edge];
    return g_strdup_printf("%s → %s", graph->nodes[edge->from].label, graph->nodes[edge->to].label);
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    GmsGraphCanvas *self = GMS_GRAPH_CANVAS(widget);
    GmsTarget target = by_keyboard ? self->selected : gms_graph_canvas_pick(self, (GmsPoint){x, y});
    g_autofree char *text = describe(self, target);

    if (!text)
        return FALSE;
    g_autofree char *short_name = name_shortly(self->scene->layout->graph, target);
    gms_tooltip_set_description(tooltip, text, short_name);
    return TRUE;
}

static void refine(gpointer data)
{
    GmsGraphCanvas *self = data;

    self->refine_timer = 0;
    gms_backing_refine(self->backing);
    gtk_widget_queue_draw(data);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GmsGraphCanvas *self = GMS_GRAPH_CANVAS(widget);
    int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
    int scale = gtk_widget_get_scale_factor(widget);
    GmsCamera camera = self->camera;

    if (!has_nodes(self) || width <= 0 || height <= 0)
        return;

    GmsWindowOnScene window = {lround(camera.origin.x * camera.zoom * scale),
                               lround(camera.origin.y * camera.zoom * scale),
                               width * scale,
                               height * scale,
                               scale,
                               camera.zoom};

    camera.origin = (GmsPoint){window.x / (camera.zoom * scale), window.y / (camera.zoom * scale)};

    cairo_t *cr = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, width, height));
    cairo_save(cr);
    cairo_scale(cr, 1.0 / scale, 1.0 / scale);
    cairo_set_source_surface(cr, gms_backing_get(self->backing, window), 0, 0);
    cairo_paint(cr);
    cairo_restore(cr);
    gms_marks_draw_targets(cr, gms_accent(widget), self->scene, camera, self->selected,
                           self->hovered);
    if (self->band.width > 0)
        gms_marks_draw_band(cr, gms_accent(widget), self->band);
    cairo_destroy(cr);

    g_clear_handle_id(&self->refine_timer, g_source_remove);
    if (gms_backing_is_draft(self->backing))
        self->refine_timer = g_timeout_add_once(REFINE_MILLISECONDS, refine, self);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GmsGraphCanvas *self = GMS_GRAPH_CANVAS(widget);

    go_to(self, has_nodes(self) && self->arranged ? arrange(self) : destination(self), FALSE);
}

static void dispose(GObject *object)
{
    GmsGraphCanvas *self = GMS_GRAPH_CANVAS(object);

    if (self->glide && is_gliding(self))
        adw_animation_pause(self->glide);
    g_clear_object(&self->glide);
    set_scene(self, NULL);
    G_OBJECT_CLASS(gms_graph_canvas_parent_class)->dispose(object);
}

static void gms_graph_canvas_class_init(GmsGraphCanvasClass *class)
{
    static const struct {
        const char *name;
        guint n_pointers;
    } signals[] = {{"changed", 0}, {"picked", 1}, {"activated", 1}, {"menu", 2}};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->snapshot = snapshot;
    widget_class->size_allocate = size_allocate;
    widget_class->query_tooltip = query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "graphcanvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    for (guint i = 0; i < G_N_ELEMENTS(signals); i++)
        g_signal_new(signals[i].name, GMS_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, signals[i].n_pointers, G_TYPE_POINTER, G_TYPE_POINTER);
}

static void gms_graph_canvas_init(GmsGraphCanvas *self)
{
    self->selected = self->hovered = GMS_NO_TARGET;
    self->camera.zoom = 1;
    self->glide = adw_timed_animation_new(GTK_WIDGET(self), 0, 1, GLIDE_MILLISECONDS,
                                          adw_callback_animation_target_new(on_glide, self, NULL));
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                 NULL);
    gms_graph_canvas_add_gestures(self);
    announce(self);
}
