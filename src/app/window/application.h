#pragma once

#include "app/window/window.h"

/* Every command is a process of its own, so each has its own options, folder and display. */
#define GMS_TYPE_APPLICATION (gms_application_get_type())
G_DECLARE_FINAL_TYPE(GmsApplication, gms_application, GMS, APPLICATION, AdwApplication)

/* Its first window opens paths, which may be empty. Both are copied. */
GmsApplication *gms_application_new(const char *const *paths, const GmsOptions *options);
/* As gms_session_preset(), for its first window. */
void gms_application_preset(GmsApplication *self, const GmsFilters *filters, gboolean my_code);
