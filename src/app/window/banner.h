#pragma once

#include "app/view.h"

/* One line with what matters most: the comparison's result, the slow rank, or a notice. The
 * notices, with their cures, wait behind a counter. It takes no room when there is nothing. */
#define GMS_TYPE_BANNER (gms_banner_get_type())
G_DECLARE_FINAL_TYPE(GmsBanner, gms_banner, GMS, BANNER, GmsView)
