#pragma once

#include <glib.h>

/* Finds another of our programs or libraries. Both folders are relative to that of the running
 * program, so that an installation can be moved: one is for the build tree, and one for an
 * installation. Returns an absolute path. */
char *gms_installation_find(const char *name, const char *built_folder,
                            const char *installed_folder, GError **error);

/* The path of gmonscope-record, as seen from gmonscope-cli or gmonscope. */
char *gms_installation_find_recorder(GError **error);
