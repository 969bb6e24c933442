#include <glib/gi18n.h>

#include "base/text.h"
#include "model/job/loader.h"

static const struct {
    const char *id, *title, *description;
} metric_names[GMS_N_RATES] = {
    [GMS_RATE_IPC] = {"instructions_per_cycle", N_("Instr./Cycle"),
                      N_("Instructions completed per processor cycle")},
    [GMS_RATE_L1_MISS_RATE] = {"l1_miss_rate", N_("L1 Misses"),
                               N_("The share of loads that missed the level 1 data cache")},
    [GMS_RATE_CACHE_MISS_RATE] = {"cache_miss_rate", N_("Cache Misses"),
                                  N_("The share of accesses to the last level of cache that "
                                     "missed it")},
    [GMS_RATE_TLB_MISS_RATE] = {"tlb_miss_rate", N_("TLB Misses"),
                                N_("The share of data accesses that missed the TLB")},
    [GMS_RATE_FLOPS] = {"flops", N_("Floating Point"),
                        N_("Floating-point operations per second, of the kinds that were "
                           "counted")},
};

/* In the names of perf, PAPI, POWER, Intel, AMD and Arm. For each rank the first that it counted
 * wins. */
static const struct {
    GmsCounterRate metric;
    const char *dividend, *divisor, *more_divisor;
} ratios[] = {
    {GMS_RATE_IPC, "instructions", "cycles", NULL},
    {GMS_RATE_IPC, "instructions", "cpu-cycles", NULL},
    {GMS_RATE_IPC, "papi_tot_ins", "papi_tot_cyc", NULL},
    {GMS_RATE_IPC, "pm_run_inst_cmpl", "pm_run_cyc", NULL},
    {GMS_RATE_IPC, "pm_inst_cmpl", "pm_run_cyc", NULL},
    {GMS_RATE_IPC, "pm_inst_cmpl", "pm_cyc", NULL},
    {GMS_RATE_IPC, "inst_retired.any", "cpu_clk_unhalted.thread", NULL},
    {GMS_RATE_IPC, "inst_retired", "cpu_cycles", NULL},
    {GMS_RATE_L1_MISS_RATE, "l1-dcache-load-misses", "l1-dcache-loads", NULL},
    {GMS_RATE_L1_MISS_RATE, "papi_l1_ldm", "papi_ld_ins", NULL},
    {GMS_RATE_L1_MISS_RATE, "papi_l1_dcm", "papi_l1_dca", NULL},
    {GMS_RATE_L1_MISS_RATE, "pm_ld_miss_l1", "pm_ld_ref_l1", NULL},
    {GMS_RATE_L1_MISS_RATE, "l1d_cache_refill", "l1d_cache", NULL},
    {GMS_RATE_CACHE_MISS_RATE, "cache-misses", "cache-references", NULL},
    {GMS_RATE_CACHE_MISS_RATE, "llc-load-misses", "llc-loads", NULL},
    {GMS_RATE_CACHE_MISS_RATE, "papi_l3_tcm", "papi_l3_tca", NULL},
    {GMS_RATE_TLB_MISS_RATE, "dtlb-load-misses", "dtlb-loads", NULL},
    {GMS_RATE_TLB_MISS_RATE, "dtlb-load-misses", "l1-dcache-loads", NULL},
    {GMS_RATE_TLB_MISS_RATE, "papi_tlb_dm", "papi_lst_ins", NULL},
    {GMS_RATE_TLB_MISS_RATE, "papi_tlb_dm", "papi_ld_ins", "papi_sr_ins"},
    {GMS_RATE_TLB_MISS_RATE, "pm_dtlb_miss", "pm_ld_ref_l1", "pm_st_ref_l1"},
    {GMS_RATE_TLB_MISS_RATE, "l1d_tlb_refill", "l1d_tlb", NULL},
};

