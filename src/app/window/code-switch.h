#pragma once

#include "app/view.h"

/* The My Code switch, with a menu that moves the selection's folder or module across. */
#define GMS_TYPE_CODE_SWITCH (gms_code_switch_get_type())
G_DECLARE_FINAL_TYPE(GmsCodeSwitch, gms_code_switch, GMS, CODE_SWITCH, GmsView)
