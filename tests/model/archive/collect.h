#pragma once

#include "model/inputs.h"

/* Runs a shell script in a new folder, which becomes the current one. In it, $C is the corpus and
 * $G one gmon file. */
void prepare(const char *script);

/* paths are separated by spaces. It must succeed. */
GmsInputs *collect(const char *paths);
/* It must fail with this code, and with a message that matches a glob pattern. */
void assert_refused(const char *paths, int code, const char *pattern);

/* names are separated by spaces. */
void assert_names(const GmsInputs *inputs, GmsKind kind, const char *names);
/* pattern is a glob for all notices, each as "ID: CAUSE\n". */
void assert_notices(const GmsInputs *inputs, const char *pattern);
