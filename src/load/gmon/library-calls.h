#pragma once

#include "model/profile.h"

/* Finds the bins that are clues to time in shared libraries; see model/gmon/library-time.h. */
void gms_find_library_calls(GmsProfile *profile);
