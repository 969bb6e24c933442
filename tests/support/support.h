#pragma once

#include <glib.h>

/* The absolute path of something under tests/, such as "corpus/mpi-before". */
char *gms_test_path(const char *relative);

/* An empty folder that is removed when the test program ends. */
char *gms_test_make_folder(void);
/* Writes a file, with its folders, and returns its path. size may be -1 for a string. */
char *gms_test_write(const char *folder, const char *name, const void *data, gssize size);
/* Copies something under tests/ into folder as name, and returns the new path. */
char *gms_test_copy(const char *relative, const char *folder, const char *name);

/* Runs a shell command in folder, which must succeed, and returns what it printed. */
char *gms_test_run(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);
