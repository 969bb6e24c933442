#pragma once

#include "app/window/window.h"

/* Small dialogs that ask one thing and act on the answer. */

void gms_ask_rate(GmsWindow *window);
void gms_ask_editor(GmsWindow *window);
/* Whether the earlier run is a folder or files, and then which. */
void gms_ask_baseline(GmsWindow *window);
