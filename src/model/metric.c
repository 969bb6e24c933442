#include "model/metric.h"

#include <math.h>

GmsShortText gms_format_cost(GmsUnit unit, double cost)
{
    return unit == GMS_UNIT_SECONDS ? gms_format_seconds(cost) : gms_format_brief_count(cost);
}

GmsShortText gms_format_cost_change(GmsUnit unit, double change)
{
    return gms_format_sign(change, gms_format_cost(unit, fabs(change)));
}
