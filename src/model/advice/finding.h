#pragma once

#include "model/advice/advice.h"

/* What the rules of advice share. */

/* The most findings of one kind. */
#define GMS_MOST_OF_A_KIND 3

/* An empty GPtrArray of GmsFinding. */
GPtrArray *gms_findings_new(void);
/* Adds advice that speaks of nothing yet, for the caller to fill in. */
GmsFinding *gms_findings_add(GPtrArray *findings, const char *id, const char *next_step,
                             const char *title_format, ...) G_GNUC_PRINTF(4, 5);
void gms_findings_add_notice(GPtrArray *findings, const GmsNotice *notice);
/* Appends a sentence to the evidence. */
void gms_finding_add_evidence(GmsFinding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "react (react.c:10)", or the function alone if place has no file. */
char *gms_finding_describe_place(const GmsProfile *profile, guint32 function, GmsPlace place);
/* The time that a saving is a part of. */
typedef enum {
    GMS_OF_SAMPLED_TIME,
    GMS_OF_SUMMED_RANKS,
    GMS_OF_SLOWEST_RANK,
    GMS_OF_ELAPSED_TIME,
} GmsSavingBasis;

void gms_finding_set_saving(GmsFinding *finding, GmsSavingBasis basis, GmsUnit unit, double cost,
                            double whole);
/* The same for a part of a tally. */
void gms_advice_set_saving(GmsFinding *finding, const GmsTally *tally, double cost);
/* The same for a self cost. Where that is a guess, the evidence gets its range. */
void gms_advice_set_self_saving(GmsFinding *finding, const GmsTally *tally, double cost,
                                GmsRange range);
/* Whether cost is at least this share of the tally, even at the low end of its noise. */
gboolean gms_advice_surely_reaches(const GmsTally *tally, double cost, double share);

/* Returns whether a hot function is a library's, and was blamed on the own code that calls it. */
gboolean gms_advise_on_library_call(GPtrArray *findings, const GmsTally *tally, guint32 function);
void gms_advise_on_loops(GPtrArray *findings, const GmsTally *tally, const GmsLoops *loops);
void gms_advise_on_stacks(GPtrArray *findings, const GmsTally *tally);
/* The rules about ranks and MPI. spread may be NULL. */
void gms_advise_on_ranks(GPtrArray *findings, const GmsTally *tally, const GmsSpread *spread);
