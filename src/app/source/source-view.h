#pragma once

#include "app/source/code-pane.h"

/* The selection's source file with the time of each line. Serves GMS_REQUEST_OPEN_IN_EDITOR. */
#define GMS_TYPE_SOURCE_VIEW (gms_source_view_get_type())
G_DECLARE_FINAL_TYPE(GmsSourceView, gms_source_view, GMS, SOURCE_VIEW, GmsCodePane)

/* Learns from where the file on show was found where its neighbours are, and remembers it. */
void gms_source_view_locate(GmsSourceView *self, const char *found);
