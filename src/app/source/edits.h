#pragma once

#include "model/ranks/diff.h"

/* The later build's source files in which some function starts on another line than it did
 * before, as a set of interned paths. Their lines cannot be compared by number. */
GHashTable *gms_list_edited_files(const GmsDiff *diff);
