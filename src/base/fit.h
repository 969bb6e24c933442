#pragma once

#include <glib.h>

/* Shortening a name to the room that it has. */

typedef double (*GmsMeasureFunc)(const char *text, gpointer data);

/* As much of a function's label as measures no more than width. What tells least goes first: the
 * "<…>" marks, then the outer scopes, then the class. A method such as run or operator() keeps its
 * class, which is the part that tells it apart. A remark in brackets at the end stays. */
char *gms_fit_name(const char *name, double width, GmsMeasureFunc measure, gpointer data);