/* The events of one family add up. The first family that a rank counted wins. */
static const struct {
    guint family;
    const char *event;
    double operations;
    const char *within; /* an event that includes this one, and so replaces it */
} flop_events[] = {
    {0, "papi_fp_ops", 1, NULL},
    {1, "papi_sp_ops", 1, NULL},
    {1, "papi_dp_ops", 1, NULL},
    {2, "retired_sse_avx_flops.any", 1, NULL},
    {3, "fp_ret_sse_avx_ops.all", 1, NULL},
    {4, "fp_arith.scalar", 1, NULL},
    {4, "fp_arith.4_flops", 4, NULL},
    {4, "fp_arith.8_flops", 8, NULL},
    {4, "fp_arith.scalar_single", 1, "fp_arith.scalar"},
    {4, "fp_arith.scalar_double", 1, "fp_arith.scalar"},
    {4, "fp_arith.128b_packed_double", 2, NULL},
    {4, "fp_arith.128b_packed_single", 4, "fp_arith.4_flops"},
    {4, "fp_arith.256b_packed_double", 4, "fp_arith.4_flops"},
    {4, "fp_arith.256b_packed_single", 8, "fp_arith.8_flops"},
    {4, "fp_arith.512b_packed_double", 8, "fp_arith.8_flops"},
    {4, "fp_arith.512b_packed_single", 16, NULL},
    {5, "pm_1flop_cmpl", 1, NULL},
    {5, "pm_2flop_cmpl", 2, NULL},
    {5, "pm_4flop_cmpl", 4, NULL},
    {5, "pm_8flop_cmpl", 8, NULL},
    {6, "pm_flop_cmpl", 1, NULL},
    {7, "pm_flop", 1, NULL},
};

typedef struct {
    char *event; /* in lower case, and spelt as in the tables above */
    char *scope; /* the unit that counted and the modifiers: "cpu_core u" */
} Event;

/* Indices of counters, with GMS_NONE for a missing more_divisor. */
typedef struct {
    GmsCounterRate metric;
    guint32 dividend, divisor, more_divisor;
} Ratio;

typedef struct {
    GArray *ratios;
    guint32 flop_counters[G_N_ELEMENTS(flop_events)];
} Plan;

/* Takes "perf::cycles", "cycles:u", "cpu_core/cycles/u" and "FP_ARITH:SCALAR_DOUBLE". */
static Event split_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    char *event = lower, *unit = "", *modifiers = "", *mark;

    if ((mark = strstr(event, "::")))
        event = mark + 2;
    if ((mark = strchr(event, '/'))) {
        *mark = '\0';
        unit = event;
        event = mark + 1;
        mark = strchr(event, '/');
    }
    if (!mark)
        mark = strrchr(event, ':');
    if (mark && !mark[1 + strspn(mark + 1, "ukhigpsdweb")]) {
        *mark = '\0';
        modifiers = mark + 1;
    }

    GString *spelt = g_string_new(g_strdelimit(event, ":", '.'));
    g_string_replace(spelt, "fp_arith_inst_retired.", "fp_arith.", 1);
    g_string_replace(spelt, "fp_arith_ops_retired.", "fp_arith.", 1);
    return (Event){g_string_free(spelt, FALSE), g_strconcat(unit, " ", modifiers, NULL)};
}

/* scope may be NULL for any. */
static guint32 find_event(const Event *events, guint32 count, const char *event, const char *scope)
{
    for (guint32 i = 0; event && i < count; i++)
        if (g_str_equal(events[i].event, event) && (!scope || g_str_equal(events[i].scope, scope)))
            return i;
    return GMS_NONE;
}

/* Only events of one scope make a ratio: user instructions over all cycles would mislead. */
static void plan_ratios(Plan *plan, const Event *events, guint32 count)
{
    enum { MOST_SCOPES = 8 };

    for (guint r = 0; r < G_N_ELEMENTS(ratios); r++) {
        for (guint32 i = 0, n_scopes = 0; i < count && n_scopes < MOST_SCOPES; i++) {
            if (!g_str_equal(events[i].event, ratios[r].dividend))
                continue;
            n_scopes++;

            Ratio ratio = {ratios[r].metric, i,
                           find_event(events, count, ratios[r].divisor, events[i].scope),
                           find_event(events, count, ratios[r].more_divisor, events[i].scope)};
            if (ratio.divisor != GMS_NONE &&
                (!ratios[r].more_divisor || ratio.more_divisor != GMS_NONE))
                g_array_append_val(plan->ratios, ratio);
        }
    }
}

