#include "graph/draw/pen.h"

#include <glib/gi18n.h>
#include <math.h>

#include "graph/caption.h"
#include "graph/draw/shapes.h"

#define MARGIN 24
#define SWATCHES 5
#define SWATCH_STEP 13

GmsPen gms_pen_begin(GmsScene *scene, GmsItemKind kind, GmsRect area)
{
    gms_scene_begin_item(scene, kind, 0, area);
    return (GmsPen){scene, gms_fonts_new(), area.x, {area.x, area.y + GMS_PEN_LINE / 2.0}, area.x};
}

GmsRect gms_pen_end(GmsPen *pen)
{
    GmsItem *item = &g_array_index(pen->scene->items, GmsItem, pen->scene->items->len - 1);

    g_clear_object(&pen->fonts);
    item->bounds.width = pen->right - pen->left;
    return item->bounds;
}

void gms_pen_new_line(GmsPen *pen)
{
    pen->at = (GmsPoint){pen->left, pen->at.y + GMS_PEN_LINE};
}

/* Takes text. */
static void write_text(GmsPen *pen, char *text, GmsFont font, GmsColor color)
{
    gms_scene_add_text(pen->scene, gms_scene_own(pen->scene, text), font, pen->at.x, pen->at.y,
                       color);
    pen->at.x += gms_fonts_measure(pen->fonts, font, text);
    pen->right = MAX(pen->right, pen->at.x);
}

void gms_pen_write(GmsPen *pen, char *text)
{
    write_text(pen, text, GMS_FONT_DETAIL, pen->scene->theme.dim_ink);
}

void gms_pen_write_scale(GmsPen *pen, GmsColorScale scale, const char *meaning)
{
    GmsScene *scene = pen->scene;

    for (guint i = 0; i < SWATCHES; i++, pen->at.x += SWATCH_STEP) {
        GmsRect swatch = {pen->at.x, pen->at.y - 5, SWATCH_STEP - 2, 10};
        GmsColor color = scale(i / (SWATCHES - 1.0), scene->theme.dark);

        gms_scene_add_box(scene, swatch, 3, gms_color_mix(color, scene->theme.ink, 0.14), 0);
        gms_scene_add_box(scene, gms_rect_grow(swatch, -0.75), 2.25, color, 0);
    }
    pen->at.x += 4;
    gms_pen_write(pen, g_strdup(meaning));
}

static void write_sides(GmsPen *pen, const GmsDiff *diff)
{
    const char *labels[] = {_("Before:"), _("After:")};
    const GmsTally *sides[] = {diff->before, diff->after};
    double indent = fmax(gms_fonts_measure(pen->fonts, GMS_FONT_COUNT, labels[0]),
                         gms_fonts_measure(pen->fonts, GMS_FONT_COUNT, labels[1]));

    for (guint i = 0; i < G_N_ELEMENTS(sides); i++) {
        write_text(pen, g_strdup(labels[i]), GMS_FONT_COUNT, pen->scene->theme.dim_ink);
        pen->at.x = pen->left + indent + 6;
        gms_pen_write(pen, gms_caption_of_side(sides[i], sides[1 - i]));
        gms_pen_new_line(pen);
    }
}

void gms_pen_write_caption(GmsPen *pen, const GmsTally *tally, const GmsDiff *diff)
{
    write_text(pen, g_strdup(tally->profile->name), GMS_FONT_TITLE, pen->scene->theme.ink);
    gms_pen_new_line(pen);
    pen->at.y += 3;
    if (diff)
        write_sides(pen, diff);
    else
        gms_pen_write(pen, gms_caption_of_tally(tally));
}

double gms_caption_height(const GmsDiff *diff)
{
    return (diff ? 3 : 2) * GMS_PEN_LINE + 6;
}

void gms_scene_add_margins(GmsScene *scene)
{
    GmsRect page = gms_rect_grow(scene->bounds, MARGIN);

    scene->bounds = (GmsRect){floor(page.x), floor(page.y), ceil(page.width), ceil(page.height)};
}
