#pragma once

#include <stdio.h>

#include "model/tally.h"

/* What `gmonscope-cli gprof` prints: the reports of GNU gprof. */

typedef enum {
    GMS_GPROF_FLAT,
    GMS_GPROF_GRAPH,
    GMS_GPROF_SOURCE,
    GMS_GPROF_TIME, /* no part of the report: whose time flows to their callers */
    GMS_GPROF_N_CHOICES,
} GmsGprofChoice;

/* Both of GmsSymspec. With any in only, those are chosen; else all but those in except. */
typedef struct {
    GPtrArray *only, *except;
} GmsGprofSpecs;

typedef struct {
    gboolean flat, graph, source; /* the parts to print */
    gboolean brief;
    gboolean by_line;
    gboolean unused;    /* list functions without samples or calls too */
    gboolean no_static; /* charge static functions to the global one before them */
    gboolean full_paths;
    gboolean mangled;
    GmsGprofSpecs specs[GMS_GPROF_N_CHOICES];
    GPtrArray *cut_from, *cut_to; /* of GmsSymspec, in pairs: the arcs to leave out */
    GPtrArray *notices;           /* writing adds those about symspecs and sources */
} GmsGprofSettings;

/* Those of `gprof EXE GMON`: flat profile, call graph and index. */
GmsGprofSettings *gms_gprof_settings_new(void);
void gms_gprof_settings_free(GmsGprofSettings *settings);

/* Writes a report in GNU gprof's layout. settings may be NULL for the usual ones. It is slow on a
 * large program, and may run on any thread. */
void gms_gprof_write(const GmsTally *tally, const GmsGprofSettings *settings, FILE *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsGprofSettings, gms_gprof_settings_free)
