#pragma once

#include "app/timeline/picture.h"
#include "app/view.h"

/* The ruler, the tracks and the curve of memory. The files of this folder share its state.
 *
 * Signal: "painted", when it has a new picture.
 * Actions: timeline.zoom-in, -out, -fit and -span; timeline.fewer-tracks and more-tracks. */
#define GMS_TYPE_TIMELINE_CANVAS (gms_timeline_canvas_get_type())
G_DECLARE_FINAL_TYPE(GmsTimelineCanvas, gms_timeline_canvas, GMS, TIMELINE_CANVAS, GmsView)

/* The span that is shown, and the one that it is compared with. */
typedef enum { GMS_SPAN_SHOWN, GMS_SPAN_BASELINE, GMS_N_SPANS } GmsSpanRole;

struct _GmsTimelineCanvas {
    GmsView parent_instance;

    GArray *tracks; /* as from gms_tracks_list(); NULL unless the profile has threads and times */
    gboolean has_memory;
    double duration;
    int names_width;

    GmsSpan window;
    guint32 first_track, n_tracks; /* those in sight */
    GmsSpan spans[GMS_N_SPANS];    /* as drawn, which a drag runs ahead with; empty for none */
    gboolean is_editing;           /* the spans are ahead of the session's */

    double cursor_time; /* the keyboard's */
    guint32 cursor_track;
    graphene_point_t pointer; /* negative while it is elsewhere */

    GmsPicture *picture; /* the latest; it may be of an earlier window or analysis */
    GdkTexture *texture;
    gboolean is_outdated;
    guint32 asked_function; /* these two are of the latest request */
    graphene_size_t asked_size;
};

/* Where the tracks and the memory lie. The ruler is above, and the names are to the left. */
graphene_rect_t gms_timeline_canvas_get_plot(GmsTimelineCanvas *self);
int gms_timeline_canvas_get_label_height(GmsTimelineCanvas *self);
double gms_timeline_canvas_time_at(GmsTimelineCanvas *self, double x);
double gms_timeline_canvas_x_of(GmsTimelineCanvas *self, double time);
/* NULL where there is none, and while the picture is of other tracks. */
const GmsTrackRow *gms_timeline_canvas_row_at(GmsTimelineCanvas *self, double y);
/* The few pixels around a time, which a click or a tooltip stands for. */
GmsSpan gms_timeline_canvas_span_around(GmsTimelineCanvas *self, double time);
const char *gms_timeline_canvas_name_track(GmsTimelineCanvas *self, guint32 track);

/* These keep within the profile. */
void gms_timeline_canvas_show_window(GmsTimelineCanvas *self, GmsSpan window);
void gms_timeline_canvas_zoom(GmsTimelineCanvas *self, double factor, double fixed_time);
void gms_timeline_canvas_show_tracks(GmsTimelineCanvas *self, double first, double count);
void gms_timeline_canvas_zoom_tracks(GmsTimelineCanvas *self, double factor, guint32 fixed_track);
void gms_timeline_canvas_move_cursor(GmsTimelineCanvas *self, double time, guint32 track);

/* Changes a span on screen, until gms_timeline_canvas_commit() gives both to the session. */
void gms_timeline_canvas_edit(GmsTimelineCanvas *self, GmsSpanRole role, GmsSpan span);
void gms_timeline_canvas_commit(GmsTimelineCanvas *self);
/* Shows a track alone, and selects the function that it ran most during span. */
void gms_timeline_canvas_inspect(GmsTimelineCanvas *self, guint32 track, GmsSpan span);
/* The same for the selected span; but if the track is shown alone already, it shows all. */
void gms_timeline_canvas_choose(GmsTimelineCanvas *self, guint32 track);
/* Adds a track to those that are shown, or takes it out. */
void gms_timeline_canvas_toggle(GmsTimelineCanvas *self, guint32 track);

/* The parts that have files of their own. */

void gms_timeline_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
void gms_timeline_canvas_add_gestures(GmsTimelineCanvas *self);
void gms_timeline_canvas_add_keys(GmsTimelineCanvas *self);
gboolean gms_timeline_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                           GtkTooltip *tooltip);
/* Tells screen readers what is at the cursor. */
void gms_timeline_canvas_announce(GmsTimelineCanvas *self);
/* With as many digits as tell apart times that are step apart. */
GmsShortText gms_format_time(double seconds, double step);
/* "1.20 s – 3.45 s" */
char *gms_span_to_text(GmsSpan span);
