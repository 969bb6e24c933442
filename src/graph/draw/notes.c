#include "graph/draw/notes.h"

#include <glib/gi18n.h>
#include <math.h>

#include "graph/caption.h"
#include "graph/draw/shapes.h"

#define MARGIN 24
#define SWATCHES 5
#define SWATCH_STEP 13

GmsNotes gms_notes_begin(GmsScene *scene, GmsItemKind kind, GmsRect area)
{
    gms_scene_begin_item(scene, kind, 0, area);
    return (GmsNotes){
        scene, gms_fonts_new(), area.x, {area.x, area.y + GMS_NOTES_LINE / 2.0}, area.x};
}

GmsRect gms_notes_end(GmsNotes *notes)
{
    GmsItem *item = &g_array_index(notes->scene->items, GmsItem, notes->scene->items->len - 1);

    g_clear_object(&notes->fonts);
    item->bounds.width = notes->right - notes->left;
    return item->bounds;
}

void gms_notes_new_line(GmsNotes *notes)
{
    notes->at = (GmsPoint){notes->left, notes->at.y + GMS_NOTES_LINE};
}

/* Takes text. */
static void write_text(GmsNotes *notes, char *text, GmsFont font, GmsColor color)
{
    gms_scene_add_text(notes->scene, gms_scene_own(notes->scene, text), font, notes->at.x,
                       notes->at.y, color);
    notes->at.x += gms_fonts_measure(notes->fonts, font, text);
    notes->right = MAX(notes->right, notes->at.x);
}

void gms_notes_write(GmsNotes *notes, char *text)
{
    write_text(notes, text, GMS_FONT_DETAIL, notes->scene->theme.dim_ink);
}

void gms_notes_write_scale(GmsNotes *notes, GmsColorScale scale, const char *meaning)
{
    GmsScene *scene = notes->scene;

    for (guint i = 0; i < SWATCHES; i++, notes->at.x += SWATCH_STEP) {
        GmsRect swatch = {notes->at.x, notes->at.y - 5, SWATCH_STEP - 2, 10};
        GmsColor color = scale(i / (SWATCHES - 1.0), scene->theme.dark);

        gms_scene_add_box(scene, swatch, 3, gms_color_mix(color, scene->theme.ink, 0.14), 0);
        gms_scene_add_box(scene, gms_rect_grow(swatch, -0.75), 2.25, color, 0);
    }
    notes->at.x += 4;
    gms_notes_write(notes, g_strdup(meaning));
}

static void write_sides(GmsNotes *notes, const GmsDiff *diff)
{
    const char *labels[] = {_("Before:"), _("After:")};
    const GmsTally *sides[] = {diff->before, diff->after};
    double indent = fmax(gms_fonts_measure(notes->fonts, GMS_FONT_COUNT, labels[0]),
                         gms_fonts_measure(notes->fonts, GMS_FONT_COUNT, labels[1]));

    for (guint i = 0; i < G_N_ELEMENTS(sides); i++) {
        write_text(notes, g_strdup(labels[i]), GMS_FONT_COUNT, notes->scene->theme.dim_ink);
        notes->at.x = notes->left + indent + 6;
        gms_notes_write(notes, gms_caption_of_side(sides[i], sides[1 - i]));
        gms_notes_new_line(notes);
    }
}

void gms_notes_write_caption(GmsNotes *notes, const GmsTally *tally, const GmsDiff *diff)
{
    write_text(notes, g_strdup(tally->profile->name), GMS_FONT_TITLE, notes->scene->theme.ink);
    gms_notes_new_line(notes);
    notes->at.y += 3;
    if (diff)
        write_sides(notes, diff);
    else
        gms_notes_write(notes, gms_caption_of_tally(tally));
}

double gms_caption_height(const GmsDiff *diff)
{
    return (diff ? 3 : 2) * GMS_NOTES_LINE + 6;
}

void gms_scene_add_margins(GmsScene *scene)
{
    GmsRect page = gms_rect_grow(scene->bounds, MARGIN);

    scene->bounds = (GmsRect){floor(page.x), floor(page.y), ceil(page.width), ceil(page.height)};
}
