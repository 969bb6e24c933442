#include "load/gmon/remarks.h"

#include <glib/gi18n.h>

#include "model/notice.h"

/* A job that failed can leave thousands of bad files; past these, they are only counted. */
#define MOST_FILES_NAMED 20
/* An earlier job leaves as many of another build, all for one reason. */
#define MOST_MISMATCHES_NAMED 3

/* Returns whether it has spoken for all of them. */
static gboolean sum_up_mismatches(const GArray *readings, GPtrArray *notices)
{
    const GmsReading *first = NULL;
    guint count = 0;

    for (guint i = 0; i < readings->len; i++) {
        const GmsReading *reading = &g_array_index(readings, GmsReading, i);

        if (gms_reading_is_mismatch(reading) && count++ == 0)
            first = reading;
    }
    if (count <= MOST_MISMATCHES_NAMED)
        return FALSE;

    gms_notices_add(
        notices, "skipped-file", GMS_NOTICE_WARNING, _("The results are those of the other files."),
        ngettext("Skipped %u file that another build or program wrote, such as %s.",
                 "Skipped %u files that another build or program wrote, such as %s.", count),
        count, first->run.input->name);
    return TRUE;
}

/* Returns whether there was something to say. */
static gboolean remark_on_file(const GmsReading *reading, GPtrArray *notices)
{
    const char *name = reading->run.input->name;
    g_autofree char *intact = reading->damaged ? g_format_size(reading->intact) : NULL;

    if (reading->error)
        gms_notices_add_skipped(notices, reading->error);
    else if (reading->cut_short)
        gms_notices_add(
            notices, "cut-short", GMS_NOTICE_WARNING,
            _("Copy it again, or check that the disk was not full."),
            _("%s is cut short. What it holds is used, but calls or samples are missing."), name);
    else if (reading->damaged)
        gms_notices_add(notices, "damaged-file", GMS_NOTICE_WARNING,
                        _("Copy it again, as a binary file."),
                        _("%s is damaged. Only its first %s could be used."), name, intact);
    return reading->error || reading->cut_short || reading->damaged;
}

void gms_remark_on_readings(const GArray *readings, GPtrArray *notices)
{
    const GmsReading *forced = NULL, *assumed = NULL;
    gboolean summed_up = sum_up_mismatches(readings, notices);
    guint named = 0, unnamed = 0;

    for (guint i = 0; i < readings->len; i++) {
        const GmsReading *reading = &g_array_index(readings, GmsReading, i);

        if (summed_up && gms_reading_is_mismatch(reading))
            continue;
        if (named < MOST_FILES_NAMED)
            named += remark_on_file(reading, notices);
        else
            unnamed += reading->error || reading->cut_short || reading->damaged;
        if (reading->mismatch && !forced)
            forced = reading;
        if (reading->rate_assumed && !assumed)
            assumed = reading;
    }
    if (unnamed > 0)
        gms_notices_add(notices, "skipped-file", GMS_NOTICE_WARNING,
                        _("Check that the job ended normally."),
                        ngettext("%u more file was skipped or is incomplete.",
                                 "%u more files were skipped or are incomplete.", unnamed),
                        unnamed);
    if (forced)
        gms_notices_add(notices, "mismatch", GMS_NOTICE_WARNING,
                        _("Use the executable that made the profile, or run this one again."),
                        /* Translators: %s is a whole message that names a file and the cause. */
                        _("Names and lines are probably wrong. %s."), forced->mismatch->message);
    if (assumed)
        gms_notices_add(
            notices, "assumed-rate", GMS_NOTICE_INFO,
            _("If that is wrong, give the rate with --rate. Shares are right either way."),
            _("%s does not say how often it was sampled; 100 times a second is assumed."),
            assumed->run.input->name);
}
