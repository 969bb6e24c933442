#pragma once

#include <stdio.h>

#include "model/tally.h"

/* What `gmonscope-cli gprof` prints: the reports of GNU gprof. */

typedef enum {
    GMS_GPROF_FLAT,
    GMS_GPROF_GRAPH,
    GMS_GPROF_SOURCE,
    GMS_GPROF_COUNTS,
    GMS_GPROF_TIME, /* no part of the report: whose time flows to their callers */
    GMS_GPROF_N_CHOICES,
} GmsGprofChoice;

/* Both of GmsSymspec. With any in only, those are chosen; else all but those in except. */
typedef struct {
    GPtrArray *only, *except;
} GmsGprofSpecs;

/* The languages whose symbols are turned into names, in the order of GMS_GPROF_STYLES. */
typedef enum {
    GMS_DEMANGLE_AUTO,
    GMS_DEMANGLE_NONE,
    GMS_DEMANGLE_CXX,
    GMS_DEMANGLE_JAVA,
    GMS_DEMANGLE_ADA,
    GMS_DEMANGLE_D,
    GMS_DEMANGLE_RUST,
} GmsDemangleStyle;

#define GMS_GPROF_STYLES "auto, none, gnu-v3, java, gnat, dlang, rust"

typedef struct {
    gboolean file_info, flat, graph, counts, source; /* the parts to print */
    gboolean traditional;                            /* the layout of BSD's gprof */
    gboolean brief;
    gboolean by_line;
    gboolean unused;    /* list functions without samples or calls too */
    gboolean no_static; /* charge static functions to the global one before them */
    gboolean full_paths;
    gboolean places_in_names;
    gboolean static_calls;   /* add the calls that the code has, but that were never made */
    gboolean all_lines;      /* by line, repeat a count on the lines that follow it */
    gboolean separate_files; /* write each annotated source to NAME-ann, in the current folder */
    guint width;             /* of the index */
    guint min_count;         /* a line that ran less often is marked as never run */
    guint table_length;      /* of each source's list of top lines */
    GmsDemangleStyle demangle;
    GmsGprofSpecs specs[GMS_GPROF_N_CHOICES];
    GPtrArray *cuts;    /* of GmsSymspec with two ends: the arcs to leave out */
    GPtrArray *notices; /* writing adds those about symspecs and sources */
} GmsGprofSettings;

/* Those of `gprof EXE GMON`: flat profile, call graph and index. */
GmsGprofSettings *gms_gprof_settings_new(void);
void gms_gprof_settings_free(GmsGprofSettings *settings);

/* Writes a report in GNU gprof's layout. settings may be NULL for the usual ones. It is slow on a
 * large program, and may run on any thread. Only file_info and separate_files can make it fail. */
gboolean gms_gprof_write(const GmsTally *tally, const GmsGprofSettings *settings, FILE *stream,
                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsGprofSettings, gms_gprof_settings_free)
