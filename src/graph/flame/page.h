#pragma once

#include "graph/draw/export.h"
#include "graph/flame/flame.h"

/* A flame graph as a file, with a caption and a legend. */

#define GMS_FLAME_PAGE_WIDTH 1200

typedef struct {
    GmsGraphFormat format; /* any but DOT */
    guint width;           /* of the graph, in pixels */
    guint32 zoomed;        /* the frame that fills it */
    gboolean dark;
} GmsFlamePage;

/* path is as for gms_output_open(). */
gboolean gms_flame_export(GmsFlame *flame, const GmsFlamePage *page, const char *path,
                          GCancellable *cancellable, GError **error);
