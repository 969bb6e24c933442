#pragma once

#include "model/inputs.h"

/* An input and what its first bytes say of it. */
typedef struct {
    GmsInput *input;
    GmsKind kind;
    GError *problem; /* why it cannot be used, or NULL */
} GmsExamined;

/* Recognises the GmsInputs in found, on all cores, and fills in their sizes and times. They move to
 * the result, an array of GmsExamined. */
GArray *gms_examine(GPtrArray *found, const GmsProgress *progress);
