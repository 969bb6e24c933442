#pragma once

#include <glib.h>

/* The text of a sample under tests/fuzz/seeds, such as "mpi/mpitrace". */
char *read_sample(const char *name);

void add_mangled_tests(void);
