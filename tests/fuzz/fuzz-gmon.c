/* A gmon file, through the reader for every target and then through the whole model. */
#include "formats/gmon.h"
#include "fuzz/fuzz.h"
#include "load/load.h"
#include "model/analysis/analysis.h"
#include "support/support.h"

static void read_for_target(const uint8_t *data, size_t size, GmsGmonTarget target)
{
    g_autoptr(GmsGmon) gmon = gms_gmon_read(data, size, target, "input", NULL);

    for (guint h = 0; gmon && h < gmon->histograms->len; h++) {
        const GmsHistogram *histogram = &g_array_index(gmon->histograms, GmsHistogram, h);
        guint32 samples = 0;

        for (guint32 bin = 0;
             (bin = gms_histogram_next(histogram, bin, &samples)) < histogram->n_present; bin++)
            g_assert_cmpuint(samples, >, 0);
    }
    for (guint s = 0; gmon && s < gmon->spans->len; s++) {
        const GmsGmonSpan *span = &g_array_index(gmon->spans, GmsGmonSpan, s);
        gms_gmon_get_record(gmon, span, span->count - 1);
    }
}

static void analyse(const uint8_t *data, size_t size)
{
    static char *folder, *program;

    if (!folder) {
        folder = gms_test_make_folder();
        program = gms_test_path("corpus/x86_64-pie/routes");
    }
    g_autofree char *path = gms_test_write(folder, "gmon.out", data, size);
    g_autoptr(GmsProfile) profile = gms_profile_load((const char *[]){program, path, NULL},
                                                     &(GmsOptions){.force = TRUE}, NULL, NULL);
    if (!profile)
        return;

    g_autoptr(GmsScope) scope = gms_scope_new(profile);
    g_autoptr(GmsAnalysis) analysis = gms_analysis_new(scope, NULL, NULL);
    double samples = 0;
    for (guint32 i = 0; i < analysis->tally->n_active; i++)
        samples += analysis->tally->functions[analysis->tally->active[i]].self_samples;
    g_assert_cmpfloat_with_epsilon(samples, analysis->tally->samples, 0.01);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (guint i = 0; i < 4; i++)
        read_for_target(data, size, (GmsGmonTarget){i % 2 ? 4 : 8, i / 2, size % 2});
    if (gms_gmon_kind_of(data, size, size) != GMS_KIND_UNKNOWN)
        analyse(data, size);
    return 0;
}
