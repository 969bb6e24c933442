#pragma once

#include "app/view.h"

/* A flame graph of the tally's call tree. */
#define GMS_TYPE_FLAME_VIEW (gms_flame_view_get_type())
G_DECLARE_FINAL_TYPE(GmsFlameView, gms_flame_view, GMS, FLAME_VIEW, GmsView)
