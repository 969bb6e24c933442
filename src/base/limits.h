#pragma once

#include <glib.h>

/* Input past these is refused before anything is allocated for it. See docs/formats.md. */
#define GMS_MAX_FILES 1048576
#define GMS_MAX_GMON_BYTES (G_GUINT64_CONSTANT(2) << 30)
#define GMS_MAX_RECORDING_BYTES (G_GUINT64_CONSTANT(2) << 30)
#define GMS_MAX_PERF_DATA_BYTES (G_GUINT64_CONSTANT(256) << 30)
#define GMS_MAX_PERF_SAMPLES 100000000
#define GMS_MAX_PERF_THREADS 4000000
#define GMS_MAX_PROGRAM_BYTES (G_GUINT64_CONSTANT(16) << 30)
#define GMS_MAX_TEXT_BYTES (G_GUINT64_CONSTANT(256) << 20)
#define GMS_MAX_SOURCE_BYTES (G_GUINT64_CONSTANT(64) << 20)
#define GMS_MAX_SYMBOL_BYTES (1 << 20)

/* A deeper stack keeps its innermost frames, and is marked as cut short. */
#define GMS_MAX_STACK_DEPTH 4096
