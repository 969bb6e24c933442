#pragma once

#include <glib.h>

/* Telling a difference from sampling noise. Sample counts are taken to be Poisson. */

/* The chance that noise alone passes any of a family of tests. */
#define GMS_FALSE_ALARM_RATE 0.001
/* Ranks that differ by less than this part of a rank's time count as alike. */
#define GMS_LEAST_RANK_DIFFERENCE 0.1

/* A time, and the seconds that one sample adds to it. The mean of n ranks has 1/n the sample_cost.
 */
typedef struct {
    double cost, sample_cost;
} GmsMeasure;

/* How many standard errors b lies above a. It holds down to counts of zero. */
double gms_noise_score(GmsMeasure a, GmsMeasure b);
/* The score that noise passes, either way, in any of n_tests at GMS_FALSE_ALARM_RATE. */
double gms_noise_limit(double n_tests);
/* The least share of all samples that a count can stand for, among n_tests like it. */
double gms_noise_least_share(double samples, double all_samples, double n_tests);
