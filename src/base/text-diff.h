#pragma once

#include <glib.h>

/* Which lines of two texts differ, as the diff program finds them. White space is ignored. */

enum { GMS_BEFORE, GMS_AFTER, GMS_N_SIDES };

/* Some lines that took the place of others. Either count may be 0. */
typedef struct {
    guint32 first[GMS_N_SIDES]; /* from 1; without lines, the next line after them */
    guint32 count[GMS_N_SIDES];
} GmsHunk;

/* A GArray of GmsHunk, in order. */
GArray *gms_text_diff(const char *before, const char *after, GError **error);
/* The number on the other side of a line of this side, or GMS_NONE if only this side has it. Lines
 * that were replaced by as many others are taken to be edited, one by one. */
guint32 gms_hunks_follow(const GArray *hunks, guint side, guint32 line);
