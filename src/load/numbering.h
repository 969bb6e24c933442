#pragma once

#include "model/profile.h"

/* Gives the profile's ranks their numbers and process ids from their files' names, and sorts them.
 * Also names each rank's file. */
void gms_number_ranks(GmsProfile *profile);

/* The length of "rank7" in "rank7.24285", with its folder; 0 unless a number precedes the id. */
gsize gms_measure_rank_prefix(const char *name);
