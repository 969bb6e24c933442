#pragma once

#include <glib.h>

/* The recorder's own words go to standard error, since standard output is the program's. */

void gms_record_print_error(const GError *error);
/* Nothing is printed by gms_record_tell() after this. */
void gms_record_be_quiet(void);
void gms_record_tell(const char *format, ...) G_GNUC_PRINTF(1, 2);
