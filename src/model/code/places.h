#pragma once

#include "program/program.h"

/* Sort keys that order places by file name and then by line, whatever order the files were met in.
 * Places without a file come first. */
typedef struct _GmsPlaceOrder GmsPlaceOrder;

/* It knows the files of these frames, of count addresses. */
GmsPlaceOrder *gms_place_order_new(const GmsFrames *frames, guint32 count);
guint64 gms_place_order_key(GmsPlaceOrder *order, GmsPlace place);
void gms_place_order_free(GmsPlaceOrder *order);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPlaceOrder, gms_place_order_free)
