#pragma once

#include "base/text.h"

/* What a profile measures. Every cost in the model is in the unit of its metric. */

typedef enum {
    GMS_UNIT_SECONDS,
    GMS_UNIT_EVENTS,
    GMS_UNIT_SAMPLES, /* of unknown length, as in folded stacks */
} GmsUnit;

typedef struct {
    const char *name; /* "cpu", "wait", "wall" or an event such as "page-faults"; safe to show */
    GmsUnit unit;
} GmsMetric;

/* For people: "4.44 s" or "6.05 M"; and with a sign, "+1.25 s". */
GmsShortText gms_format_cost(GmsUnit unit, double cost);
GmsShortText gms_format_cost_change(GmsUnit unit, double change);
