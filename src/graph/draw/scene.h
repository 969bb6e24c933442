#pragma once

#include "graph/draw/theme.h"
#include "graph/layout/fonts.h"
#include "graph/layout/layout.h"

/* A picture as plain shapes with colours, back to front. cairo and SVG both draw from this. */

typedef enum { GMS_SHAPE_BOX, GMS_SHAPE_CURVE, GMS_SHAPE_TRIANGLE, GMS_SHAPE_TEXT } GmsShapeKind;

typedef struct {
    GmsShapeKind kind;
    GmsColor color;
    double line_width; /* 0 to fill */
    gboolean dashed;
    double min_zoom, max_zoom; /* it is drawn from the one up to the other */

    GmsRect rect; /* a box; or for text, x and y are the start of the baseline */
    double radius;
    const GmsPoint *points;
    guint n_points;
    const char *text;
    GmsFont font;
    double most_growth; /* how many times a text may grow to stay readable from afar; or 0 */
} GmsShape;

/* The lengths of dash and gap. */
#define GMS_DASH(line_width) (3.5 + 0.9 * (line_width))
#define GMS_DASH_GAP(line_width) (2.5 + 0.3 * (line_width))
#define GMS_CARD_RADIUS 9

typedef enum {
    GMS_ITEM_CLUSTER,
    GMS_ITEM_EDGE,
    GMS_ITEM_NODE,
    GMS_ITEM_CAPTION,
    GMS_ITEM_LEGEND,
    GMS_ITEM_FRAME,
} GmsItemKind;

/* Shapes that belong together. */
typedef struct {
    GmsItemKind kind;
    guint32 index;
    GmsRect bounds;
    guint first_shape, n_shapes;
} GmsItem;

/* The tooltip of an item, other than a caption or a legend. */
typedef char *(*GmsDescribeItem)(gconstpointer subject, const GmsItem *item);

typedef struct {
    GmsLayout *layout; /* NULL unless it is of a call graph */
    const char *name;
    GmsDescribeItem describe;
    gconstpointer subject;
    GmsTheme theme;
    GmsRect bounds;
    GArray *items;    /* of GmsItem */
    GArray *shapes;   /* of GmsShape */
    GPtrArray *owned; /* what shapes point to, besides the layout */
} GmsScene;

GmsScene *gms_scene_new(GmsLayout *layout, GmsTheme theme);
/* Adds margins, a caption and a legend to a call graph. */
void gms_scene_make_page(GmsScene *scene);
void gms_scene_free(GmsScene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsScene, gms_scene_free)
