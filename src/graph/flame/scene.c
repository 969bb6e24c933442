#include "graph/flame/scene.h"

#include <math.h>

#include "graph/draw/shapes.h"
#include "model/range.h"

#define GAP 1.5 /* between frames */
#define RADIUS 4
#define NARROWEST_OUTLINE 8
#define NARROWEST_LABEL 28
/* Narrower frames have smaller text, closer to their edges. */
#define TIGHT_WIDTH 84
#define TIGHT_PADDING 3
/* Frames touch, so even the coldest need a tint to be told from the background. */
#define COLDEST 0.2

GmsColor gms_flame_own_color(double heat, gboolean dark)
{
    return gms_heat_color(COLDEST + (1 - COLDEST) * heat, dark);
}

GmsColor gms_flame_library_color(double heat, gboolean dark)
{
    return gms_library_heat_color(COLDEST + (1 - COLDEST) * heat, dark);
}

static double frame_heat(const GmsFlame *flame, guint32 index)
{
    return gms_heat(gms_flame_code(flame, index)->self_cost, flame->hottest_cost);
}

static GmsColor frame_color(const GmsFlame *flame, guint32 index, const GmsTheme *theme)
{
    const GmsFlameCode *code = gms_flame_code(flame, index);
    const GmsChange *change = gms_flame_find_change(flame, index);
    double heat = frame_heat(flame, index);
    GmsColor neutral = gms_color_mix(gms_change_color(0, theme->dark), theme->ink, 0.035);
    GmsColor color;

    if (code->matches)
        return theme->cycle;
    if (flame->diff || index == 0)
        color = change ? gms_change_color(change->color, theme->dark) : neutral;
    else if (code->is_library && flame->has_libraries)
        color = gms_flame_library_color(heat, theme->dark);
    else
        color = gms_flame_own_color(heat, theme->dark);
    return flame->found_cost > 0 ? gms_color_mix(color, neutral, 0.8) : color;
}

/* A change is that of a function on all its paths, so only one of its frames has it. */
static gboolean shows_change(const GmsFlame *flame, guint32 index)
{
    return gms_flame_find_change(flame, index) && !gms_flame_frame(flame, index)->inlined &&
           gms_flame_code(flame, index)->widest == index;
}

/* Whether the frame above has the same figure. */
static gboolean repeats_figure(const GmsFlameLayout *layout, guint32 index)
{
    const GmsFlame *flame = layout->flame;
    const GmsCallNode *frame = gms_flame_frame(flame, index);

    return index > 0 && !gms_flame_layout_is_in_trail(layout, frame->parent) &&
           !shows_change(flame, index) && !shows_change(flame, frame->parent) &&
           frame->cost == gms_flame_frame(flame, frame->parent)->cost;
}

static char *frame_figure(const GmsFlame *flame, guint32 index)
{
    const GmsCallNode *frame = gms_flame_frame(flame, index);
    const GmsChange *change = gms_flame_find_change(flame, index);

    if (shows_change(flame, index))
        return g_strdup(gms_change_format(change).text);
    return g_strdup(gms_format_total_share(flame->tally, frame->cost, frame->range).text);
}

/* The name, and the figure under it in a high row, or else beside it if there is room. */
static void add_label(GmsScene *scene, GmsFonts *fonts, const GmsFlameLayout *layout, guint32 index,
                      GmsRect box, GmsColor fill)
{
    const GmsFlame *flame = layout->flame;
    gboolean is_tight = box.width < TIGHT_WIDTH;
    GmsFont font = is_tight ? GMS_FONT_DETAIL : GMS_FONT_FRAME;
    double padding = is_tight ? TIGHT_PADDING : GMS_FLAME_PADDING;
    double left = box.x + padding, room = box.width - 2 * padding;
    char *name = gms_scene_own(scene, gms_flame_fit_label(flame, index, fonts, font, room));
    double name_width = gms_fonts_measure(fonts, font, name);

    /* One letter and an ellipsis would only be clutter. */
    if (name_width > room || (g_str_has_suffix(name, "…") && g_utf8_strlen(name, -1) < 4))
        return;

    GmsColor ink = gms_text_color_on(fill);
    GmsColor soft = gms_color_mix(ink, fill, scene->theme.high_contrast ? 0 : 0.22);
    char *figure = gms_scene_own(scene, frame_figure(flame, index));
    double width = gms_fonts_measure(fonts, GMS_FONT_DETAIL, figure), y = gms_rect_centre(box).y;

    if (box.height >= 2 * GMS_FLAME_TEXT_LINE + GMS_FLAME_PADDING && width <= room) {
        y -= GMS_FLAME_TEXT_LINE / 2.0;
        gms_scene_add_text(scene, figure, GMS_FONT_DETAIL, left, y + GMS_FLAME_TEXT_LINE, soft);
    } else if (name_width + 2 * GMS_FLAME_PADDING + width <= room &&
               !repeats_figure(layout, index)) {
        gms_scene_add_text(scene, figure, GMS_FONT_DETAIL, left + room - width, y + 0.35, soft);
    }
    gms_scene_add_text(scene, name, font, left, y, ink);
}

