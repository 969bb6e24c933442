#include "model/gmon/sum.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/output.h"
#include "base/sort.h"
#include "formats/gmon-writer.h"
#include "model/gmon/gmon-source.h"

static const GmsHistogramShape *shape_at(const GmsProfile *profile, guint32 index)
{
    return &g_array_index(profile->gmon->shapes, GmsHistogramShape, index);
}

/* The size of the file, near enough to refuse one that could not be read back. */
static double estimate_size(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    double size = 0;

    for (guint32 s = 0; s < profile->gmon->shapes->len; s++)
        size = MAX(size, 2.0 * shape_at(profile, s)->binning.n_bins);
    for (guint32 s = 0; s < profile->n_sites; s++)
        size += 21 * ceil((double)tally->site_calls[s] / G_MAXINT32);
    return size;
}

static gboolean check_fits_one_file(const GmsTally *tally, const char *path, GError **error)
{
    const GmsProfile *profile = tally->profile;

    if (profile->n_ranks == 0 || profile->samples)
        return gms_fail(error, GMS_ERROR_INVALID, path, _("there is no gmon file to add up"));
    for (guint32 s = 0; s < profile->gmon->shapes->len; s++) {
        const GmsHistogramShape *shape = shape_at(profile, s), *first = shape_at(profile, 0);

        if (shape->module != first->module)
            return gms_fail(
                error, GMS_ERROR_UNSUPPORTED, path,
                _("a gmon file cannot hold a library’s profile too; save an archive instead"));
        if (shape->rate != first->rate || shape->rate != floor(shape->rate) ||
            shape->rate > G_MAXINT32)
            return gms_fail(
                error, GMS_ERROR_UNSUPPORTED, path,
                _("a gmon file has one whole number as its rate, and these profiles have "
                  "not; save an archive instead"));
    }
    if (estimate_size(tally) > GMS_MAX_GMON_BYTES)
        return gms_fail(error, GMS_ERROR_LIMIT, path,
                        _("the sum is too large for a gmon file; save an archive instead"));
    return TRUE;
}

static void write_histograms(FILE *stream, const GmsTally *tally, GmsGmonTarget target,
                             gboolean has_arcs)
{
    const GmsProfile *profile = tally->profile;
    guint32 count = profile->gmon->shapes->len;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + 1);

    for (guint32 s = 0; s < count; s++)
        order[s] = (GmsKeyed){shape_at(profile, s)->binning.low, s};
    gms_sort_keyed(order, count);
    for (guint32 i = 0; i < count; i++) {
        const GmsHistogramShape *shape = shape_at(profile, order[i].id);
        g_autofree guint64 *samples = g_new0(guint64, shape->binning.n_bins);

        for (guint32 b = 0; b < profile->gmon->n_bins; b++)
            if (profile->gmon->bins[b].histogram == order[i].id)
                samples[profile->gmon->bins[b].index] = gms_tally_bin_samples(tally)[b];
        gms_gmon_write_histogram(stream, target, &shape->binning, shape->rate, samples, has_arcs);
    }
}

/* The sites that were taken, by address. */
static GmsKeyed *order_sites(const GmsTally *tally, guint32 *count)
{
    const GmsCallSite *sites = tally->profile->sites;
    GmsKeyed *order = g_new(GmsKeyed, tally->profile->n_sites + 1);

    *count = 0;
    for (guint32 s = 0; s < tally->profile->n_sites; s++)
        if (tally->site_calls[s] > 0)
            order[(*count)++] = (GmsKeyed){sites[s].to, s};
    gms_sort_keyed(order, *count);
    for (guint32 i = 0; i < *count; i++)
        order[i].key = sites[order[i].id].from;
    gms_sort_keyed(order, *count);
    return order;
}

gboolean gms_sum_save(const GmsProfile *profile, const GmsRankSet *ranks, const char *path,
                      GError **error)
{
    g_autoptr(GmsTally) tally =
        gms_tally_new((GmsProfile *)profile, &(GmsQuery){.ranks = (GmsRankSet *)ranks});

    if (!check_fits_one_file(tally, path, error))
        return FALSE;
    g_autoptr(GmsOutput) output = gms_output_renew(path, gms_kind_is_gmon, error);
    if (!output)
        return FALSE;

    FILE *stream = gms_output_get_stream(output);
    GmsGmonTarget target = profile->gmon->target;
    gboolean has_arcs = FALSE;
    guint32 count = 0;
    g_autofree GmsKeyed *order = order_sites(tally, &count);

    for (guint32 i = 0; i < count; i++)
        has_arcs |= profile->sites[order[i].id].kind != GMS_CALL_BLOCK;
    gms_gmon_write_header(stream, target);
    write_histograms(stream, tally, target, has_arcs);
    for (guint32 i = 0; i < count; i++) {
        const GmsCallSite *site = &profile->sites[order[i].id];
        GmsGmonRecord record = {site->from, site->to, tally->site_calls[order[i].id]};

        (site->kind == GMS_CALL_BLOCK ? gms_gmon_write_block : gms_gmon_write_arc)(stream, target,
                                                                                   record);
    }
    return gms_output_commit(output, error);
}
