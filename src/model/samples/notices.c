/* What to know before trusting the numbers of a sampled profile. */
#include "model/samples/sample-source.h"

#include <glib/gi18n.h>

#include "model/trust.h"

void gms_samples_add_notices(const GmsTally *tally, GPtrArray *notices)
{
    const GmsQuery *query = &tally->query;

    if (tally->samples == 0 && (query->threads || query->from > 0 || query->to > 0))
        gms_notices_add(notices, "no-time", GMS_NOTICE_WARNING,
                        _("Choose more threads or a longer time."),
                        _("No sample falls in what was chosen."));
    else if (tally->samples == 0)
        gms_notices_add(notices, "no-time", GMS_NOTICE_WARNING,
                        _("Run for longer, or record at a higher rate."),
                        _("No sample was taken."));
    gms_trust_check_sample_count(tally, notices);
    gms_trust_check_overhead(tally, notices);
}
