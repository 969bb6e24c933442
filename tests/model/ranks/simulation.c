#include "simulation.h"
#include "load/load.h"

#include <math.h>

static double draw_normal(GRand *random)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));

    return radius * cos(2 * G_PI * g_rand_double(random));
}

guint gms_draw_poisson(GRand *random, double mean)
{
    guint count = 0;

    if (mean > 200)
        return lround(mean + sqrt(mean) * draw_normal(random));
    for (double product = g_rand_double(random), least = exp(-mean); product > least; count++)
        product *= g_rand_double(random);
    return count;
}

GmsProfile *gms_simulate(GmsSimulation simulation)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(simulation.seed);
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = g_new0(char *, simulation.n_functions + 1);

    options->rate = simulation.rate > 0 ? simulation.rate : 100;
    for (guint f = 0; f < simulation.n_functions; f++)
        names[f] = g_strdup_printf("f%u", f);

    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *const *)names);
    for (guint rank = 0; rank < simulation.n_ranks; rank++) {
        for (guint f = 0; f < simulation.n_functions; f++) {
            double cost = simulation.cost / (f + 1) * exp(simulation.jitter * draw_normal(random));
            if (simulation.factor)
                cost *= simulation.factor(rank, f);
            gms_test_job_sample(job, rank, f, gms_draw_poisson(random, cost * options->rate));
        }
    }

    g_autofree char *folder = gms_test_job_write(job);
    GmsProfile *profile = gms_profile_load((const char *[]){folder, NULL}, options, NULL, &error);
    g_assert_no_error(error);
    return profile;
}
