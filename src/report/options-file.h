#pragma once

#include <glib.h>

/* --options, which both programs take. */

/* A copy of argv in which each "--options FILE" or "--options=FILE" has given way to the words in
 * FILE. Call it before the options are parsed. */
GStrv gms_options_file_expand(const char *const *argv, GError **error);

/* The same for "@FILE", as GNU's programs have it. The word stays if there is no such file. */
GStrv gms_options_file_expand_at(const char *const *argv, GError **error);

/* Lists --options in the context's help. */
void gms_options_file_add_to_context(GOptionContext *context);

/* The words of an options file. White space separates them, quotes group them, a word that starts
 * with # ends its line, and a backslash is special only before a quote, a space or a line's end. */
GStrv gms_options_file_split(const char *data, gsize size, const char *name, GError **error);
