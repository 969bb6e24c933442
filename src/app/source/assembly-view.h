#pragma once

#include "app/source/code-pane.h"

/* The selected function's instructions with their samples, and its source lines between. */
#define GMS_TYPE_ASSEMBLY_VIEW (gms_assembly_view_get_type())
G_DECLARE_FINAL_TYPE(GmsAssemblyView, gms_assembly_view, GMS, ASSEMBLY_VIEW, GmsCodePane)

/* The function's name and the view's buttons, for the caller to place. The view keeps a reference.
 */
GtkWidget *gms_assembly_view_get_header(GmsAssemblyView *self);
/* Goes to the next hot instruction, or with a negative direction the previous. */
void gms_assembly_view_step(GmsAssemblyView *self, int direction);
