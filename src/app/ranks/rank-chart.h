#pragma once

#include "app/ranks/pen.h"
#include "app/ranks/rank-axis.h"

/* The base of the charts that have ranks from left to right. It draws the ranks' numbers, and
 * handles pointer, keys and tooltips. Choosing a cell activates "ranks.choose" with the rank's
 * index and the function, either of which may be GMS_NONE. */
#define GMS_TYPE_RANK_CHART (gms_rank_chart_get_type())
G_DECLARE_DERIVABLE_TYPE(GmsRankChart, gms_rank_chart, GMS, RANK_CHART, GtkWidget)

/* Where the parts of a chart lie. */
typedef struct {
    GmsRankAxis *axis;
    double line;                /* the height of a line of text */
    GmsRect names, plot, notes; /* side by side, below the ranks' numbers */
    GmsColumns columns;
} GmsChartFrame;

/* A rank and one of the chart's rows or series. Either may be GMS_NONE. */
typedef struct {
    guint32 slot, row;
} GmsChartCell;

struct _GmsRankChartClass {
    GtkWidgetClass parent_class;

    void (*draw)(GmsRankChart *self, GmsPen *pen, const GmsChartFrame *frame);
    /* column is GMS_NONE beside the plot. */
    GmsChartCell (*locate)(GmsRankChart *self, const GmsChartFrame *frame, guint32 column,
                           double y);
    /* For a tooltip or a screen reader; NULL if there is nothing to say. */
    char *(*describe)(GmsRankChart *self, GmsChartCell cell);
    guint32 (*get_function)(GmsRankChart *self, guint32 row);
    /* The row that lies steps below row, brought into view. */
    guint32 (*step_row)(GmsRankChart *self, guint32 row, int steps);
    /* Optional: scrolls down by some pixels, and returns whether there is anything to scroll. */
    gboolean (*scroll)(GmsRankChart *self, double pixels);
};

/* numbered is FALSE for a chart that stands under another. */
void gms_rank_chart_set_axis(GmsRankChart *self, GmsRankAxis *axis, gboolean numbered);
GmsRankAxis *gms_rank_chart_get_axis(GmsRankChart *self);
GmsChartFrame gms_rank_chart_get_frame(GmsRankChart *self);

/* The keyboard's row, or GMS_NONE. */
void gms_rank_chart_set_row(GmsRankChart *self, guint32 row);
/* The cell under the pointer, or else the keyboard's while the focus shows. */
GmsChartCell gms_rank_chart_get_hot_cell(GmsRankChart *self);

/* The column that holds slot, over the height of the plot, on whole pixels. */
GmsRect gms_chart_frame_column(const GmsChartFrame *frame, guint32 slot);
/* The least of 0.1, 0.2, 0.5, 1, 2, 5 and so on that reaches least, which is above 0. */
double gms_chart_round_step(double least);
/* The mark of an outlier. */
GdkRGBA gms_chart_outlier_color(const GmsPen *pen);
