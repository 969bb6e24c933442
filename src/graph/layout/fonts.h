#pragma once

#include <pango/pangocairo.h>

/* Text whose width grows exactly with the zoom, so that what fits a box at one size fits at all. */

#define GMS_FONT_FAMILIES "Adwaita Sans, Cantarell, sans-serif"

typedef enum {
    GMS_FONT_NAME,
    GMS_FONT_DETAIL,
    GMS_FONT_COUNT, /* of calls */
    GMS_FONT_TAG,
    GMS_FONT_FAR, /* a name, when zoomed out */
    GMS_FONT_TITLE,
    GMS_FONT_FRAME, /* a name in a flame graph */
    GMS_N_FONTS,
} GmsFont;

double gms_font_size(GmsFont font);
gboolean gms_font_is_bold(GmsFont font);

/* For use in the thread that made it. */
typedef PangoContext GmsFonts;

GmsFonts *gms_fonts_new(void);
PangoLayout *gms_fonts_shape(GmsFonts *fonts, GmsFont font, const char *text);
double gms_fonts_measure(GmsFonts *fonts, GmsFont font, const char *text);
/* A name cut to width. It loses its outer scopes first, and then its end. */
char *gms_fonts_fit(GmsFonts *fonts, GmsFont font, const char *name, double width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsFonts, g_object_unref)
