#pragma once

#include <glib.h>

/* The colours of every view and export. Each scale changes steadily in lightness, so that it reads
 * without hue. */

typedef struct {
    double red, green, blue;
} GmsColor;

/* The colour at a position from 0 to 1. */
typedef GmsColor (*GmsColorScale)(double position, gboolean dark);

/* The heat of a time among others of its kind, from 0 to 1. hottest is the largest of them. */
double gms_heat(double value, double hottest);

/* For areas. Heat 0 is barely apart from the background. */
GmsColor gms_heat_color(double heat, gboolean dark);
/* The same for library code, where that stands beside own code. */
GmsColor gms_library_heat_color(double heat, gboolean dark);
/* For bars, marks and strokes, which must show on the background however cold they are. */
GmsColor gms_heat_mark_color(double heat, gboolean dark);
/* From -1 (faster, blue) through 0 (no change, neutral) to 1 (slower, orange). */
GmsColor gms_change_color(double change, gboolean dark);
/* The same from 0 to 1, as along a legend. */
GmsColor gms_change_scale_color(double position, gboolean dark);
/* For telling things apart, as in stacked bars. Past GMS_SERIES_COLORS it is grey, for "other". */
#define GMS_SERIES_COLORS 7
GmsColor gms_series_color(guint index, gboolean dark);

/* Near black or white, whichever reads better on fill. */
GmsColor gms_text_color_on(GmsColor fill);
GmsColor gms_color_mix(GmsColor from, GmsColor to, double amount);
GmsColor gms_color_from_hex(guint32 rgb);
guint32 gms_color_to_hex(GmsColor color);
