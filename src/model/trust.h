#pragma once

#include "model/notice.h"
#include "model/tally.h"

/* Every GmsNotice that applies to a tally, its profile's own included, warnings first. */
GPtrArray *gms_trust_check(const GmsTally *tally);

/* The checks that every source makes. */
void gms_trust_check_sample_count(const GmsTally *tally, GPtrArray *notices);
void gms_trust_check_overhead(const GmsTally *tally, GPtrArray *notices);
/* The cure for what only a recording can tell: a sentence with the command. */
char *gms_trust_offer_recording(const GmsProfile *profile);
/* Whether so many of a tally's samples are worth a notice. */
gboolean gms_trust_is_notable(const GmsTally *tally, double samples);
