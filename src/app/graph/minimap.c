#include "app/graph/minimap.h"

#include <math.h>

#include "app/graph/marks.h"
#include "app/widgets/drawing.h"
#include "graph/draw/painter.h"

#define MOST_WIDTH 132
#define MOST_HEIGHT 88
#define PADDING 6
#define MARGIN 8
#define SELECTION_WEIGHT 100
#define REST_MILLISECONDS 300

/* The better come first. */
typedef enum { BOTTOM_RIGHT, BOTTOM_LEFT, TOP_LEFT, TOP_RIGHT, N_CORNERS } Corner;

struct _GmsMinimap {
    GtkWidget parent_instance;

    GmsGraphCanvas *canvas;
    Corner corner;
    GmsRect room; /* of the canvas, when the corner was chosen */
    guint rest_timer;
    gboolean dragging;

    GmsLayout *layout;        /* that the canvas shows, or NULL */
    cairo_surface_t *picture; /* of it, once it was needed */
    GmsTheme theme;           /* these two are the picture's */
    int scale;
};

G_DEFINE_FINAL_TYPE(GmsMinimap, gms_minimap, GTK_TYPE_WIDGET)

static double map_zoom(GmsRect graph)
{
    return MIN((MOST_WIDTH - 2 * PADDING) / graph.width,
               (MOST_HEIGHT - 2 * PADDING) / graph.height);
}

/* The map with its top left corner at (0, 0). */
static GmsRect map_size(GmsRect graph)
{
    return (GmsRect){0, 0, round(graph.width * map_zoom(graph)) + 2 * PADDING,
                     round(graph.height * map_zoom(graph)) + 2 * PADDING};
}

static GmsCamera map_camera(GmsRect graph, GmsRect map)
{
    double zoom = map_zoom(graph);

    return (GmsCamera){{graph.x - (map.x + PADDING) / zoom, graph.y - (map.y + PADDING) / zoom},
                       zoom};
}

/* Clear of the chips and the legend on the left, and of the toolbar on the right. */
static GmsRect map_rect(GmsMinimap *self, Corner corner)
{
    GmsStage stage = gms_graph_canvas_get_stage(self->canvas);
    GtkWidget *canvas = GTK_WIDGET(self->canvas);
    GmsRect map = map_size(stage.graph);
    double right = gtk_widget_get_width(canvas) - MARGIN - map.width;
    const GmsPoint places[N_CORNERS] = {
        [BOTTOM_RIGHT] = {right, gtk_widget_get_height(canvas) - MARGIN - map.height},
        [BOTTOM_LEFT] = {MARGIN, stage.room.y + stage.room.height - map.height},
        [TOP_LEFT] = {MARGIN, stage.room.y + 2},
        [TOP_RIGHT] = {right, GMS_TOOLBAR_HEIGHT + MARGIN},
    };

    map.x = round(places[corner].x);
    map.y = round(places[corner].y);
    return map;
}

static double covered_area(GmsMinimap *self, GmsRect map, guint32 node)
{
    GmsRect box = gms_camera_rect_to_canvas(gms_graph_canvas_get_camera(self->canvas),
                                            self->layout->cards[node].box);
    GmsRect both = gms_rect_union(box, map);

    return fmax(box.width + map.width - both.width, 0) *
           fmax(box.height + map.height - both.height, 0);
}

static double weigh_corner(GmsMinimap *self, Corner corner)
{
    guint32 selected = gms_graph_canvas_get_selected(self->canvas).node;
    GmsRect map = map_rect(self, corner);
    double hidden = 0;

    for (guint32 i = 0; i < self->layout->graph->n_nodes; i++)
        hidden += covered_area(self, map, i) * (i == selected ? SELECTION_WEIGHT : 1);
    return hidden;
}

/* It stays where it is unless another corner is better. */
static void choose_corner(GmsMinimap *self)
{
    double least = weigh_corner(self, self->corner);

    for (Corner corner = 0; corner < N_CORNERS; corner++) {
        double hidden = weigh_corner(self, corner);

        if (hidden < least) {
            least = hidden;
            self->corner = corner;
        }
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static GmsRect part_in_view(GmsMinimap *self)
{
    GtkWidget *canvas = GTK_WIDGET(self->canvas);
    GmsCamera camera = gms_graph_canvas_get_camera(self->canvas);
    GmsPoint corner = {gtk_widget_get_width(canvas), gtk_widget_get_height(canvas)};

    return gms_rect_between(camera.origin, gms_camera_to_graph(camera, corner));
}

static gboolean is_shown(GmsMinimap *self)
{
    GmsRect seen = part_in_view(self);

    for (guint32 i = 0; self->layout && i < self->layout->graph->n_nodes; i++) {
        GmsRect box = self->layout->cards[i].box;

        if (!gms_rect_holds(seen, (GmsPoint){box.x, box.y}) ||
            !gms_rect_holds(seen, (GmsPoint){box.x + box.width, box.y + box.height}))
            return TRUE;
    }
    return FALSE;
}

static void draw_picture(cairo_t *cr, const GmsScene *scene)
{
    const GmsLayout *layout = scene->layout;
    const GmsTheme *theme = &scene->theme;
    GmsRect map = map_size(scene->bounds);
    GmsCamera camera = map_camera(scene->bounds, map);

    gms_cairo_rounded_rect(cr, gms_rect_grow(map, -0.5), 8);
    gms_cairo_set_color(cr, gms_color_mix(theme->background, theme->ink, 0.03), 0.96);
    cairo_fill_preserve(cr);
    gms_cairo_set_color(cr, theme->ink, theme->high_contrast ? 0.7 : 0.16);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);

    cairo_scale(cr, camera.zoom, camera.zoom);
    cairo_translate(cr, -camera.origin.x, -camera.origin.y);
    gms_cairo_set_color(cr, theme->line, layout->graph->n_edges > 100 ? 0.3 : 0.7);
    cairo_set_line_width(cr, 0.6 / camera.zoom);
    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        gms_cairo_curve(cr, layout->arrows[i].points, layout->arrows[i].n_points, scene->bounds);
        cairo_stroke(cr);
    }
    for (guint32 i = layout->graph->n_nodes; i-- > 0;) {
        GmsColor color = gms_node_color(layout->graph, &layout->graph->nodes[i], theme);
        gms_cairo_set_color(cr, gms_color_mix(color, theme->ink, 0.13), 1);
        gms_cairo_rounded_rect(cr, gms_rect_grow(layout->cards[i].box, 0.3 / camera.zoom), 14);
        cairo_fill(cr);
    }
}

