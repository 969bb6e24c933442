#include "app/source/margin-links.h"

#include "app/widgets/drawing.h"
#include "graph/draw/palette.h"

#define LANE_WIDTH 5
#define STUB_WIDTH 6
#define HEAD_LENGTH 4

int gms_margin_links_width(const GmsCodePage *page)
{
    return page->n_lanes > 0 ? (int)page->n_lanes * LANE_WIDTH + STUB_WIDTH : 0;
}

static GdkRGBA color_of(GtkWidget *widget, const GmsCodePage *page, const GmsLink *link,
                        guint32 current_row)
{
    if (!link->loop)
        return link->from == current_row || link->to == current_row
                   ? gms_accent(widget)
                   : gms_ink(widget, link->to <= link->from ? 0.6 : 0.25);
    return gms_heat_mark(
        gms_heat(link->loop->total_cost, page->analysis->loops->loops->total_cost));
}

static void fill(GtkSnapshot *snapshot, const GdkRGBA *color, float x, float y, float width,
                 float height)
{
    gtk_snapshot_append_color(snapshot, color, &GRAPHENE_RECT_INIT(x, y, width, height));
}

static void draw_link(GtkSnapshot *snapshot, const GmsLink *link, guint32 row,
                      const graphene_rect_t *area, const GdkRGBA *color)
{
    float right = area->origin.x + area->size.width - 1, thickness = link->loop ? 2 : 1;
    float x = right - STUB_WIDTH - link->lane * LANE_WIDTH;
    /* A bracket holds its rows whole, and an arrow runs from the middle of one to another's. */
    float inset = link->loop ? 3 : (int)area->size.height / 2;
    gboolean is_first = row == MIN(link->from, link->to),
             is_last = row == MAX(link->from, link->to);
    float top = area->origin.y + (is_first ? inset : 0);
    float bottom = area->origin.y + area->size.height - (is_last ? inset : 0);
    float stub = link->loop ? LANE_WIDTH - thickness : right - x - thickness;

    fill(snapshot, color, x, top, thickness, bottom - top);
    if (is_first)
        fill(snapshot, color, x + thickness, top, stub, thickness);
    if (is_last)
        fill(snapshot, color, x + thickness, bottom - thickness, stub, thickness);
    for (int i = 1; !link->loop && row == link->to && i < HEAD_LENGTH; i++)
        fill(snapshot, color, right - 1 - i, (is_first ? top : bottom - 1) - i, 1, 2 * i + 1);
}

void gms_margin_links_draw_row(GtkSnapshot *snapshot, GtkWidget *widget, const GmsCodePage *page,
                               guint32 row, guint32 current_row, const graphene_rect_t *area)
{
    for (guint i = 0; i < page->links->len; i++) {
        const GmsLink *link = &g_array_index(page->links, GmsLink, i);

        if (row >= MIN(link->from, link->to) && row <= MAX(link->from, link->to)) {
            GdkRGBA color = color_of(widget, page, link, current_row);

            draw_link(snapshot, link, row, area, &color);
        }
    }
}
