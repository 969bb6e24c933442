#pragma once

#include "app/view.h"

/* The merged stacks of a job's core files. Show it when the profile's job has_stacks. */
#define GMS_TYPE_STACKS_VIEW (gms_stacks_view_get_type())
G_DECLARE_FINAL_TYPE(GmsStacksView, gms_stacks_view, GMS, STACKS_VIEW, GmsView)
