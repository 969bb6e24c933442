#pragma once

#include <glib.h>

/* The image of this process's vDSO, the library that the kernel gives to every process, or NULL.
 * *build_id becomes a copy of its id, or NULL. */
GBytes *gms_vdso_get_own(char **build_id);
