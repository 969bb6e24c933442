#pragma once

#include "base/progress.h"

/* A line of progress on standard error, if that is a terminal and the work is long. */
const GmsProgress *gms_meter_start(void);
/* Wipes the line and keeps it away. */
void gms_meter_hide(void);
