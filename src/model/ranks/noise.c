#include "model/ranks/noise.h"

#include <math.h>

static double deviance_term(double seen, double expected)
{
    return seen > 0 ? seen * log(seen / expected) : 0;
}

/* The signed root of the likelihood ratio, for how the samples split between the two sides. */
double gms_noise_score(GmsMeasure a, GmsMeasure b)
{
    if (a.sample_cost <= 0 || b.sample_cost <= 0)
        return 0;

    double in_b = b.cost / b.sample_cost, all = in_b + a.cost / a.sample_cost;
    double expected = all * a.sample_cost / (a.sample_cost + b.sample_cost);
    double excess = in_b - expected;
    if (fabs(excess) <= 0.5)
        return 0;

    in_b -= copysign(0.5, excess); /* counts are whole, and the normal curve is not */
    double deviance = deviance_term(in_b, expected) + deviance_term(all - in_b, all - expected);
    return copysign(sqrt(2 * MAX(deviance, 0)), excess);
}

double gms_noise_limit(double n_tests)
{
    double chance = GMS_FALSE_ALARM_RATE / MAX(n_tests, 1), low = 0, high = 16;

    while (high - low > 1e-4) {
        double middle = (low + high) / 2;
        if (erfc(middle / G_SQRT2) > chance)
            low = middle;
        else
            high = middle;
    }
    return high;
}

/* The lower end of Wilson's interval. */
double gms_noise_least_share(double samples, double all_samples, double n_tests)
{
    if (samples <= 0 || all_samples <= 0)
        return 0;

    double z = gms_noise_limit(n_tests), rest = MAX(1 - samples / all_samples, 0);
    return (samples + z * z / 2 - z * sqrt(samples * rest + z * z / 4)) / (all_samples + z * z);
}
