#pragma once

#include "app/session.h"
#include "app/source/page.h"

/* The menus of a code pane, in terms of its actions. */

/* note may be NULL, and then so may page. */
GMenuModel *gms_row_menu_new(const GmsCodePage *page, const GmsNote *note, gboolean only_leads);

/* The files that hold the selected function's time, and the lines that call it. */
GMenuModel *gms_files_menu_new(GmsSession *session);
/* The type of its items' targets: file, line, function, and caller or GMS_NONE. */
#define GMS_FILES_MENU_TARGET "(ayuuu)"
void gms_files_menu_go(GmsSession *session, GVariant *target);
