#pragma once

#include <glib.h>

/* The middle and the spread of some numbers. */

typedef struct {
    double mean, deviation; /* the deviation is that of the values themselves, over count */
} GmsMoments;

GmsMoments gms_moments(const double *values, guint32 count);
double gms_median(const double *values, guint32 count);
/* The deviation around centre that the nearer half of the values suggests. */
double gms_robust_deviation(const double *values, guint32 count, double centre);
/* The number of values whose mean is as precise as the median of count. */
double gms_median_weight(guint32 count);
