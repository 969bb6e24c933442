#include <math.h>

#include "graph/layers.h"

#define LABEL_HEIGHT 13

/* A stretch of an arrow, as an obstacle. */
typedef struct {
    GmsRect bounds;
    const GmsPoint *points;
    guint32 edge;
} Piece;

typedef struct {
    GmsLayout *layout;
    GArray *taken;  /* of GmsRect: what no label may cover */
    GArray *pieces; /* what a label covers only if it must */
} Labeller;

static gboolean is_taken(const Labeller *labeller, GmsRect rect)
{
    for (guint i = 0; i < labeller->taken->len; i++)
        if (gms_rect_overlaps(g_array_index(labeller->taken, GmsRect, i), rect))
            return TRUE;
    return FALSE;
}

static gboolean covers_other_arrow(const Labeller *labeller, guint32 edge, GmsRect rect)
{
    for (guint i = 0; i < labeller->pieces->len; i++) {
        const Piece *piece = &g_array_index(labeller->pieces, Piece, i);
        if (!gms_rect_overlaps(piece->bounds, rect) || piece->edge == edge)
            continue;
        guint steps = MIN((piece->bounds.width + piece->bounds.height) / 4, 400) + 1;
        for (guint step = 0; step <= steps; step++)
            if (gms_rect_holds(rect, gms_curve_point(piece->points, (double)step / steps)))
                return TRUE;
    }
    return FALSE;
}

static gboolean try_place(Labeller *labeller, guint32 edge, GmsRect rect, gboolean choosy)
{
    if (is_taken(labeller, gms_rect_grow(rect, 0.5)) ||
        (choosy && covers_other_arrow(labeller, edge, gms_rect_grow(rect, 1))))
        return FALSE;
    labeller->layout->arrows[edge].label = rect;
    g_array_append_val(labeller->taken, rect);
    return TRUE;
}

/* A label lies on a level arrow, and beside a steep one, which it would cut in two. */
static gboolean try_piece(Labeller *labeller, guint32 edge, const GmsPoint *piece, double width,
                          gboolean choosy)
{
    static const double tries[] = {0.55, 0.45, 0.65, 0.35, 0.75, 0.25, 0.85, 0.15};
    double aside = (width + labeller->layout->arrows[edge].width) / 2 + 0.5;
    gboolean steep = fabs(piece[3].x - piece[0].x) < 0.6 * fabs(piece[3].y - piece[0].y);
    const double shifts[] = {aside, -aside, 0};

    for (guint side = steep ? 0 : 2; side < G_N_ELEMENTS(shifts); side++) {
        for (guint i = 0; i < G_N_ELEMENTS(tries); i++) {
            GmsPoint point = gms_curve_point(piece, tries[i]);
            point.x += shifts[side] * (1 + fabs(piece[3].x - piece[0].x) / (4 * aside));
            /* Beside its arrow and over another, it would seem to belong to the other. */
            if (try_place(labeller, edge, gms_rect_around(point, width, LABEL_HEIGHT),
                          choosy || shifts[side] != 0))
                return TRUE;
        }
    }
    return FALSE;
}

/* Near the callee is best, since arrows part on their way down. */
static gboolean place_label(Labeller *labeller, guint32 edge, double width)
{
    const GmsArrow *arrow = &labeller->layout->arrows[edge];

    for (int choosy = TRUE; choosy >= FALSE; choosy--)
        for (guint end = arrow->n_points - 1; end >= 3; end -= 3)
            if (try_piece(labeller, edge, &arrow->points[end - 3], width, choosy))
                return TRUE;
    return FALSE;
}

static void find_obstacles(Labeller *labeller, GmsFonts *fonts)
{
    const GmsLayout *layout = labeller->layout;

    for (guint32 i = 0; i < layout->graph->n_nodes; i++) {
        GmsRect card = gms_rect_grow(gms_card_bounds(&layout->cards[i]), 3);
        g_array_append_val(labeller->taken, card);
    }
    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        const GmsArrow *arrow = &layout->arrows[i];
        GmsRect head = gms_rect_of_points(arrow->head, 3);
        g_array_append_val(labeller->taken, head);
        for (const GmsPoint *at = arrow->points + arrow->n_shared;
             at + 3 < arrow->points + arrow->n_points; at += 3) {
            Piece piece = {gms_rect_of_points(at, 4), at, i};
            g_array_append_val(labeller->pieces, piece);
        }
    }
    for (guint32 i = 0; i < layout->graph->n_clusters; i++) {
        const GmsFence *fence = &layout->fences[i];
        if (!fence->name)
            continue;
        GmsRect title = {fence->box.x, fence->box.y,
                         gms_fonts_measure(fonts, GMS_FONT_DETAIL, fence->name) + GMS_FENCE_MARGIN,
                         GMS_FENCE_TITLE + 4};
        g_array_append_val(labeller->taken, title);
    }
}

void gms_layout_place_labels(GmsLayout *layout, GmsFonts *fonts)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(GmsRect));
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    Labeller labeller = {layout, taken, pieces};

    find_obstacles(&labeller, fonts);
    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        GmsShortText text = gms_edge_text(&layout->graph->edges[i]);
        double width = gms_fonts_measure(fonts, GMS_FONT_TAG, text.text) + 2 * GMS_LABEL_PADDING;
        if (*text.text && place_label(&labeller, i, width))
            layout->arrows[i].text = text;
    }
}
