#pragma once

#include "model/samples/sample-source.h"

/* An OpenMP worker's stack starts in the runtime, and does not tell whose region it runs. The
 * thread that started the region does, at about the same time. */

/* Hangs the workers' samples under the stack that started their region, and takes out the runtime's
 * frames between that and the region's body. stacks is a GArray of GmsTraceStack, which grows. Also
 * makes the profile's stack_flags and team_roles. */
void gms_openmp_join_teams(GmsProfile *profile, GArray *stacks);
