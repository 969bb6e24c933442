#pragma once

#include "program/program.h"

/* Asks debuginfod for what a program lacks. Download only when the user has said so, and not on the
 * main thread. G_IO_ERROR_NOT_FOUND means that the servers lack the file. */

/* Whether DEBUGINFOD_URLS names a server and the program has a build id to ask by. Cheap. */
gboolean gms_program_can_download(const GmsProgram *program);

/* Downloads its debug file and its dwz file, if it lacks them. Returns whether any came, and sets
 * error if not all did. From then on, gms_program_open() finds those files by itself. */
gboolean gms_program_download_debug(GmsProgram *program, const GmsProgress *progress,
                                    GError **error);
/* Returns the path of the copy. Without a build id, or if no place that the program has given out
 * lies in file, it asks nobody and returns NULL without an error. */
char *gms_program_download_source(GmsProgram *program, const char *file, GError **error);
