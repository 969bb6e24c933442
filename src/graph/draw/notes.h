#pragma once

#include "graph/draw/scene.h"

/* An export is read without the window around it, so it says what it shows. These are those
 * lines of text, written from the left edge of the page. */

#define GMS_NOTES_LINE 18
#define GMS_BLOCK_GAP 12 /* between a picture and its text */
#define GMS_KEY_GAP 20   /* between the keys of a legend */

typedef struct {
    GmsScene *scene;
    GmsFonts *fonts;
    double left;
    GmsPoint at;  /* y is the middle of the line */
    double right; /* of the longest line */
} GmsNotes;

/* Starts an item at the top of area. */
GmsNotes gms_notes_begin(GmsScene *scene, GmsItemKind kind, GmsRect area);
/* Returns the area, as wide as what was written. */
GmsRect gms_notes_end(GmsNotes *notes);

void gms_notes_new_line(GmsNotes *notes);
/* Takes text. */
void gms_notes_write(GmsNotes *notes, char *text);
/* Swatches along a scale, and what it stands for. */
void gms_notes_write_scale(GmsNotes *notes, GmsColorScale scale, const char *meaning);
/* diff may be NULL. */
void gms_notes_write_caption(GmsNotes *notes, const GmsTally *tally, const GmsDiff *diff);
double gms_caption_height(const GmsDiff *diff);

/* Widens the bounds, to whole pixels. */
void gms_scene_add_margins(GmsScene *scene);
