#pragma once

#include <gtk/gtk.h>

#include "graph/scene.h"

/* The picture of a scene on a canvas. After a pan, only what has come into view is drawn. */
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
/* Not owned by the caller. */
GdkTexture *gms_backing_get(GmsBacking *backing, GmsWindowOnScene window);
