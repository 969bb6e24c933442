#pragma once

#include "record/launcher.h"
#include "record/options.h"

/* Makes one recording in folder, and returns the exit status. Errors are printed as they happen,
 * since the program may run on long after. is_last says that no other run will follow. */
int gms_session_record(const GmsRecordOptions *options, const GmsLaunch *launch, const char *folder,
                       gboolean is_last);
