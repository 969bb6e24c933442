#pragma once

#include <gio/gio.h>

/* The application's settings. Not owned by the caller. */
GSettings *gms_settings_get(void);
