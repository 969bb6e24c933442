#include "model/ranks/statistics.h"

#include <math.h>

/* A normal distribution's deviation over its median absolute deviation. */
#define DEVIATIONS_PER_MAD 1.4826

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
