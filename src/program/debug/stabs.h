#pragma once

#include "program/object.h"

/* The lines that STABS debug information gives. Immutable. */
typedef struct _GmsStabs GmsStabs;

gboolean gms_stabs_exist(const GmsObject *source);
GmsStabs *gms_stabs_read(const GmsObject *program, const GmsObject *source);
void gms_stabs_free(GmsStabs *stabs);
/* Of several lines at address, the first is a function's opening and the last its instruction's. */
GmsPlace gms_stabs_find(const GmsStabs *stabs, guint64 address, gboolean wants_first);