static void update_picture(GmsMinimap *self, const GmsScene *scene)
{
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));

    if (self->picture && self->theme.dark == scene->theme.dark &&
        self->theme.high_contrast == scene->theme.high_contrast && self->scale == scale)
        return;
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    self->theme = scene->theme;
    self->scale = scale;
    self->picture =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, MOST_WIDTH * scale, MOST_HEIGHT * scale);
    cairo_surface_set_device_scale(self->picture, scale, scale);

    cairo_t *cr = cairo_create(self->picture);
    draw_picture(cr, scene);
    cairo_destroy(cr);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GmsMinimap *self = GMS_MINIMAP(widget);
    const GmsScene *scene = gms_graph_canvas_get_scene(self->canvas);

    if (!is_shown(self))
        return;
    update_picture(self, scene);

    GmsRect map = map_rect(self, self->corner), inner = gms_rect_grow(map, -3);
    GmsRect seen = gms_camera_rect_to_canvas(map_camera(scene->bounds, map), part_in_view(self));
    cairo_t *cr = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(map.x, map.y, map.width, map.height));
    cairo_set_source_surface(cr, self->picture, map.x, map.y);
    cairo_paint(cr);
    gms_marks_draw_band(
        cr, gms_accent(widget),
        gms_rect_between((GmsPoint){MAX(seen.x, inner.x), MAX(seen.y, inner.y)},
                         (GmsPoint){MIN(seen.x + seen.width, inner.x + inner.width - 1),
                                    MIN(seen.y + seen.height, inner.y + inner.height - 1)}));
    cairo_destroy(cr);
}

static gboolean contains(GtkWidget *widget, double x, double y)
{
    GmsMinimap *self = GMS_MINIMAP(widget);

    return is_shown(self) && gms_rect_holds(map_rect(self, self->corner), (GmsPoint){x, y});
}

static void centre_on(GmsMinimap *self, double x, double y)
{
    GmsStage stage = gms_graph_canvas_get_stage(self->canvas);
    GmsPoint point = gms_camera_to_graph(map_camera(stage.graph, map_rect(self, self->corner)),
                                         (GmsPoint){x, y});
    GmsCamera camera = gms_camera_pin(&stage, gms_graph_canvas_get_camera(self->canvas).zoom, point,
                                      gms_rect_centre(stage.room));

    self->dragging = TRUE;
    gms_graph_canvas_move(self->canvas, gms_camera_settle(&stage, camera), FALSE);
}

static void on_drag_update(GmsMinimap *self, double dx, double dy, GtkGestureDrag *drag)
{
    double x, y;

    if (gtk_gesture_drag_get_start_point(drag, &x, &y))
        centre_on(self, x + dx, y + dy);
}

static void on_drag_end(GmsMinimap *self)
{
    self->dragging = FALSE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_rest(gpointer data)
{
    GmsMinimap *self = data;

    self->rest_timer = 0;
    choose_corner(self);
}

/* It must not jump about while the graph is moved, nor leave the pointer that drags it. */
static void on_canvas_changed(GmsMinimap *self)
{
    const GmsScene *scene = gms_graph_canvas_get_scene(self->canvas);
    GmsLayout *layout = scene && scene->layout->graph->n_nodes > 0 ? scene->layout : NULL;
    GmsRect room = gms_graph_canvas_get_stage(self->canvas).room;
    gboolean anew = layout != self->layout || room.width != self->room.width ||
                    room.height != self->room.height;

    if (layout != self->layout) {
        g_clear_pointer(&self->picture, cairo_surface_destroy);
        g_clear_pointer(&self->layout, gms_layout_unref);
        self->layout = layout ? gms_layout_ref(layout) : NULL;
    }
    self->room = room;
    g_clear_handle_id(&self->rest_timer, g_source_remove);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (!layout || self->dragging)
        return;
    if (anew)
        choose_corner(self);
    else
        self->rest_timer = g_timeout_add_once(REST_MILLISECONDS, on_rest, self);
}

void gms_minimap_follow(GmsMinimap *self, GmsGraphCanvas *canvas)
{
    self->canvas = canvas;
    g_signal_connect_object(canvas, "changed", G_CALLBACK(on_canvas_changed), self,
                            G_CONNECT_SWAPPED);
}

static void dispose(GObject *object)
{
    GmsMinimap *self = GMS_MINIMAP(object);

    g_clear_handle_id(&self->rest_timer, g_source_remove);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    g_clear_pointer(&self->layout, gms_layout_unref);
    G_OBJECT_CLASS(gms_minimap_parent_class)->dispose(object);
}

static void gms_minimap_class_init(GmsMinimapClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot;
    GTK_WIDGET_CLASS(class)->contains = contains;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void gms_minimap_init(GmsMinimap *self)
{
    GtkGesture *drag = gtk_gesture_drag_new();

    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(centre_on), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}
