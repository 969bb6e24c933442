#pragma once

#include "model/profile.h"

/* A program that may have written some of a profile's files. */

typedef enum { GMS_FIT_NONE, GMS_FIT_POSSIBLE, GMS_FIT_CERTAIN } GmsFit;

/* With the profile's debug files and options. */
GmsProgram *gms_candidate_open(const GmsProfile *profile, const char *path, GError **error);
/* How well it fits one gmon file. */
GmsFit gms_candidate_fit(GmsProgram *program, const GmsInput *file);
