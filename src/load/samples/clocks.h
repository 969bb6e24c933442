#pragma once

#include "model/samples/sample-source.h"

/* Ranks are placed in time by their hosts' clocks, which may be wrong. They leave MPI_Init at about
 * the same moment, so a host that seems to leave it well before or after the first is moved. */

/* routines is by stack: the MPI routine that it is in, or NULL. */
void gms_clocks_align(GmsProfile *profile, const char *const *routines);
