#pragma once

#include <adwaita.h>

/* The empty window: how to make a profile, the example, and those opened lately. */
#define GMS_TYPE_WELCOME (gms_welcome_get_type())
G_DECLARE_FINAL_TYPE(GmsWelcome, gms_welcome, GMS, WELCOME, AdwBin)
