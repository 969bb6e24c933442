/* Which rank one of the job's files is of. */
#include "base/text.h"
#include "formats/job/scan.h"
#include "model/job/loader.h"

/* The last run of digits between start and end. */
static guint32 last_number(const char *start, const char *end)
{
    while (end > start && !g_ascii_isdigit(end[-1]))
        end--;

    const char *digits = end;
    while (digits > start && g_ascii_isdigit(digits[-1]))
        digits--;
    return digits < end ? MIN(g_ascii_strtoull(digits, NULL, 10), GMS_NONE) : GMS_NONE;
}

/* The number in "rank3" or "rank_3". */
static guint32 labelled_number(const char *name)
{
    const char *digits = gms_scan(gms_scan_find(name, "rank"), "rank");

    if (!digits)
        return GMS_NONE;
    digits += strspn(digits, "_-.");
    return last_number(digits, digits + strspn(digits, "0123456789"));
}

guint32 gms_job_number_in_name(const GmsInput *input)
{
    if (input->rank >= 0)
        return MIN(input->rank, GMS_NONE);

    const char *name = gms_path_tail(input->name);
    g_autofree char *folder = g_path_get_dirname(input->name);
    guint32 number = labelled_number(name);
    if (number == GMS_NONE)
        number = labelled_number(gms_path_tail(folder));
    return number != GMS_NONE ? number : last_number(name, name + strlen(name));
}

gboolean gms_job_has_nameless_run(const GmsJobLoader *loader)
{
    const GmsRank *rank = loader->profile->ranks;

    return loader->profile->n_ranks == 1 &&
           (rank->pid >= 0 || gms_job_number_in_name(rank->input) != rank->number);
}

guint32 gms_job_find_rank(GmsJobLoader *loader, guint32 rank)
{
    guint32 index = rank == GMS_NONE ? GMS_NONE : gms_profile_find_rank(loader->profile, rank);

    if (index != GMS_NONE && (loader->profile->ranks_guessed || gms_job_has_nameless_run(loader)))
        loader->guessed = TRUE;
    return index;
}
