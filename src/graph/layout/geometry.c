#include "graph/layout/geometry.h"

#include <math.h>

GmsPoint gms_rect_centre(GmsRect rect)
{
    return (GmsPoint){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

GmsRect gms_rect_around(GmsPoint centre, double width, double height)
{
    return (GmsRect){centre.x - width / 2, centre.y - height / 2, width, height};
}

GmsRect gms_rect_between(GmsPoint a, GmsPoint b)
{
    return (GmsRect){MIN(a.x, b.x), MIN(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y)};
}

GmsRect gms_rect_grow(GmsRect rect, double margin)
{
    return (GmsRect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                     rect.height + 2 * margin};
}

GmsRect gms_rect_union(GmsRect a, GmsRect b)
{
    return gms_rect_between(
        (GmsPoint){MIN(a.x, b.x), MIN(a.y, b.y)},
        (GmsPoint){MAX(a.x + a.width, b.x + b.width), MAX(a.y + a.height, b.y + b.height)});
}

GmsRect gms_rect_of_points(const GmsPoint *points, guint count)
{
    GmsRect rect = gms_rect_around(points[0], 0, 0);

    for (guint i = 1; i < count; i++)
        rect = gms_rect_union(rect, gms_rect_around(points[i], 0, 0));
    return rect;
}

gboolean gms_rect_holds(GmsRect rect, GmsPoint point)
{
    return gms_rect_overlaps(rect, gms_rect_around(point, 0, 0));
}

gboolean gms_rect_overlaps(GmsRect a, GmsRect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

double gms_rect_scale_to_fit(GmsRect rect, GmsRect room)
{
    return MIN(room.width / (rect.width + 1), room.height / (rect.height + 1));
}

GmsPoint gms_curve_point(const GmsPoint *piece, double t)
{
    double s = 1 - t, weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    GmsPoint point = {0, 0};

    for (guint i = 0; i < G_N_ELEMENTS(weights); i++) {
        point.x += weights[i] * piece[i].x;
        point.y += weights[i] * piece[i].y;
    }
    return point;
}

static double distance_to_line(GmsPoint from, GmsPoint to, GmsPoint point)
{
    double dx = to.x - from.x, dy = to.y - from.y;
    double t = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy + 1e-12);

    t = CLAMP(t, 0, 1);
    return hypot(from.x + t * dx - point.x, from.y + t * dy - point.y);
}

double gms_curve_distance(const GmsPoint *points, guint count, GmsPoint point, double reach)
{
    const double steps = 16;
    double nearest = G_MAXDOUBLE;

    for (const GmsPoint *piece = points; piece + 3 < points + count; piece += 3) {
        if (!gms_rect_holds(gms_rect_grow(gms_rect_of_points(piece, 4), reach), point))
            continue;
        for (guint i = 0; i < steps; i++)
            nearest =
                fmin(nearest, distance_to_line(gms_curve_point(piece, i / steps),
                                               gms_curve_point(piece, (i + 1) / steps), point));
    }
    return nearest;
}
