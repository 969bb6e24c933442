#pragma once

#include "app/view.h"

/* The button that chooses the metric of every view, and a second one for a column.
 *
 * Actions: metric.show and metric.second, each with the index of a metric. */
#define GMS_TYPE_METRIC_CHOOSER (gms_metric_chooser_get_type())
G_DECLARE_FINAL_TYPE(GmsMetricChooser, gms_metric_chooser, GMS, METRIC_CHOOSER, GmsView)
