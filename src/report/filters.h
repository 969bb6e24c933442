#pragma once

#include "model/query.h"

/* The options that choose among a profile's samples: --metric, --threads and --time. */

/* As they were typed, or NULL. */
typedef struct {
    char *metric, *threads, *time;
} GmsFilters;

GmsFilters gms_filters_copy(const GmsFilters *filters);
void gms_filters_clear(GmsFilters *filters);
/* Refuses with GMS_ERROR_USAGE what could suit no profile. */
gboolean gms_filters_check(const GmsFilters *filters, GError **error);
/* Sets the query's metric, threads and times. What profile does not have is GMS_ERROR_INVALID. */
gboolean gms_filters_apply(const GmsFilters *filters, const GmsProfile *profile, GmsQuery *query,
                           GError **error);
