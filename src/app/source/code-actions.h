#pragma once

#include "app/source/code-pane.h"

/* What the user can do with the rows of a code pane, by action, key or context menu.
 *
 * Actions: previous-hot, next-hot, follow (a lead's index), go (see code-menus.h), find, copy and
 * open-in-editor. */

/* Also gives the pane's code view its keys and its context menu. */
GActionMap *gms_code_actions_new(GmsCodePane *pane);
/* Enables those that apply to page, which may be NULL. */
void gms_code_actions_update(GActionMap *actions, const GmsCodePage *page);
