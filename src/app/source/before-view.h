#pragma once

#include "app/source/code-view.h"

/* Makes before show the earlier side of after's page, and scroll with it. The widget that holds
 * before is shown only while there is such a side. */
void gms_before_view_follow(GmsCodeView *before, GtkWidget *holder, GmsCodeView *after);
