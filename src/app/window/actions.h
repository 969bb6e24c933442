#pragma once

#include "app/window/window.h"

/* Gives window its "win" actions, each enabled only while it can work. */
void gms_actions_install(GmsWindow *window);
/* Gives those actions and the application's their keys. */
void gms_actions_set_accels(GtkApplication *application);
