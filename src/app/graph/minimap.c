#include "app/graph/minimap.h"

#include <math.h>

#include "app/graph/marks.h"
#include "app/view.h"
#include "graph/painter.h"

#define MOST_WIDTH 132
#define MOST_HEIGHT 88
#define PADDING 6
#define LEAST_HIDDEN_SHARE 0.1

struct _GmsMinimap {
    GtkWidget parent_instance;

    GmsGraphCanvas *canvas;
    GmsLayout *layout; /* what the picture shows */
    gboolean dark, dragging;
    int scale;
    cairo_surface_t *picture;
};

G_DEFINE_FINAL_TYPE(GmsMinimap, gms_minimap, GTK_TYPE_WIDGET)

/* The widget keeps one size, and the map sits in its bottom corner. */
static GmsCamera map_camera(GmsRect graph)
{
    double zoom =
        MIN((MOST_WIDTH - 2 * PADDING) / graph.width, (MOST_HEIGHT - 2 * PADDING) / graph.height);

    return (GmsCamera){{graph.x + graph.width - (MOST_WIDTH - PADDING) / zoom,
                        graph.y + graph.height - (MOST_HEIGHT - PADDING) / zoom},
                       zoom};
}

static GmsRect map_rect(GmsRect graph)
{
    GmsRect rect = gms_rect_grow(gms_camera_rect_to_canvas(map_camera(graph), graph), PADDING);

    return gms_rect_between((GmsPoint){round(rect.x), round(rect.y)},
                            (GmsPoint){MOST_WIDTH, MOST_HEIGHT});
}

static GmsRect part_in_view(GmsMinimap *self)
{
    GtkWidget *canvas = GTK_WIDGET(self->canvas);
    GmsCamera camera = gms_graph_canvas_get_camera(self->canvas);
    GmsPoint corner = {gtk_widget_get_width(canvas), gtk_widget_get_height(canvas)};

    return gms_rect_between(camera.origin, gms_camera_to_graph(camera, corner));
}

static gboolean covers_selection(GmsMinimap *self, const GmsScene *scene)
{
    guint32 node = gms_graph_canvas_get_selected(self->canvas).node;
    GmsRect map = map_rect(scene->bounds);
    graphene_rect_t place;

    if (node == GMS_NONE ||
        !gtk_widget_compute_bounds(GTK_WIDGET(self), GTK_WIDGET(self->canvas), &place))
        return FALSE;
    map.x += place.origin.x;
    map.y += place.origin.y;
    return gms_rect_overlaps(map,
                             gms_camera_rect_to_canvas(gms_graph_canvas_get_camera(self->canvas),
                                                       scene->layout->cards[node].box));
}

/* The scene, if enough of its nodes are out of sight and the map would not be in the way. */
static const GmsScene *scene_to_show(GmsMinimap *self)
{
    const GmsScene *scene = gms_graph_canvas_get_scene(self->canvas);
    GmsRect seen = part_in_view(self);
    guint32 hidden = 0;

    for (guint32 i = 0; scene && i < scene->layout->graph->n_nodes; i++)
        hidden += !gms_rect_holds(seen, gms_rect_centre(scene->layout->cards[i].box));
    if (hidden == 0 || hidden < LEAST_HIDDEN_SHARE * scene->layout->graph->n_nodes)
        return NULL;
    return self->dragging || !covers_selection(self, scene) ? scene : NULL;
}

static void draw_picture(cairo_t *cr, const GmsScene *scene)
{
    const GmsLayout *layout = scene->layout;
    const GmsTheme *theme = &scene->theme;
    GmsCamera camera = map_camera(scene->bounds);

    gms_cairo_rounded_rect(cr, gms_rect_grow(map_rect(scene->bounds), -0.5), 8);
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

static void forget_picture(GmsMinimap *self)
{
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    g_clear_pointer(&self->layout, gms_layout_unref);
}

static void update_picture(GmsMinimap *self, const GmsScene *scene)
{
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));

    if (self->layout == scene->layout && self->dark == scene->theme.dark && self->scale == scale)
        return;
    forget_picture(self);
    self->layout = gms_layout_ref(scene->layout);
    self->dark = scene->theme.dark;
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
    const GmsScene *scene = scene_to_show(self);

    if (!scene)
        return;
    update_picture(self, scene);

    GmsRect map = gms_rect_grow(map_rect(scene->bounds), -3);
    GmsRect seen = gms_camera_rect_to_canvas(map_camera(scene->bounds), part_in_view(self));
    cairo_t *cr =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, MOST_WIDTH, MOST_HEIGHT));
    cairo_set_source_surface(cr, self->picture, 0, 0);
    cairo_paint(cr);
    gms_marks_draw_band(
        cr, gms_rect_between((GmsPoint){MAX(seen.x, map.x), MAX(seen.y, map.y)},
                             (GmsPoint){MIN(seen.x + seen.width, map.x + map.width - 1),
                                        MIN(seen.y + seen.height, map.y + map.height - 1)}));
    cairo_destroy(cr);
}

static gboolean contains(GtkWidget *widget, double x, double y)
{
    const GmsScene *scene = scene_to_show(GMS_MINIMAP(widget));

    return scene && gms_rect_holds(map_rect(scene->bounds), (GmsPoint){x, y});
}

static void centre_on(GmsMinimap *self, double x, double y)
{
    GmsStage stage = gms_graph_canvas_get_stage(self->canvas);
    GmsPoint point = gms_camera_to_graph(map_camera(stage.graph), (GmsPoint){x, y});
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

void gms_minimap_follow(GmsMinimap *self, GmsGraphCanvas *canvas)
{
    self->canvas = canvas;
    g_signal_connect_object(canvas, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}

static void dispose(GObject *object)
{
    forget_picture(GMS_MINIMAP(object));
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

    gtk_widget_set_size_request(GTK_WIDGET(self), MOST_WIDTH, MOST_HEIGHT);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(centre_on), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}
