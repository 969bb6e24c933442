#pragma once

#include "app/view.h"

/* The findings and notices, as rows that select what they speak of. */
#define GMS_TYPE_ADVICE_VIEW (gms_advice_view_get_type())
G_DECLARE_FINAL_TYPE(GmsAdviceView, gms_advice_view, GMS, ADVICE_VIEW, GmsView)
