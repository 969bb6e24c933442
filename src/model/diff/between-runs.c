#include "model/diff/between-runs.h"

#include <math.h>

#include "model/diff/side.h"
#include "model/ranks/noise.h"
#include "model/ranks/statistics.h"

/* Of a sampled time. tests/bench/false-alarms measures what it lets through. */
#define MOST_DRIFT 0.035

/* The chance that |t| stays below sqrt(freedom) * tan(angle), by its finite series. */
static double student_within(double angle, guint32 freedom)
{
    gboolean is_odd = freedom % 2;
    double term = is_odd ? cos(angle) : 1, sum = 0;

    for (guint32 power = is_odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= pow(cos(angle), 2) * (power + 1) / (power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double gms_student_limit(double chance, guint32 freedom)
{
    double low = 0, high = G_PI_2;

    while (high - low > 1e-12) {
        double middle = (low + high) / 2;
        if (1 - student_within(middle, freedom) > chance)
            low = middle;
        else
            high = middle;
    }
    return sqrt(freedom) * tan(low);
}

GmsRunsTest gms_runs_test_new(const GmsDiff *diff, guint32 n_tests, gboolean is_sampled)
{
    double chance = GMS_REPEATS_FALSE_ALARM_RATE / MAX(n_tests, 1);
    guint32 freedom = diff->before_side->n_runs + diff->after_side->n_runs - 2;

    return (GmsRunsTest){diff, is_sampled, gms_student_limit(chance, freedom),
                         gms_noise_limit(GMS_FALSE_ALARM_RATE / chance)};
}

/* The variance that sampling gives a side's mean. A timer ticks evenly, so the whole is only
 * rounded to a sample, and a part of it gets a binomial share. */
static double sampling_variance(const GmsDiffSide *side, double cost)
{
    double sample = side->mean.sample_cost * side->mean.scale;
    double rest = MAX(1 - gms_tally_share(&side->mean, cost), 0);

    return (cost * sample * rest + sample * sample / 4) / side->n_runs;
}

void gms_runs_test_judge(const GmsRunsTest *test, GmsChange *change, const double *before,
                         const double *after)
{
    const GmsDiffSide *old = test->diff->before_side, *new = test->diff->after_side;
    double squares = old->n_runs * pow(gms_moments(before, old->n_runs).deviation, 2) +
                     new->n_runs *pow(gms_moments(after, new->n_runs).deviation, 2);
    double spread = squares / (old->n_runs + new->n_runs - 2);
    /* A side's runs are made one after another, so they share the machine's load of that moment,
     * which more runs do not average out. It is taken to drift as far as they spread. */
    double drift = spread, least_variance = 0;

    if (test->is_sampled) {
        drift = MIN(drift, pow(MOST_DRIFT * (change->before_cost + change->after_cost) / 2, 2));
        /* Runs with few samples can agree exactly, by chance. */
        least_variance = sampling_variance(old, change->before_cost) +
                         sampling_variance(new, change->after_cost);
    }

    double variance = spread / old->n_runs + spread / new->n_runs + 2 * drift;
    change->margin =
        MAX(test->student_limit * sqrt(variance), test->normal_limit * sqrt(least_variance));
    change->significant = fabs(change->cost) > change->margin;
}