static GmsRect frame_box(const GmsFlameLayout *layout, guint32 index)
{
    GmsRect rect = layout->rects[index];

    rect.width -= fmin(GAP, rect.width / 3);
    rect.height -= 2;
    return rect;
}

static GmsShape *add_outline(GmsScene *scene, GmsRect box, double width, GmsColor color)
{
    GmsShape *shape = gms_scene_add_box(scene, gms_rect_grow(box, -fmin(width, box.width) / 2),
                                        fmin(RADIUS, box.width / 4) - width / 2, color, 0);

    shape->radius = fmax(shape->radius, 0);
    shape->line_width = width;
    return shape;
}

static void add_frame(GmsScene *scene, GmsFonts *fonts, const GmsFlameLayout *layout, guint32 index)
{
    const GmsFlame *flame = layout->flame;
    const GmsCallNode *frame = gms_flame_frame(flame, index);
    const GmsTheme *theme = &scene->theme;
    GmsRect box = frame_box(layout, index);
    GmsColor color = frame_color(flame, index, theme);
    gboolean is_wide = box.width >= NARROWEST_OUTLINE;
    gboolean is_guess = !gms_range_is_exact(flame->tally, frame->range);
    gboolean is_hollow = is_wide && frame->inlined;
    GmsColor fill = gms_color_mix(color, theme->background,
                                  is_hollow ? 0.6 * (1 - frame_heat(flame, index)) : 0);

    gms_scene_add_box(scene, box, fmin(RADIUS, box.width / 4), fill, 0);
    if (is_wide && (is_guess || theme->high_contrast))
        add_outline(scene, box, 1, gms_color_mix(fill, gms_text_color_on(fill), 0.45))->dashed =
            is_guess;
    else if (is_hollow)
        add_outline(scene, box, 1, gms_color_mix(color, theme->ink, 0.08));
    if (box.width >= NARROWEST_LABEL)
        add_label(scene, fonts, layout, index, box, fill);
}

static void add_to_trail(GmsScene *scene, GmsFonts *fonts, const GmsFlameLayout *layout,
                         guint32 index)
{
    const GmsTheme *theme = &scene->theme;
    guint32 next = gms_flame_frame(layout->flame, index)->depth + 1;
    gboolean skips = next < layout->n_trail && layout->rects[layout->trail[next]].width == 0;
    GmsRect box = frame_box(layout, index), rect = layout->rects[index];
    char *name = gms_flame_fit_label(layout->flame, index, fonts, GMS_FONT_DETAIL,
                                     rect.width - 2 * GMS_FLAME_PADDING);
    const char *separator = skips ? "…" : "›";
    double separator_width = gms_fonts_measure(fonts, GMS_FONT_DETAIL, separator);
    double y = gms_rect_centre(box).y;
    GmsColor ink = theme->dim_ink;

    if (gms_flame_code(layout->flame, index)->matches) {
        gms_scene_add_box(scene, box, RADIUS, theme->cycle, 0);
        ink = gms_text_color_on(theme->cycle);
    }
    gms_scene_add_text(scene, gms_scene_own(scene, name), GMS_FONT_DETAIL,
                       box.x + GMS_FLAME_PADDING, y, ink);
    gms_scene_add_text(scene, separator, GMS_FONT_DETAIL,
                       rect.x + rect.width + (GMS_FLAME_TRAIL_GAP - separator_width) / 2, y,
                       theme->dim_ink);
}

static char *describe_item(gconstpointer flame, const GmsItem *item)
{
    return gms_flame_describe_frame(flame, item->index);
}

GmsScene *gms_flame_scene_new(const GmsFlameLayout *layout, GmsTheme theme, GmsRect area)
{
    const GmsFlame *flame = layout->flame;
    GmsScene *scene = gms_scene_new_empty(flame->tally->profile->name, theme, describe_item, flame);
    g_autoptr(GmsFonts) fonts = gms_fonts_new();

    scene->bounds = area;
    for (guint32 i = 0; i < flame->frames->len; i++) {
        GmsRect rect = layout->rects[i];

        if (rect.width == 0 || !gms_rect_overlaps(rect, area))
            continue;
        gms_scene_begin_item(scene, GMS_ITEM_FRAME, i, gms_rect_grow(rect, GMS_FLAME_TRAIL_GAP));
        (gms_flame_layout_is_in_trail(layout, i) ? add_to_trail : add_frame)(scene, fonts, layout,
                                                                             i);
    }
    return scene;
}

void gms_flame_scene_add_rings(GmsScene *scene, const GmsFlameLayout *layout, guint32 index,
                               GmsColor color)
{
    const GmsFlame *flame = layout->flame;

    for (guint32 i = 0; i < flame->frames->len; i++) {
        GmsRect box = frame_box(layout, i);
        double width = i == index ? 2 : 1;

        if (flame->code_of[i] != flame->code_of[index] || box.width == 0 ||
            (i != index && box.width < NARROWEST_OUTLINE))
            continue;
        gms_scene_begin_item(scene, GMS_ITEM_FRAME, i, gms_rect_grow(box, width));
        /* A line of the background lies inside, since the ring may be of the frame's own colour. */
        if (box.width >= NARROWEST_OUTLINE)
            add_outline(scene, box, width, scene->theme.background);
        add_outline(scene, gms_rect_grow(box, 1), width, color);
    }
}
