#pragma once

#include "app/graph/canvas.h"

/* What is drawn over a graph, and is no part of its exports. */

GmsColor gms_accent_color(void);

void gms_marks_draw_targets(cairo_t *cr, const GmsScene *scene, GmsCamera camera,
                            GmsTarget selected, GmsTarget hovered);
void gms_marks_draw_band(cairo_t *cr, GmsRect band);

/* Shows the first line of a description in bold, and cut if it is very long. */
void gms_tooltip_set_description(GtkTooltip *tooltip, const char *description);
/* Opens menu at a point of parent, whose class must present popovers, as any with a layout does. */
void gms_pop_up_menu(GtkWidget *parent, GtkWidget **popover, GMenuModel *menu, GmsPoint point);
