#pragma once

#include <glib.h>

/* A stretch of a profile's time, in seconds since its start. An empty one stands for none. */
typedef struct {
    double from, to;
} GmsSpan;

static inline gboolean gms_span_is_empty(GmsSpan span)
{
    return span.to <= span.from;
}
