#pragma once

#include "app/opening/opener.h"

/* Covers the window while files are dragged over it, and shows what dropping them will do. */
#define GMS_TYPE_DROP_ZONE (gms_drop_zone_get_type())
G_DECLARE_FINAL_TYPE(GmsDropZone, gms_drop_zone, GMS, DROP_ZONE, AdwBin)

/* Takes the drops on all of window, which must hold the zone and own the other two. */
GtkWidget *gms_drop_zone_new(GtkWindow *window, GmsSession *session, GmsOpener *opener);
