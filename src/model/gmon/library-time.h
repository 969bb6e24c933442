#pragma once

#include "model/notice.h"
#include "model/tally.h"

/* A gmon file has no samples in shared libraries, but it has clues: samples in a call's stub, where
 * it returns to, and beside it in a loop. Those are a few instructions, so a library function that
 * leaves any clue at all has taken many times as long. Profiles of other kinds have no clues. */

typedef struct {
    double samples, all_samples; /* in clues, and everywhere */
    char *names;                 /* "pow, exp": safe to show; NULL unless the calls matter */
    guint32 function;            /* that makes most of those calls, or GMS_NONE */
    guint32 odd_rank;            /* the index of one that has far more clues than the others, which
                                    the names are then of; or GMS_NONE */
} GmsLibraryTime;

GmsLibraryTime gms_library_time_find(const GmsProfile *profile, const GmsRankSet *ranks);
void gms_library_time_clear(GmsLibraryTime *time);
void gms_library_time_add_notice(const GmsTally *tally, GPtrArray *notices);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsLibraryTime, gms_library_time_clear)
