#pragma once

#include <glib.h>

/* Shortening a name to the room that it has. */

typedef double (*GmsMeasureFunc)(const char *text, gpointer data);

/* As much of a function's name as measures no more than width. It loses whole scopes from its
 * start, as in "…::lexer<…>::get", and only then its end. */
char *gms_fit_name(const char *name, double width, GmsMeasureFunc measure, gpointer data);
