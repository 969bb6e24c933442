#pragma once

#include "app/session.h"

/* Selects what a node of a call tree stands for: the place of inlined code; in a bottom-up tree,
 * the line that calls callee; or else the function. callee is GMS_NONE in a top-down tree. */
void gms_select_in_tree(GmsSession *session, guint32 function, GmsPlace place, guint32 callee);
