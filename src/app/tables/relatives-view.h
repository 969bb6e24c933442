#pragma once

#include "app/view.h"

/* The callers and callees of the selection, under a bar of its own with a title and a search. */
#define GMS_TYPE_RELATIVES_VIEW (gms_relatives_view_get_type())
G_DECLARE_FINAL_TYPE(GmsRelativesView, gms_relatives_view, GMS, RELATIVES_VIEW, GmsView)
