#include "graph/layout/fonts.h"

#include "base/fit.h"

double gms_font_size(GmsFont font)
{
    static const double sizes[GMS_N_FONTS] = {
        [GMS_FONT_NAME] = 13.5,  [GMS_FONT_DETAIL] = 11.5, [GMS_FONT_COUNT] = 11.5,
        [GMS_FONT_TAG] = 10,     [GMS_FONT_FAR] = 21,      [GMS_FONT_TITLE] = 18,
        [GMS_FONT_FRAME] = 12.5,
    };

    return sizes[font];
}

gboolean gms_font_is_bold(GmsFont font)
{
    return font != GMS_FONT_DETAIL && font != GMS_FONT_FRAME;
}

GmsFonts *gms_fonts_new(void)
{
    GmsFonts *fonts = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();

    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(fonts, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(fonts, FALSE);
    return fonts;
}

PangoLayout *gms_fonts_shape(GmsFonts *fonts, GmsFont font, const char *text)
{
    PangoLayout *layout = pango_layout_new(fonts);
    PangoFontDescription *description = pango_font_description_new();

    pango_font_description_set_family_static(description, GMS_FONT_FAMILIES);
    pango_font_description_set_absolute_size(description, gms_font_size(font) * PANGO_SCALE);
    pango_font_description_set_weight(description, gms_font_is_bold(font) ? PANGO_WEIGHT_BOLD
                                                                          : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, description);
    pango_font_description_free(description);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

double gms_fonts_measure(GmsFonts *fonts, GmsFont font, const char *text)
{
    g_autoptr(PangoLayout) layout = gms_fonts_shape(fonts, font, text);
    int width;

    pango_layout_get_size(layout, &width, NULL);
    return pango_units_to_double(width);
}

typedef struct {
    GmsFonts *fonts;
    GmsFont font;
} Ruler;

static double measure(const char *text, gpointer data)
{
    const Ruler *ruler = data;

    return gms_fonts_measure(ruler->fonts, ruler->font, text);
}

char *gms_fonts_fit(GmsFonts *fonts, GmsFont font, const char *name, double width)
{
    return gms_fit_name(name, width, measure, &(Ruler){fonts, font});
}
