#pragma once

#include "graph/draw/export.h"
#include "report/document.h"

/* The values of options. Where text is NULL the option was not given, and the result is left as it
 * is. Failure is GMS_ERROR_USAGE, and names the option. */

gboolean gms_value_count(const char *option, const char *text, guint least, guint most,
                         guint *count, GError **error);
gboolean gms_value_percent(const char *option, const char *text, double *fraction, GError **error);
/* choices are separated by ", ", and the result is the place of text among them. */
gboolean gms_value_choice(const char *option, const char *text, const char *choices, guint *choice,
                          GError **error);
/* The value of --section: several choices, as bits, but just one for CSV. */
gboolean gms_value_sections(const char *text, const char *choices, GmsFormat format,
                            guint *sections, GError **error);
/* The value of --format for a picture, or without one, the format that path ends in. */
gboolean gms_value_picture_format(const char *text, const char *path, gboolean takes_dot,
                                  GmsGraphFormat *format, GError **error);
/* An active function of tally, by name, symbol, pattern or FILE:NAME. Failure is GMS_ERROR_INVALID.
 */
gboolean gms_value_function(const char *option, const char *text, const GmsTally *tally,
                            guint32 *function, GError **error);
/* Adds several to a GArray of guint32. texts may be NULL. */
gboolean gms_value_functions(const char *option, GStrv texts, const GmsTally *tally,
                             GArray *functions, GError **error);

/* Entries of options. Texts are taken as bytes, which works in every locale. */
#define GMS_FLAG(name, flag, help)                                                                 \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, flag, help, NULL                                            \
    }
#define GMS_TEXT(name, text, help, value)                                                          \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, text, help, value                                       \
    }
#define GMS_TEXTS(name, texts, help, value)                                                        \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, texts, help, value                                \
    }
