#pragma once

#include <stdio.h>

#include "model/tally.h"

/* Writes a tally in pprof's format, with lines and inlined frames, so that a reader needs none of
 * the modules. */
gboolean gms_export_pprof(const GmsTally *tally, FILE *stream, GError **error);
