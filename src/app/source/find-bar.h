#pragma once

#include <adwaita.h>

#include "app/source/code-view.h"

/* Finds text in a code view, whatever page that shows. It is hidden until it is opened.
 *
 * Actions: "find.next", "find.previous", "find.close". */
#define GMS_TYPE_FIND_BAR (gms_find_bar_get_type())
G_DECLARE_FINAL_TYPE(GmsFindBar, gms_find_bar, GMS, FIND_BAR, AdwBin)

void gms_find_bar_follow(GmsFindBar *self, GmsCodeView *view);
/* Shows it and gives it the focus, with the view's selected text if there is any. */
void gms_find_bar_open(GmsFindBar *self);
