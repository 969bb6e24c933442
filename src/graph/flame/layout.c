#include "graph/flame/layout.h"

#include <math.h>
#include <string.h>

#include "model/range.h"

#define NARROWEST_FRAME 0.6
#define LEAST_ROW_HEIGHT 22
#define MOST_ROW_HEIGHT 76
/* Thinner frames are hairlines. They would trail far below the rest, so they end soon after it. */
#define NOTABLE_WIDTH 3
#define ROWS_OF_HAIRLINES 1

/* A chain joins the trail if each of at least so many frames has this share of the width. */
#define TRAIL_SHARE 0.96
#define SHORTEST_CHAIN 4
#define TRAIL_LINE 19
#define WIDEST_IN_TRAIL 190
/* A longer trail loses its middle. */
#define LONGEST_TRAIL 40
#define TRAIL_HEAD 8

#define LONGEST_PREFIX 6

/* The functions of a C library share a prefix, so "…resize" tells more than "luaH_r…". */
static char *fit_name(GmsFonts *fonts, GmsFont font, const char *label, double width)
{
    g_autofree char *fitted = gms_fonts_fit(fonts, font, label, width);
    const char *rest = strchr(label + strspn(label, "_"), '_');

    if (!rest || !rest[1] || rest - label > LONGEST_PREFIX || strstr(label, "::") ||
        !g_str_has_suffix(fitted, "…") || strlen(fitted) - strlen("…") > (gsize)(rest - label) + 2)
        return g_steal_pointer(&fitted);

    g_autofree char *ending = g_strconcat("…", rest + 1, NULL);
    return gms_fonts_measure(fonts, font, ending) <= width ? g_steal_pointer(&ending)
                                                           : g_steal_pointer(&fitted);
}

char *gms_flame_fit_label(const GmsFlame *flame, guint32 index, GmsFonts *fonts, GmsFont font,
                          double width)
{
    const char *label = gms_flame_code(flame, index)->label, *mark = "? → ";

    if (!gms_flame_frame(flame, index)->skips_calls)
        return fit_name(fonts, font, label, width);

    g_autofree char *fitted =
        gms_fonts_fit(fonts, font, label, width - gms_fonts_measure(fonts, font, mark));
    return g_strconcat(mark, fitted, NULL);
}

/* The first frame that is not in the trail. */
static guint32 find_top(const GmsFlame *flame, guint32 zoomed)
{
    const GmsCallNode *first = gms_flame_frame(flame, zoomed);
    guint32 top = zoomed;

    /* A frame that was zoomed to stays, and so does one that is there for its self time. */
    if (zoomed != 0 || flame->flags & GMS_TREE_BOTTOM_UP)
        return zoomed;
    while (gms_flame_frame(flame, top)->n_children > 0) {
        guint32 next = gms_flame_frame(flame, top)->first_child;
        const GmsCallNode *child = gms_flame_frame(flame, next);

        if (child->cost < TRAIL_SHARE * first->cost ||
            !gms_range_is_exact(flame->tally, child->range))
            break;
        top = next;
    }
    return gms_flame_frame(flame, top)->depth >= SHORTEST_CHAIN ? top : zoomed;
}

/* Returns its height. */
static double place_trail(GmsFlameLayout *layout)
{
    g_autoptr(GmsFonts) fonts = gms_fonts_new();
    GmsPoint at = {0, 0};

    for (guint32 depth = 0; depth < layout->n_trail; depth++) {
        if (depth >= TRAIL_HEAD && depth + LONGEST_TRAIL - TRAIL_HEAD < layout->n_trail)
            continue;

        guint32 index = layout->trail[depth];
        g_autofree char *label =
            gms_flame_fit_label(layout->flame, index, fonts, GMS_FONT_DETAIL, WIDEST_IN_TRAIL);
        double width =
            ceil(gms_fonts_measure(fonts, GMS_FONT_DETAIL, label)) + 2 * GMS_FLAME_PADDING;

        if (at.x > 0 && at.x + width + GMS_FLAME_TRAIL_GAP > layout->width)
            at = (GmsPoint){0, at.y + TRAIL_LINE};
        layout->rects[index] = (GmsRect){at.x, at.y, width, TRAIL_LINE};
        at.x += width + GMS_FLAME_TRAIL_GAP;
    }
    return layout->n_trail > 0 ? at.y + TRAIL_LINE + 3 : 0;
}

gboolean gms_flame_layout_is_in_trail(const GmsFlameLayout *layout, guint32 index)
{
    guint32 depth = gms_flame_frame(layout->flame, index)->depth;

    return depth < layout->n_trail && layout->trail[depth] == index;
}

/* Sets the left edge and the width of each frame outside the trail, and its row. What the trail
 * calls on the side moves up to the first row. */
static void place_across(GmsFlameLayout *layout, guint32 *rows)
{
    const GmsCallNode *zoomed = gms_flame_frame(layout->flame, layout->zoomed);
    double scale = zoomed->cost > 0 ? layout->width / zoomed->cost : 0;

    for (guint32 i = 0; i < layout->flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(layout->flame, i);
        double left = fmax((frame->start - zoomed->start) * scale, 0);
        double right = fmin((frame->start + frame->cost - zoomed->start) * scale, layout->width);

        if (gms_flame_layout_is_in_trail(layout, i) || right - left < NARROWEST_FRAME)
            continue;
        if (i > 0 && !gms_flame_layout_is_in_trail(layout, frame->parent))
            rows[i] = rows[frame->parent] + 1;
        layout->rects[i] = (GmsRect){left, 0, right - left, 0};
    }
}

