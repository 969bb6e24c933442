#pragma once

#include "model/inputs.h"

/* What a folder holds, as paths relative to it, in natural order. Hidden files are left out. */
typedef struct {
    GPtrArray *files;    /* the entries that are not folders */
    GPtrArray *ranks;    /* subfolders named for a rank: "rank7", "task.12" */
    GPtrArray *numbered; /* subfolders named by a bare number, provided that one is 0 */
    GPtrArray *runs;     /* subfolders named for a repeat: "run2" */
} GmsFolder;

/* name is what messages call it. */
GmsFolder *gms_folder_list(const char *path, const char *name, GError **error);
void gms_folder_free(GmsFolder *folder);

/* The folder of the run that a file belongs to: its own, or the one above a rank's subfolder. */
char *gms_folder_of_run(const char *file);
/* Leaves out where a file's run lay, but not a rank's subfolder, which tells its number. */
const char *gms_name_within_run(const char *file);
gboolean gms_folder_is_named_for_run(const char *name);
/* Refuses a count past GMS_MAX_FILES, blaming name. */
gboolean gms_folder_check_count(guint count, const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsFolder, gms_folder_free)
