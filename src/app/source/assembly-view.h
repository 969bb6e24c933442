#pragma once

#include "app/source/code-pane.h"

/* The selected function's instructions with their samples, and its source lines between. */
#define GMS_TYPE_ASSEMBLY_VIEW (gms_assembly_view_get_type())
G_DECLARE_FINAL_TYPE(GmsAssemblyView, gms_assembly_view, GMS, ASSEMBLY_VIEW, GmsCodePane)
