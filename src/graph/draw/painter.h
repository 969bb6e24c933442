#pragma once

#include "graph/draw/scene.h"

/* Draws a scene with cairo, and keeps its shaped text for the next time. One thread only. */
typedef struct _GmsPainter GmsPainter;

/* scene must outlive it. */
GmsPainter *gms_painter_new(const GmsScene *scene);
void gms_painter_free(GmsPainter *painter);

/* Draws what lies within cr's clip, with the detail that suits zoom. cr is in the scene's units.
 * A draft has no dashes and only the heaviest arrows. */
void gms_painter_draw(GmsPainter *painter, cairo_t *cr, double zoom, gboolean draft);

void gms_cairo_set_color(cairo_t *cr, GmsColor color, double alpha);
void gms_cairo_rounded_rect(cairo_t *cr, GmsRect rect, double radius);
/* Leaves out the pieces that lie outside area. Set the dashes first. */
void gms_cairo_curve(cairo_t *cr, const GmsPoint *points, guint count, GmsRect area);
GmsRect gms_cairo_get_clip(cairo_t *cr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPainter, gms_painter_free)
