#include <math.h>

#include "graph/layout/layers.h"

#define TEXT_HEIGHT 12
#define PILL_HEIGHT 17
/* How much of its arrow must show at each end of a pill. */
#define LEAST_STUB 30
/* A shorter piece is only the neck of an arrow. */
#define SHORTEST_PIECE 12

/* The places for a label, best first. It is a pill on its arrow unless it is beside it. */
typedef enum {
    ON_LONG_PIECE,
    BESIDE,
    ON_ANY_PIECE,
    OVER_OTHERS, /* the only one that covers other arrows */
    N_SPOTS,
} Spot;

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
    /* Those of both that a label of the piece being tried could touch. */
    GArray *near_taken, *near_pieces;
} Labeller;

static gboolean is_taken(const Labeller *labeller, GmsRect rect)
{
    for (guint i = 0; i < labeller->near_taken->len; i++)
        if (gms_rect_overlaps(g_array_index(labeller->near_taken, GmsRect, i), rect))
            return TRUE;
    return FALSE;
}

/* except is an edge, or GMS_NONE. */
static gboolean covers_arrow(const Labeller *labeller, guint32 except, GmsRect rect)
{
    for (guint i = 0; i < labeller->near_pieces->len; i++) {
        const Piece *piece = &g_array_index(labeller->near_pieces, Piece, i);
        if (!gms_rect_overlaps(piece->bounds, rect) || piece->edge == except)
            continue;
        guint steps = MIN((piece->bounds.width + piece->bounds.height) / 4, 400) + 1;
        /* No step along a cubic curve is longer, so a point far from rect rules out the next few.
         */
        double longest_step = 3 * MAX(piece->bounds.width, piece->bounds.height) / steps + 1;
        for (guint step = 0; step <= steps; step++) {
            GmsPoint point = gms_curve_point(piece->points, (double)step / steps);
            GmsPoint centre = gms_rect_centre(rect);
            double distance = fmax(fabs(point.x - centre.x) - rect.width / 2,
                                   fabs(point.y - centre.y) - rect.height / 2);

            if (distance < 0)
                return TRUE;
            step += (guint)(distance / longest_step);
        }
    }
    return FALSE;
}

