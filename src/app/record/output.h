#pragma once

#include <glib.h>

/* The end of what a program wrote to a terminal, as plain text that is safe to show. */

#define GMS_OUTPUT_MOST_LINES 1000

/* Appends bytes to tail, and drops its start once that is too long to show. */
void gms_output_append(GString *tail, const char *bytes, gsize size);
/* The text of tail, without colours or what a carriage return overwrote, and with very long lines
 * cut. Only the last line stays in tail, since it is not finished: the next text starts with it. */
char *gms_output_take_text(GString *tail);
