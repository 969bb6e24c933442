#include "app/graph/camera.h"

#include <math.h>

/* As multiples of the text scale. */
#define LEAST_READABLE_ZOOM 0.74
/* Seeing main is worth a little more, where even the fewest boxes do not fit. */
#define LEAST_WHOLE_ZOOM 0.66
#define COMFORTABLE_ZOOM 0.86
#define MOST_ARRANGED_ZOOM 1.25

GmsPoint gms_camera_to_graph(GmsCamera camera, GmsPoint point)
{
    return (GmsPoint){camera.origin.x + point.x / camera.zoom,
                      camera.origin.y + point.y / camera.zoom};
}

GmsPoint gms_camera_to_canvas(GmsCamera camera, GmsPoint point)
{
    return (GmsPoint){(point.x - camera.origin.x) * camera.zoom,
                      (point.y - camera.origin.y) * camera.zoom};
}

GmsRect gms_camera_rect_to_canvas(GmsCamera camera, GmsRect rect)
{
    return gms_rect_around(gms_camera_to_canvas(camera, gms_rect_centre(rect)),
                           rect.width * camera.zoom, rect.height * camera.zoom);
}

GmsCamera gms_camera_pin(const GmsStage *stage, double zoom, GmsPoint in_graph, GmsPoint on_canvas)
{
    double least = fmin(0.7 * gms_rect_scale_to_fit(stage->graph, stage->room), 0.3);

    zoom = CLAMP(zoom, least, GMS_MOST_ZOOM);
    return (GmsCamera){{in_graph.x - on_canvas.x / zoom, in_graph.y - on_canvas.y / zoom}, zoom};
}

GmsCamera gms_camera_frame(const GmsStage *stage, GmsRect rect, double most_zoom)
{
    return gms_camera_pin(stage, fmin(gms_rect_scale_to_fit(rect, stage->room), most_zoom),
                          gms_rect_centre(rect), gms_rect_centre(stage->room));
}

GmsRect gms_camera_readable_size(const GmsStage *stage)
{
    double zoom = LEAST_READABLE_ZOOM * stage->text_scale;

    return (GmsRect){0, 0, stage->room.width / zoom - 2, stage->room.height / zoom - 2};
}

gboolean gms_camera_can_show_whole(const GmsStage *stage)
{
    return gms_rect_scale_to_fit(stage->graph, stage->room) >= LEAST_WHOLE_ZOOM * stage->text_scale;
}

GmsCamera gms_camera_arrange(const GmsStage *stage, GmsRect subject)
{
    double least = LEAST_READABLE_ZOOM * stage->text_scale;
    double zoom = COMFORTABLE_ZOOM * stage->text_scale;

    if (gms_camera_can_show_whole(stage))
        return gms_camera_frame(stage, stage->graph, MOST_ARRANGED_ZOOM * stage->text_scale);

    /* It is worth a little size to have to scroll one way only. */
    double across = stage->room.width / stage->graph.width;
    double down = stage->room.height / stage->graph.height;
    if (MAX(across, down) >= least)
        zoom = fmin(zoom, MAX(across, down));
    return gms_camera_settle(
        stage, gms_camera_pin(stage, zoom, gms_rect_centre(subject), gms_rect_centre(stage->room)));
}

static GmsCamera shifted(GmsCamera camera, double dx, double dy)
{
    camera.origin.x -= dx / camera.zoom;
    camera.origin.y -= dy / camera.zoom;
    return camera;
}

/* How far a span must move to lie within another, or to cover it if it is the longer. */
static double shift_into(double start, double length, double room_start, double room_length)
{
    double to_start = room_start - start, to_end = to_start + room_length - length;

    return fmin(fmax(0, fmin(to_start, to_end)), fmax(to_start, to_end));
}

GmsCamera gms_camera_reveal(const GmsStage *stage, GmsCamera camera, GmsRect rect)
{
    GmsRect seen = gms_camera_rect_to_canvas(camera, rect), room = stage->room;

    return shifted(camera, shift_into(seen.x, seen.width, room.x, room.width),
                   shift_into(seen.y, seen.height, room.y, room.height));
}

GmsCamera gms_camera_settle(const GmsStage *stage, GmsCamera camera)
{
    camera = gms_camera_reveal(stage, camera, stage->graph);

    GmsRect seen = gms_camera_rect_to_canvas(camera, stage->graph);
    GmsPoint from = gms_rect_centre(seen), to = gms_rect_centre(stage->room);
    return shifted(camera, seen.width < stage->room.width ? to.x - from.x : 0,
                   seen.height < stage->room.height ? to.y - from.y : 0);
}

GmsCamera gms_camera_tether(const GmsStage *stage, GmsCamera camera)
{
    GmsRect seen = gms_camera_rect_to_canvas(camera, stage->graph), room = stage->room;
    double least_x = MIN(seen.width, room.width) / 4, least_y = MIN(seen.height, room.height) / 4;

    return shifted(camera,
                   shift_into(seen.x, seen.width, room.x - seen.width + least_x,
                              room.width + 2 * (seen.width - least_x)),
                   shift_into(seen.y, seen.height, room.y - seen.height + least_y,
                              room.height + 2 * (seen.height - least_y)));
}
