#pragma once

#include "load/samples/merge.h"

/* Gives a profile the metrics, processes, threads and series of its parts, which are in the order
 * of its ranks. The series are taken from them. */
void gms_load_trace_processes(GmsProfile *profile, GmsTracePart *parts);

/* The merged trace's module that the processes with the most cost ran, or GMS_NONE. Ask before the
 * series are taken. */
guint32 gms_trace_parts_find_executable(const GmsTracePart *parts, guint count, guint32 n_modules);
