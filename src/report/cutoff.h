#pragma once

#include <glib.h>

/* --top and --cutoff: how much of a list to print. All zero prints the whole. */
typedef struct {
    guint top;         /* at most this many rows */
    double least;      /* only rows with this share, from 0 to 1 */
    double cumulative; /* stop after the row that brings the sum of shares to this */
} GmsCutoff;

/* Reads "2" or "1,80", in percent, into least and cumulative. Fails with GMS_ERROR_USAGE. */
gboolean gms_cutoff_parse(GmsCutoff *cutoff, const char *text, GError **error);
/* Reads "2.5" or "2.5%" as a fraction that is not negative. */
gboolean gms_percent_parse(const char *text, double *fraction);

/* A walk down one list: GmsCutter cutter = {.cutoff = cutoff}; */
typedef struct {
    GmsCutoff cutoff;
    guint taken;
    double sum;
} GmsCutter;

/* Whether the next row, which has this share, is printed. */
gboolean gms_cutter_take(GmsCutter *cutter, double share);
/* The same where shares overlap, as total times do: only self_share counts towards the sum. */
gboolean gms_cutter_take_total(GmsCutter *cutter, double share, double self_share);
