#pragma once

#include <gtk/gtk.h>

#include "graph/draw/scene.h"

/* The picture of a scene on a canvas. After a pan, only what has come into view is drawn. If
 * the scene is slow to draw, a zoom gets a draft. */
typedef struct _GmsBacking GmsBacking;

/* Which part of a scene a picture shows, in device pixels. */
typedef struct {
    int x, y, width, height;
    int scale; /* device pixels per widget pixel */
    double zoom;
} GmsWindowOnScene;

/* scene must outlive it. */
GmsBacking *gms_backing_new(const GmsScene *scene);
void gms_backing_free(GmsBacking *backing);
/* Not owned by the caller. It is no texture, which GTK 4.8 converts pixel by pixel for cairo. */
cairo_surface_t *gms_backing_get(GmsBacking *backing, GmsWindowOnScene window);
gboolean gms_backing_is_draft(const GmsBacking *backing);
/* Has the next picture drawn anew, and in full. */
void gms_backing_refine(GmsBacking *backing);
