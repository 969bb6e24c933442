#pragma once

#include <stdio.h>

#include "formats/gmon.h"

/* Writes a tagged gmon file. What does not fit one record goes into further ones, which readers
 * add up. */

void gms_gmon_write_header(FILE *stream, GmsGmonTarget target);
/* samples has binning->n_bins counts, and is used up. has_arcs is about the whole file. */
void gms_gmon_write_histogram(FILE *stream, GmsGmonTarget target, const GmsBinning *binning,
                              guint32 rate, guint64 *samples, gboolean has_arcs);
void gms_gmon_write_arc(FILE *stream, GmsGmonTarget target, GmsGmonRecord arc);
void gms_gmon_write_block(FILE *stream, GmsGmonTarget target, GmsGmonRecord block);
