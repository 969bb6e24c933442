#pragma once

#include "graph/draw/palette.h"
#include "model/analysis/analysis.h"
#include "model/threads/timeline.h"

/* The tracks of a timeline as pixels. It is made in a thread and then immutable, so a frame only
 * copies it, however many samples there are. */

/* Sizes are in the widget's pixels. */
typedef struct {
    GmsAnalysis *analysis;
    GStrv rules;
    guint32 function; /* to light up, or GMS_NONE */
    GmsSpan window;
    guint32 first_track, n_tracks;
    guint32 pinned_track; /* gets a row of its own; or GMS_NONE */
    int width, tracks_height, memory_height, label_height, scale;
    gboolean dark;
} GmsPictureRequest;

/* Where tracks are too many, a row stands for several, and shows the one with the most work. */
typedef struct {
    guint32 track, n_merged;
    int y, height;
    gboolean is_chosen;
    double work;      /* its share of the selected span, or else of the window */
    GArray *threads;  /* of guint32 */
    GmsSlice *slices; /* one for each pixel across */
    double n_samples;
} GmsTrackRow;

typedef struct {
    GmsPictureRequest request;
    GmsTimeline *timeline;
    GArray *rows;    /* of GmsTrackRow */
    guint32 busiest; /* the row that has clearly more work than the rest, or GMS_NONE */
    double full;     /* what the layers of a full slice add up to */
    double *memory;  /* by pixel; NULL if unknown */
    double peak_memory;
    GBytes *pixels; /* as in cairo's ARGB32, at the request's scale */
} GmsPicture;

/* The groups in analysis->tracks that have a track, as guint32 ids. */
GArray *gms_tracks_list(const GmsAnalysis *analysis);
/* A GArray of guint32: the threads that a group's track shows. */
GArray *gms_tracks_list_threads(const GmsAnalysis *analysis, guint32 group);
gboolean gms_tracks_is_chosen(const GmsAnalysis *analysis, guint32 group);

static inline GmsTrack gms_track_of(const GArray *threads)
{
    return (GmsTrack){threads->len, (const guint32 *)(void *)threads->data};
}

/* Takes the request's analysis and rules. The timeline of previous is reused where it fits. */
GmsPicture *gms_picture_new(GmsPictureRequest request, const GmsPicture *previous);
/* Fills in the rest. */
void gms_picture_make(GmsPicture *picture);
void gms_picture_free(GmsPicture *picture);

/* The mean of a row's slices during span, each activity with its lit layer in the unlit one. */
GmsSlice gms_picture_measure(const GmsPicture *picture, const GmsTrackRow *row, GmsSpan span);

/* In painting.c. */

GmsColor gms_layer_color(guint layer, gboolean dark);
/* A row without the gap below it. */
int gms_track_row_get_fill_height(const GmsTrackRow *row);
GBytes *gms_picture_paint(const GmsPicture *picture);
