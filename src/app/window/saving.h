#pragma once

#include "app/window/window.h"

/* Each asks where to, and then writes what the window shows in the background. */

void gms_save_archive(GmsWindow *window);
void gms_save_report(GmsWindow *window);
/* Exports the flame graph while that is shown, and else the call graph.
 * suffix, such as "svg", is proposed; a name that ends in another format's gets that format. */
void gms_save_graph(GmsWindow *window, const char *suffix);
