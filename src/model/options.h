#pragma once

#include <glib.h>

/* How files are found and read. Both programs take these as options. */
typedef struct {
    GStrv source_dirs;
    GStrv source_maps; /* each "OLD=NEW" */
    GStrv debug_dirs;
    GStrv module_dirs;
    GStrv known_executables; /* tried before those nearby, when none is given */
    char *ranks;             /* "1-4,6", or NULL for all; see gms_rank_set_parse() */
    char *gcov_tool;         /* NULL for "gcov" */
    double rate;             /* samples per second, or 0 for what each file says */
    gboolean force;          /* accept an executable that does not match */
    gboolean debuginfod;     /* download the debug files and sources that are missing */
    gboolean copy_programs;  /* see GmsProgramOptions.copy */
    gboolean pool_runs;      /* take the files of repeated runs as the ranks of one, to sum them */
    gboolean baseline;       /* read the earlier side of a saved comparison */
} GmsOptions;

GmsOptions *gms_options_new(void);
GmsOptions *gms_options_copy(const GmsOptions *options);
void gms_options_free(GmsOptions *options);

/* Adds those that the user can set to the main group. */
void gms_options_add_to_context(GmsOptions *options, GOptionContext *context);
/* After parsing: refuses bad values with GMS_ERROR_USAGE, and makes folders absolute. */
gboolean gms_options_finish(GmsOptions *options, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsOptions, gms_options_free)
