#pragma once

#include <glib.h>

/* The names of the files in a folder that the recorder wrote. A recording is STEM.gmsrec, and the
 * gmon file of each of its processes is STEM.gmon.PID. */

#define GMS_RECORDING_SUFFIX ".gmsrec"
#define GMS_RECORDING_GMON_SUFFIX ".gmon"

/* "rank-3", or "run" for a rank of -1. */
char *gms_recording_get_stem(gint64 rank);

/* The process that wrote a gmon file, or -1 if the file does not belong to the recording. Both are
 * named in the same way: by their paths, or by their names alone. */
gint64 gms_recording_get_gmon_pid(const char *recording_name, const char *gmon_name);