static gboolean covers_fence(const GmsLayout *layout, GmsRect rect)
{
    for (guint32 i = 0; i < layout->graph->n_clusters; i++) {
        GmsRect box = layout->fences[i].box, both = gms_rect_union(box, rect);
        if (gms_rect_overlaps(box, rect) && both.width + both.height > box.width + box.height + 0.1)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_clear(const Labeller *labeller, guint32 edge, GmsRect rect, Spot spot)
{
    if (is_taken(labeller, gms_rect_grow(rect, 0.5)))
        return FALSE;
    if (spot != BESIDE)
        return spot == OVER_OTHERS || !covers_arrow(labeller, edge, gms_rect_grow(rect, 1));
    /* As near to another arrow as to its own, it could belong to either. */
    return !covers_arrow(labeller, edge, gms_rect_grow(rect, 5)) &&
           !covers_arrow(labeller, GMS_NONE, gms_rect_grow(rect, 1.5)) &&
           !covers_fence(labeller->layout, rect);
}

static gboolean try_place(Labeller *labeller, guint32 edge, GmsRect rect, Spot spot)
{
    GmsArrow *arrow = &labeller->layout->arrows[edge];

    if (!is_clear(labeller, edge, rect, spot))
        return FALSE;
    arrow->label = rect;
    arrow->label_on_line = spot != BESIDE;
    g_array_append_val(labeller->taken, rect);
    return TRUE;
}

/* side is 1 or -1. The label keeps clear of the tangent at t. */
static GmsRect rect_beside(const GmsArrow *arrow, const GmsPoint *piece, double t, double side,
                           double text_width)
{
    GmsPoint point = gms_curve_point(piece, t), ahead = gms_curve_point(piece, t + 0.01);
    double angle = atan2(ahead.y - point.y, ahead.x - point.x);
    double width = text_width + 2 * GMS_LABEL_PADDING, clearance = arrow->width / 2 + 2;
    GmsPoint normal = {side * sin(angle), -side * cos(angle)};

    /* The middle of a side faces a straight arrow, and a corner a slanting one. */
    point.x += normal.x * clearance + CLAMP(4 * normal.x, -1, 1) * width / 2;
    point.y += normal.y * clearance + CLAMP(4 * normal.y, -1, 1) * TEXT_HEIGHT / 2;
    return gms_rect_around(point, width, TEXT_HEIGHT);
}

static void find_near_obstacles(Labeller *labeller, GmsRect area)
{
    g_array_set_size(labeller->near_taken, 0);
    g_array_set_size(labeller->near_pieces, 0);
    for (guint i = 0; i < labeller->taken->len; i++)
        if (gms_rect_overlaps(g_array_index(labeller->taken, GmsRect, i), area))
            g_array_append_val(labeller->near_taken, g_array_index(labeller->taken, GmsRect, i));
    for (guint i = 0; i < labeller->pieces->len; i++)
        if (gms_rect_overlaps(g_array_index(labeller->pieces, Piece, i).bounds, area))
            g_array_append_val(labeller->near_pieces, g_array_index(labeller->pieces, Piece, i));
}

static gboolean try_piece(Labeller *labeller, guint32 edge, const GmsPoint *piece,
                          double text_width, Spot spot)
{
    static const double tries[] = {0.5, 0.58, 0.42, 0.66, 0.34, 0.75, 0.25, 0.85, 0.15};
    const GmsArrow *arrow = &labeller->layout->arrows[edge];
    double pill_width = text_width + 2 * GMS_PILL_PADDING;
    GmsRect span = gms_rect_between(piece[0], piece[3]);

    if (span.width + span.height < SHORTEST_PIECE ||
        (spot == ON_LONG_PIECE && span.width < pill_width + 2 * LEAST_STUB))
        return FALSE;
    find_near_obstacles(labeller, gms_rect_grow(gms_rect_of_points(piece, 4),
                                                pill_width + PILL_HEIGHT + arrow->width));
    for (const double *t = tries; t < tries + G_N_ELEMENTS(tries); t++) {
        GmsRect pill = gms_rect_around(gms_curve_point(piece, *t), pill_width, PILL_HEIGHT);

        if (spot != BESIDE && try_place(labeller, edge, pill, spot))
            return TRUE;
        for (int side = 1; spot == BESIDE && side >= -1; side -= 2)
            if (try_place(labeller, edge, rect_beside(arrow, piece, *t, side, text_width), spot))
                return TRUE;
    }
    return FALSE;
}

/* Near the callee is best, since arrows part on their way down. */
static gboolean place_label(Labeller *labeller, guint32 edge, double text_width)
{
    const GmsArrow *arrow = &labeller->layout->arrows[edge];

    for (Spot spot = 0; spot < N_SPOTS; spot++)
        for (guint end = arrow->n_points - 1; end >= 3; end -= 3)
            if (try_piece(labeller, edge, &arrow->points[end - 3], text_width, spot))
                return TRUE;
    return FALSE;
}

static void find_obstacles(Labeller *labeller)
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
        GmsRect title = {fence->box.x, fence->box.y, fence->name_width + GMS_FENCE_MARGIN,
                         GMS_FENCE_TITLE + 4};
        g_array_append_val(labeller->taken, title);
    }
}

void gms_layout_place_labels(GmsLayout *layout, GmsFonts *fonts)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(GmsRect));
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_autoptr(GArray) near_taken = g_array_new(FALSE, FALSE, sizeof(GmsRect));
    g_autoptr(GArray) near_pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    Labeller labeller = {layout, taken, pieces, near_taken, near_pieces};

    find_obstacles(&labeller);
    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        GmsShortText text = gms_edge_text(layout->graph, &layout->graph->edges[i]);
        if (*text.text &&
            place_label(&labeller, i, gms_fonts_measure(fonts, GMS_FONT_COUNT, text.text)))
            layout->arrows[i].text = text;
    }
}
