#pragma once

#include <stdio.h>

#include "model/tally.h"

/* Writes a tally as folded stacks, whose counts are samples. With inlined, the functions that were
 * inlined have frames too, marked "_[i]" as the FlameGraph scripts expect. */
void gms_export_folded(const GmsTally *tally, gboolean inlined, FILE *stream);
