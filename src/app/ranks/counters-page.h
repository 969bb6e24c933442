#pragma once

#include <adwaita.h>

#include "app/session.h"

/* The hardware counters of one region, with a row for each included rank. */
#define GMS_TYPE_COUNTERS_PAGE (gms_counters_page_get_type())
G_DECLARE_FINAL_TYPE(GmsCountersPage, gms_counters_page, GMS, COUNTERS_PAGE, AdwBin)

/* The analysis's job must have counters. */
void gms_counters_page_update(GmsCountersPage *self, GmsSession *session);
