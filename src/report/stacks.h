#pragma once

#include "model/job/stacks.h"
#include "report/document.h"

/* What `gmonscope-cli stack` prints. */

/* The GmsStacks of the ranks that text names, or of all if it is NULL. They borrow their frames. */
GArray *gms_stacks_choose(const GmsProfile *profile, const char *text, GError **error);
void gms_stacks_print(const GmsProfile *profile, const GArray *stacks, const GmsDocument *document);
void gms_stacks_write(const GmsProfile *profile, const GArray *stacks, const GmsDocument *document);
