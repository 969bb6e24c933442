#pragma once

#include "app/view.h"

/* The strip above the panes of a profile with threads: the choosers of metric and threads, and the
 * timeline where samples have times.
 *
 * Actions: those of canvas.h, timeline.clear-span, timeline.set-baseline and
 * timeline.clear-baseline.
 */
#define GMS_TYPE_TIMELINE_VIEW (gms_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(GmsTimelineView, gms_timeline_view, GMS, TIMELINE_VIEW, GmsView)

/* The widget that takes the timeline's keys. */
GtkWidget *gms_timeline_view_get_canvas(GmsTimelineView *self);
