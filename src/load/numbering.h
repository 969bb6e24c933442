#pragma once

#include "model/profile.h"

/* Gives the profile's ranks their numbers and process ids from their files' names, and sorts them.
 * Also names each run's file. */
void gms_number_ranks(GmsProfile *profile);
