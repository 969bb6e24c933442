#pragma once

#include "support/profiles.h"

/* A seeded run of functions named f0, f1 and so on, with Poisson samples. */
typedef struct {
    guint seed;
    guint n_ranks, n_functions;
    double cost;   /* of f0 on each rank; function i takes 1 / (i + 1) of that */
    double rate;   /* 0 for 100 Hz */
    double jitter; /* the deviation of each rank's time in each function, as a part of it */
    /* Optional: what a function's time on a rank is multiplied by. */
    double (*factor)(guint rank, guint function);
} GmsSimulation;

GmsProfile *gms_simulate(GmsSimulation simulation);
guint gms_draw_poisson(GRand *random, double mean);
