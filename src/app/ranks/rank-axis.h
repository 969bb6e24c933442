#pragma once

#include <gtk/gtk.h>

#include "model/analysis/analysis.h"

/* The order, zoom and keyboard cursor that all charts of ranks share. It holds the included
 * ranks: a "position" is as in GmsSpread, and a "slot" is a place in the order on screen.
 *
 * Signal: "changed". */
#define GMS_TYPE_RANK_AXIS (gms_rank_axis_get_type())
G_DECLARE_FINAL_TYPE(GmsRankAxis, gms_rank_axis, GMS, RANK_AXIS, GObject)

/* Read the fields freely; change them through the functions. */
struct _GmsRankAxis {
    GObject parent_instance;

    GmsAnalysis *analysis; /* NULL at first */
    guint32 n_ranks;
    guint32 *indices;     /* by position */
    double *cost;         /* by position: all that was sampled */
    guint32 *positions;   /* by slot */
    guint32 cursor;       /* a slot */
    GtkAdjustment *range; /* the slots in view */
};

/* How the slots in view fall into columns of some pixels each. */
typedef struct {
    double origin, slot_width; /* slot s starts at origin + s * slot_width */
    guint32 step;              /* slots per column; a column is known by its first slot */
    guint32 first, end;        /* the columns in view */
} GmsColumns;

GmsRankAxis *gms_rank_axis_new(void);
/* Keeps the zoom unless fresh. Returns whether the ranks or their data changed: then they are in
 * the order of their numbers again. */
gboolean gms_rank_axis_set_analysis(GmsRankAxis *self, GmsAnalysis *analysis, gboolean fresh);
/* Largest first, given values by position; NULL for the order of rank numbers. */
void gms_rank_axis_sort(GmsRankAxis *self, const double *values);

/* anchor, from 0 at the left to 1 at the right, stays in place. A factor of 0 shows all. */
void gms_rank_axis_zoom(GmsRankAxis *self, double factor, double anchor);
/* Centres the cursor if it is in view, and else keeps the middle. */
void gms_rank_axis_zoom_at_cursor(GmsRankAxis *self, double factor);
gboolean gms_rank_axis_can_zoom_in(GmsRankAxis *self);
gboolean gms_rank_axis_can_zoom_out(GmsRankAxis *self);
/* Also brings it into view. */
void gms_rank_axis_set_cursor(GmsRankAxis *self, gint64 slot);

GmsColumns gms_rank_axis_lay_out(GmsRankAxis *self, double left, double width);
/* The slot that stands for a column: its outlier if it has one, so that none ever vanishes, or
 * else the one with the largest of values, which are by position. */
guint32 gms_rank_axis_pick(GmsRankAxis *self, const GmsColumns *columns, guint32 column,
                           const double *values);

gboolean gms_rank_axis_is_outlier(GmsRankAxis *self, guint32 slot);
/* Whether the rank is shown while others are not. */
gboolean gms_rank_axis_is_chosen(GmsRankAxis *self, guint32 slot);
/* Of the rank with the same number in another run that is the baseline; else NAN. */
double gms_rank_axis_get_cost_before(GmsRankAxis *self, guint32 slot);
const GmsRank *gms_rank_axis_get_rank(GmsRankAxis *self, guint32 slot);
