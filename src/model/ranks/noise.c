#include "model/ranks/noise.h"

#include <math.h>

/* A normal distribution's deviation over its median absolute deviation. */
#define DEVIATIONS_PER_MAD 1.4826

static double deviance_term(double seen, double expected)
{
    return seen > 0 ? seen * log(seen / expected) : 0;
}

/* The signed root of the likelihood ratio, for how the samples split between the two sides. */
double gms_noise_score(GmsMeasure a, GmsMeasure b)
{
    if (a.quantum <= 0 || b.quantum <= 0)
        return 0;

    double in_b = b.seconds / b.quantum, all = in_b + a.seconds / a.quantum;
    double expected = all * a.quantum / (a.quantum + b.quantum);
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

GmsMoments gms_moments(const double *values, guint32 count)
{
    double sum = 0, squares = 0;

    if (count == 0)
        return (GmsMoments){0};
    for (guint32 i = 0; i < count; i++)
        sum += values[i];
    double mean = sum / count;
    for (guint32 i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (GmsMoments){mean, sqrt(squares / count)};
}

/* Hoare's selection: reorders values so that none before place is larger, and none after it
 * smaller. The pivots are scattered so that no natural order of the values is slow. */
static double select_place(double *values, gint64 count, gint64 place)
{
    guint64 scatter = 1;

    for (gint64 low = 0, high = count - 1; low < high;) {
        scatter = scatter * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[low + (gint64)(scatter >> 33) % (high - low + 1)];
        gint64 up = low, down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up <= down) {
                double held = values[up];
                values[up++] = values[down];
                values[down--] = held;
            }
        }
        if (down < place)
            low = up;
        if (place < up)
            high = down;
    }
    return values[place];
}

double gms_median(const double *values, guint32 count)
{
    if (count == 0)
        return 0;

    g_autofree double *copy = g_memdup2(values, count * sizeof *values);
    double upper = select_place(copy, count, count / 2);
    return count % 2 ? upper : (select_place(copy, count / 2, count / 2 - 1) + upper) / 2;
}

double gms_robust_deviation(const double *values, guint32 count, double centre)
{
    if (count == 0)
        return 0;

    g_autofree double *distances = g_new0(double, count);
    for (guint32 i = 0; i < count; i++)
        distances[i] = fabs(values[i] - centre);
    return DEVIATIONS_PER_MAD * select_place(distances, count, (count - 1) / 2);
}

double gms_median_weight(guint32 count)
{
    return count <= 2 ? count : count * 2 / G_PI;
}
