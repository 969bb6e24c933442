#pragma once

#include <glib.h>

/* The end of what a program wrote to a terminal, as plain text that is safe to show. */

/* Appends bytes to tail, and drops its start once that is too long to show. */
void gms_output_append(GString *tail, const char *bytes, gsize size);
/* Leaves out colours and what a carriage return overwrote, and cuts very long lines. */
char *gms_output_to_text(const GString *tail);