static double count_operations(const Plan *plan, const double *values)
{
    double sum = 0;
    gboolean has_family = FALSE;

    for (guint i = 0; i < G_N_ELEMENTS(flop_events); i++) {
        if (plan->flop_counters[i] != GMS_NONE) {
            sum += values[plan->flop_counters[i]] * flop_events[i].operations;
            has_family = TRUE;
        }
        if (i + 1 < G_N_ELEMENTS(flop_events) && flop_events[i + 1].family == flop_events[i].family)
            continue;
        if (has_family && !isnan(sum))
            return sum;
        sum = 0;
        has_family = FALSE;
    }
    return NAN;
}

static void derive(GmsCounterRegion *region, const Plan *plan, const double *values, double seconds,
                   double *metrics)
{
    for (guint i = 0; i < GMS_N_RATES; i++)
        metrics[i] = NAN;
    for (guint i = 0; i < plan->ratios->len; i++) {
        const Ratio *ratio = &g_array_index(plan->ratios, Ratio, i);
        double divisor = values[ratio->divisor] +
                         (ratio->more_divisor == GMS_NONE ? 0 : values[ratio->more_divisor]);

        if (isnan(metrics[ratio->metric]) && divisor > 0)
            metrics[ratio->metric] = values[ratio->dividend] / divisor;
    }
    if (seconds > 0)
        metrics[GMS_RATE_FLOPS] = count_operations(plan, values) / seconds;
    for (guint i = 0; i < GMS_N_RATES; i++)
        region->has_metric[i] |= !isnan(metrics[i]);
}

void gms_counter_region_derive(GmsCounterRegion *region, guint32 n_ranks)
{
    guint32 count = region->n_counters;
    g_autofree Event *events = g_new(Event, count);
    g_autoptr(GArray) planned = g_array_new(FALSE, FALSE, sizeof(Ratio));
    Plan plan = {.ratios = planned};

    for (guint32 i = 0; i < count; i++)
        events[i] = split_name(region->names[i]);
    plan_ratios(&plan, events, count);
    for (guint i = 0; i < G_N_ELEMENTS(flop_events); i++)
        plan.flop_counters[i] = find_event(events, count, flop_events[i].within, NULL) == GMS_NONE
                                    ? find_event(events, count, flop_events[i].event, NULL)
                                    : GMS_NONE;
    for (guint32 i = 0; i < count; i++) {
        g_free(events[i].event);
        g_free(events[i].scope);
    }

    region->metrics = g_new(double, (gsize)n_ranks *GMS_N_RATES);
    for (gsize rank = 0; rank < n_ranks; rank++)
        derive(region, &plan, region->values + rank * count, region->seconds[rank],
               region->metrics + rank * GMS_N_RATES);
    derive(region, &plan, region->means, region->mean_seconds, region->mean_metrics);
}

const char *gms_counter_rate_id(GmsCounterRate metric)
{
    return metric_names[metric].id;
}

const char *gms_counter_rate_title(GmsCounterRate metric)
{
    return _(metric_names[metric].title);
}

const char *gms_counter_rate_description(GmsCounterRate metric)
{
    return _(metric_names[metric].description);
}

char *gms_counter_rate_format(GmsCounterRate metric, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    guint prefix = 0;

    if (isnan(value))
        return g_strdup("–");
    if (metric == GMS_RATE_IPC)
        return g_strdup_printf("%.2f", value);
    /* A TLB that misses once in a thousand already hurts. */
    if (metric != GMS_RATE_FLOPS && value > 0 && value < 0.00995)
        return g_strdup_printf("%.*f%%", value < 0.000995 ? 3 : 2, 100 * value);
    if (metric != GMS_RATE_FLOPS)
        return g_strdup(gms_format_percent(value).text);
    for (; value >= 999.995 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
        value /= 1000;
    return g_strdup_printf("%.*f %sflop/s", prefix > 0 ? 2 : 0, value, prefixes[prefix]);
}
