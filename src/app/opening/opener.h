#pragma once

#include "app/opening/load.h"
#include "app/tasks.h"
#include "app/widgets/toast.h"

/* Brings files into a window's session: reads them in the background, asks for what is missing,
 * and reads them again when they change. A failure leaves the session as it was. */
#define GMS_TYPE_OPENER (gms_opener_get_type())
G_DECLARE_FINAL_TYPE(GmsOpener, gms_opener, GMS, OPENER, GObject)

/* window must own the opener and the other three, and outlive them. options is copied. */
GmsOpener *gms_opener_new(GtkWindow *window, GmsSession *session, GmsTasks *tasks, GmsToast *toast,
                          const GmsOptions *options);

/* Without a profile, every purpose opens. */
void gms_opener_load(GmsOpener *self, GmsLoadPurpose purpose, const char *const *paths);
/* The same with a file chooser, for files or for folders. */
void gms_opener_choose(GmsOpener *self, GmsLoadPurpose purpose, gboolean folders);
/* Reads the profile's files anew, taking rate as in GmsOptions. */
void gms_opener_reload(GmsOpener *self, double rate);
/* Reloads, and from now on asks debuginfod for what this profile lacks. */
void gms_opener_download(GmsOpener *self);
/* The profile as it was before it was reloaded; NULL unless the last load was a plain reload. */
GmsProfile *gms_opener_get_previous(GmsOpener *self);
