#pragma once

#include "app/source/page.h"

/* Both of these read files, so call them in a thread. maps are as in model/sources.h. */

/* file is the later side's. side_by_side asks for the baseline's page as well, which is given only
 * if its text differs. Lines that the text lacks get a row each if anything is known of them. */
GmsCodePage *gms_source_page_new(GmsAnalysis *analysis, const char *const *maps, const char *file,
                                 gboolean side_by_side);
GmsCodePage *gms_assembly_page_new(GmsAnalysis *analysis, const char *const *maps,
                                   guint32 function);
