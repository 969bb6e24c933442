#pragma once

#include "formats/trace.h"
#include "record/launcher.h"

/* The file that a recording is appended to. */
typedef struct _GmsDestination GmsDestination;

/* "recording", or with a number if that is taken. The ranks of a job cannot agree on one. */
char *gms_destination_choose_folder(const GmsLaunch *launch);
/* Fails if the folder holds an earlier recording, or the runs of one. */
gboolean gms_destination_check_folder(const char *folder, const GmsLaunch *launch, GError **error);

/* Makes the folder, and the file with the trace's first piece. The trace must outlive it. */
GmsDestination *gms_destination_new(const char *folder, GmsTrace *trace, GError **error);
void gms_destination_free(GmsDestination *destination);

/* Appends what the trace has gained. The last call also links the executables into the folder. */
gboolean gms_destination_write(GmsDestination *destination, gboolean last, GError **error);
/* Removes the file, and the folder if it was made for it. */
void gms_destination_discard(GmsDestination *destination);

/* The GMON_OUT_PREFIX that puts the gmon files of a -pg program beside the recording. */
const char *gms_destination_get_gmon_prefix(const GmsDestination *destination);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsDestination, gms_destination_free)
