#pragma once

#include "model/diff/diff.h"

/* A finished diff in words: its headline and its method. */
char *gms_diff_tell_headline(const GmsDiff *diff);
char *gms_diff_tell_method(const GmsDiff *diff);
