#pragma once

#include <glib.h>

/* A private temporary folder. It is removed when freed, and also when the process exits or is
 * ended by an interrupt, a hang-up, SIGTERM or a closed pipe. */
typedef struct _GmsScratch GmsScratch;

GmsScratch *gms_scratch_new(GError **error);
/* Makes a new file for an archive's member, and returns its descriptor or -1. Whatever member is,
 * the file lies in a numbered subfolder. It keeps the last part of the name, and members of one
 * folder stay together, since debug and gcov files are found that way. */
int gms_scratch_create(GmsScratch *scratch, const char *member, char **path, GError **error);
void gms_scratch_free(GmsScratch *scratch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsScratch, gms_scratch_free)
