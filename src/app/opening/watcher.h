#pragma once

#include "model/profile.h"

/* Watches the folders of a profile. Signal: "changed", once its files have been written, or new
 * ones have joined a folder that was opened, and all has been still for a moment. */
#define GMS_TYPE_WATCHER (gms_watcher_get_type())
G_DECLARE_FINAL_TYPE(GmsWatcher, gms_watcher, GMS, WATCHER, GObject)

GmsWatcher *gms_watcher_new(void);
/* profile may be NULL, to stop. */
void gms_watcher_follow(GmsWatcher *self, GmsProfile *profile);
/* Has "changed" come again in a moment, for when now is a bad time. */
void gms_watcher_postpone(GmsWatcher *self);
