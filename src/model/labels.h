#pragma once

#include "model/profile.h"

/* Labels are short names that no two functions share. Namesakes get a remark that tells them apart:
 * a word from the template arguments or the parameters, or else the file, as in "mix (score.c)". */

/* Tells these functions apart from each other, and from those that were prepared before. */
void gms_profile_prepare_labels(const GmsProfile *profile, const guint32 *functions, guint32 count);
/* The short name, for a function that was not prepared. */
const char *gms_profile_function_label(const GmsProfile *profile, guint32 function);
/* Only its remark, or NULL if it has none. */
char *gms_profile_function_remark(const GmsProfile *profile, guint32 function);

/* For profile.c. */
typedef struct _GmsLabels GmsLabels;

GmsLabels *gms_labels_new(void);
void gms_labels_free(GmsLabels *labels);
