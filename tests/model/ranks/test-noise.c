#include <math.h>

#include "model/ranks/noise.h"
#include "model/ranks/statistics.h"
#include "simulation.h"
#include "suites.h"

/* From tables of the normal distribution. */
static void test_limits(void)
{
    g_assert_cmpfloat_with_epsilon(gms_noise_limit(1), 3.2905, 1e-3);
    g_assert_cmpfloat_with_epsilon(gms_noise_limit(1000), 4.8916, 1e-3);
}

static double poisson_chance(guint count, double mean)
{
    return exp(count * log(mean) - mean - lgamma(count + 1));
}

/* Adds up the exact chance of every pair of counts that passes, for one time at two rates. */
static void test_false_alarms_are_bounded(void)
{
    static const double means[] = {0.2, 1, 3, 10, 40}, ratios[] = {1, 7, 0.05};
    double limit = gms_noise_limit(1);

    for (guint i = 0; i < G_N_ELEMENTS(means) * G_N_ELEMENTS(ratios); i++) {
        double mean = means[i / G_N_ELEMENTS(ratios)], ratio = ratios[i % G_N_ELEMENTS(ratios)];
        double chance = 0;
        for (guint a = 0; a < 100; a++)
            for (guint b = 0; b < 420; b++)
                if (fabs(gms_noise_score((GmsMeasure){a, 1}, (GmsMeasure){b / ratio, 1 / ratio})) >
                    limit)
                    chance += poisson_chance(a, mean) * poisson_chance(b, mean * ratio);
        g_assert_cmpfloat(chance, <=, GMS_FALSE_ALARM_RATE);
        if (mean == 40)
            g_assert_cmpfloat(chance, >, GMS_FALSE_ALARM_RATE / 10);
    }
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void test_median(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double values[200];

    for (guint count = 1; count <= G_N_ELEMENTS(values); count++) {
        for (guint i = 0; i < count; i++)
            values[i] = gms_draw_poisson(random, count % 3 ? 100 : 1);
        double median = gms_median(values, count);
        qsort(values, count, sizeof *values, compare_doubles);
        g_assert_cmpfloat(median, ==, (values[(count - 1) / 2] + values[count / 2]) / 2);
    }
}

void add_noise_tests(void)
{
    g_test_add_func("/noise/limits", test_limits);
    g_test_add_func("/noise/false-alarms-are-bounded", test_false_alarms_are_bounded);
    g_test_add_func("/noise/median", test_median);
}
