#pragma once

#include "model/tally.h"

/* What a report or a drawing is of, as facts that each stand alone and are safe to show. */

#define GMS_FACT_SEPARATOR " · "

/* "8.77 s sampled inside this executable · 877 samples · sum of 8 ranks" */
char *gms_caption_of_tally(const GmsTally *tally);
/* The same for one side of a comparison with other, after what tells it apart: "old · heat · …" */
char *gms_caption_of_side(const GmsTally *tally, const GmsTally *other);
/* The name of the folder or archive that the run came from. */
char *gms_caption_of_origin(const GmsProfile *profile);
/* "sum of 8 ranks" */
char *gms_caption_of_rank_count(guint32 count, GmsCombine combine);
