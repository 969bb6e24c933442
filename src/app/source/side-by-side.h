#pragma once

#include "app/source/page.h"
#include "base/text-diff.h"

/* Puts blank rows into one side's finished page of source, so that each line stands level with its
 * counterpart on the other side, and marks the lines that were edited. */
void gms_page_align(GmsCodePage *page, const GArray *hunks, guint side);
