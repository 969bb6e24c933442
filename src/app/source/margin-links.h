#pragma once

#include <gtk/gtk.h>

#include "app/source/page.h"

/* Draws a page's links beside its text: brackets around loops, and arrows for jumps. */

/* 0 for a page that has none. */
int gms_margin_links_width(const GmsCodePage *page);
/* The parts of the links that lie in one row. area ends where the text starts, and the links that
 * start or end in current_row stand out. */
void gms_margin_links_draw_row(GtkSnapshot *snapshot, GtkWidget *widget, const GmsCodePage *page,
                               guint32 row, guint32 current_row, const graphene_rect_t *area);
