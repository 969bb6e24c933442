#pragma once

#include <glib.h>

/* Points, rectangles and curves. Lengths are pixels at zoom 1. */

typedef struct {
    double x, y;
} GmsPoint;

typedef struct {
    double x, y, width, height;
} GmsRect;

GmsPoint gms_rect_centre(GmsRect rect);
GmsRect gms_rect_around(GmsPoint centre, double width, double height);
GmsRect gms_rect_between(GmsPoint a, GmsPoint b);
GmsRect gms_rect_grow(GmsRect rect, double margin);
GmsRect gms_rect_union(GmsRect a, GmsRect b);
GmsRect gms_rect_of_points(const GmsPoint *points, guint count);
gboolean gms_rect_holds(GmsRect rect, GmsPoint point);
gboolean gms_rect_overlaps(GmsRect a, GmsRect b);
/* The scale at which rect just fits into room. It is finite for an empty rect too. */
double gms_rect_scale_to_fit(GmsRect rect, GmsRect room);

/* A curve is a start and then three points for each cubic Bézier piece. */

/* The point at t, from 0 to 1, of the piece that starts at piece[0]. */
GmsPoint gms_curve_point(const GmsPoint *piece, double t);
/* G_MAXDOUBLE if it is certainly more than reach. */
double gms_curve_distance(const GmsPoint *points, guint count, GmsPoint point, double reach);
