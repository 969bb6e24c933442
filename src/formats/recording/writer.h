#pragma once

#include "formats/trace.h"

/* A whole trace as a recording. */
GBytes *gms_recording_encode(const GmsTrace *trace);

/* Encodes a trace piece by piece while it grows. The pieces, one after another, are a recording. */
typedef struct _GmsRecordingWriter GmsRecordingWriter;

/* The trace must outlive the writer. */
GmsRecordingWriter *gms_recording_writer_new(GmsTrace *trace);
void gms_recording_writer_free(GmsRecordingWriter *writer);

/* Returns all that was added to the trace or changed in it since the last piece. Samples and
 * resident sizes are taken out of the trace, so that a long run does not fill the memory. A
 * module's image is left out until a location lies in it. A file without its last piece is cut
 * short. */
GBytes *gms_recording_writer_take_piece(GmsRecordingWriter *writer, gboolean last);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsRecordingWriter, gms_recording_writer_free)
