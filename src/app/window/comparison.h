#pragma once

#include "app/session.h"

/* Changes to the two sides of a session that has a profile. */

/* Makes profile the baseline of what is shown; NULL stops comparing. */
void gms_comparison_set_before(GmsSession *session, GmsProfile *profile);
/* Shows profile, with what was shown as its baseline. */
void gms_comparison_set_after(GmsSession *session, GmsProfile *profile);
void gms_comparison_swap(GmsSession *session);
