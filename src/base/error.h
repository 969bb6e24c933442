#pragma once

#include <glib.h>

/* The errors of all layers. */

#define GMS_ERROR (gms_error_quark())

/* Every message names the file and the cause. Cancelling gives G_IO_ERROR_CANCELLED. */
typedef enum {
    GMS_ERROR_IO,
    GMS_ERROR_INVALID,       /* damaged, empty or the wrong kind of file */
    GMS_ERROR_UNSUPPORTED,   /* recognised, but not read */
    GMS_ERROR_LIMIT,         /* past one of the limits in limits.h */
    GMS_ERROR_NO_EXECUTABLE, /* none was given, and none nearby matches */
    GMS_ERROR_NO_PROFILE,    /* an executable alone */
    GMS_ERROR_MISMATCH,      /* the executable did not write this profile; force overrides it */
    GMS_ERROR_TWO_BUILDS,    /* the files are of two builds, to be compared rather than added */
    GMS_ERROR_USAGE,         /* an option's value makes no sense */
} GmsError;

GQuark gms_error_quark(void);

/* Sets "PATH: cause", with both made safe to print. Returns FALSE, for use in a return. */
gboolean gms_fail(GError **error, GmsError code, const char *path, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
gboolean gms_fail_errno(GError **error, const char *path, int number);