static void place_down(GmsFlameLayout *layout, const guint32 *rows, double top, double height)
{
    guint32 count = layout->flame->frames->len, notable_rows = 1, n_rows = 1;

    for (guint32 i = 0; i < count; i++) {
        n_rows = MAX(n_rows, rows[i] + 1);
        if (layout->rects[i].width >= NOTABLE_WIDTH)
            notable_rows = MAX(notable_rows, rows[i] + 1);
    }
    n_rows = MIN(n_rows, notable_rows + ROWS_OF_HAIRLINES);
    layout->row_height = CLAMP(floor((height - top) / n_rows), LEAST_ROW_HEIGHT, MOST_ROW_HEIGHT);
    for (guint32 i = 0; i < count; i++) {
        GmsRect *rect = &layout->rects[i];

        if (rows[i] >= n_rows)
            rect->width = 0;
        if (rect->width == 0 || gms_flame_layout_is_in_trail(layout, i))
            continue;
        rect->y = top + rows[i] * layout->row_height;
        rect->height = layout->row_height;
        layout->height = MAX(layout->height, rect->y + rect->height);
    }
}

GmsFlameLayout *gms_flame_layout_new(GmsFlame *flame, guint32 zoomed, double width, double height)
{
    GmsFlameLayout *layout = g_new(GmsFlameLayout, 1);
    const GmsCallNode *top = gms_flame_frame(flame, find_top(flame, zoomed));
    g_autofree guint32 *rows = g_new0(guint32, flame->frames->len);

    *layout = (GmsFlameLayout){
        .flame = gms_flame_ref(flame),
        .zoomed = zoomed,
        .rects = g_new0(GmsRect, flame->frames->len),
        .n_trail = top->depth,
        .trail = g_new0(guint32, top->depth + 1),
        .width = width,
    };
    for (guint32 at = top->parent; at != GMS_NONE; at = gms_flame_frame(flame, at)->parent)
        layout->trail[gms_flame_frame(flame, at)->depth] = at;
    place_across(layout, rows);
    place_down(layout, rows, place_trail(layout), height);
    return layout;
}

void gms_flame_layout_free(GmsFlameLayout *layout)
{
    gms_flame_unref(layout->flame);
    g_free(layout->rects);
    g_free(layout->trail);
    g_free(layout);
}

guint32 gms_flame_layout_frame_at(const GmsFlameLayout *layout, GmsPoint point)
{
    for (guint32 i = 0; i < layout->flame->frames->len; i++)
        if (layout->rects[i].width > 0 && gms_rect_holds(layout->rects[i], point))
            return i;
    return GMS_NONE;
}

guint32 gms_flame_layout_step(const GmsFlameLayout *layout, guint32 index, int dx, int dy)
{
    const GmsFlame *flame = layout->flame;
    const GmsCallNode *from = gms_flame_frame(flame, index);
    guint32 found = GMS_NONE;
    double nearest = G_MAXDOUBLE;

    if (gms_flame_layout_is_in_trail(layout, index)) {
        if (dx + dy < 0)
            return from->parent;
        if (from->depth + 1 < layout->n_trail)
            return layout->trail[from->depth + 1];
        return layout->zoomed != 0 ? layout->zoomed : from->first_child;
    }
    if (dy != 0)
        return dy < 0 ? from->parent : from->n_children > 0 ? from->first_child : GMS_NONE;
    for (guint32 i = 0; i < flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(flame, i);
        double distance = dx * (frame->start - from->start);

        if (frame->depth == from->depth && distance > 0 && distance < nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

guint32 gms_flame_layout_find(const GmsFlameLayout *layout, guint32 function, guint32 caller)
{
    const GmsFlame *flame = layout->flame;
    gboolean bottom_up = (flame->flags & GMS_TREE_BOTTOM_UP) != 0;
    guint32 found = GMS_NONE;
    double best = 0;

    for (guint32 i = 1; i < flame->frames->len; i++) {
        const GmsCallNode *frame = gms_flame_frame(flame, i);
        if (frame->function != function || (frame->inlined && !bottom_up))
            continue;

        gboolean by_caller = caller != GMS_NONE && !bottom_up &&
                             gms_flame_frame(flame, frame->parent)->function == caller;
        double merit = 8 * by_caller + 4 * (layout->rects[i].width > 0) +
                       2 * (bottom_up && frame->depth == 1) +
                       gms_tally_share(flame->tally, frame->cost);
        if (merit > best) {
            best = merit;
            found = i;
        }
    }
    return found;
}

guint32 gms_flame_layout_find_zoom(const GmsFlameLayout *layout, guint32 index)
{
    const GmsFlame *flame = layout->flame;
    double widest = gms_flame_frame(flame, index)->cost * layout->width / NOTABLE_WIDTH;

    while (index != 0 &&
           gms_flame_frame(flame, gms_flame_frame(flame, index)->parent)->cost < widest)
        index = gms_flame_frame(flame, index)->parent;
    return index;
}
