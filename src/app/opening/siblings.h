#pragma once

#include "model/profile.h"

/* For a profile of one file that was named by itself: how many more lie beside it with names
 * that differ only in their numbers, as those of a job's other ranks do. It reads the folder. */
guint gms_siblings_count(const GmsProfile *profile);
