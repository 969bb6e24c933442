#pragma once

#include "model/tally.h"

/* Functions by what people type for them. */

/* Whether name is its short name, its whole name or one of its symbols. */
gboolean gms_function_has_name(const GmsProfile *profile, guint32 function, const char *name);
/* A pattern with * or ? must match the whole of the short or the full name. Any other must be part
 * of the short name. The case of ASCII letters does not matter. */
gboolean gms_name_matches(const char *short_name, const char *name, const char *pattern);
gboolean gms_function_matches(const GmsProfile *profile, guint32 function, const char *pattern);
/* The hottest active function that has this name, or else the hottest that matches it as a
 * pattern; GMS_NONE if there is none. */
guint32 gms_function_find(const GmsTally *tally, const char *name);
