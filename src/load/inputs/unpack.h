#pragma once

#include "model/inputs.h"

/* The most that the archives of one profile may unpack to. */
#define GMS_MAX_UNPACKED_BYTES (G_GUINT64_CONSTANT(256) << 30)

/* Unpacks archives (of GmsInput) into temporary folders that inputs owns, and adds their files to
 * found as new GmsInputs. Sources and settings go to inputs. A file that several of our own
 * archives share is taken once. */
gboolean gms_unpack_archives(const GPtrArray *archives, guint64 most_bytes, GmsInputs *inputs,
                             GPtrArray *found, const GmsProgress *progress, GError **error);
