#pragma once

#include "graph/draw/scene.h"

/* An export is read without the window around it, so it says what it shows. A pen writes those
 * lines of text, from the left edge of the page. */

#define GMS_PEN_LINE 18
#define GMS_BLOCK_GAP 12 /* between a picture and its text */
#define GMS_KEY_GAP 20   /* between the keys of a legend */

typedef struct {
    GmsScene *scene;
    GmsFonts *fonts;
    double left;
    GmsPoint at;  /* y is the middle of the line */
    double right; /* of the longest line */
} GmsPen;

/* Starts an item at the top of area. */
GmsPen gms_pen_begin(GmsScene *scene, GmsItemKind kind, GmsRect area);
/* Returns the area, as wide as what was written. */
GmsRect gms_pen_end(GmsPen *pen);

void gms_pen_new_line(GmsPen *pen);
/* Takes text. */
void gms_pen_write(GmsPen *pen, char *text);
/* Swatches along a scale, and what it stands for. */
void gms_pen_write_scale(GmsPen *pen, GmsColorScale scale, const char *meaning);
/* diff may be NULL. */
void gms_pen_write_caption(GmsPen *pen, const GmsTally *tally, const GmsDiff *diff);
double gms_caption_height(const GmsDiff *diff);

/* Widens the bounds, to whole pixels. */
void gms_scene_add_margins(GmsScene *scene);
