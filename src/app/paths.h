#pragma once

#include "model/profile.h"

/* Lists of paths, and what lies at one. */

/* A new list of both; either may be NULL. */
GStrv gms_paths_join(const char *const *first, const char *const *second);
/* The folders that hold paths, each once, and no more than most. */
GStrv gms_paths_list_parents(const char *const *paths, guint most);

/* path itself if it is a folder, or else the one that holds it. */
char *gms_path_folder(const char *path);
/* A sandbox is handed each chosen file in a folder of its own, away from its executable and the
 * other ranks. This gives its true path if that can be read, and else path. */
char *gms_path_outside_portal(const char *path);
gboolean gms_path_is_inside(const char *path, const char *folder);
/* Whether it came out of an archive, and so will vanish with inputs. */
gboolean gms_path_is_unpacked(const char *path, const GmsInputs *inputs);
/* Reads the file's start. A folder, and whatever cannot be read, is GMS_KIND_UNKNOWN. */
GmsKind gms_path_kind(const char *path);

/* A file of those that are installed with the program, such as "manual.html"; NULL if it is not
 * there. */
char *gms_path_find_data(const char *name);
/* path with "~" for the home folder, safe to show. */
char *gms_path_abbreviate(const char *path);

/* The executable that gmon files were matched to. NULL for sampled profiles, which name their own.
 */
const char *gms_executable_path(const GmsProfile *profile);
/* Has these tried before the executables that options knows already. */
void gms_options_know_executables(GmsOptions *options, const char *const *executables);
