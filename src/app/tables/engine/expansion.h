#pragma once

#include "app/tables/engine/arrange.h"

/* Which rows of a tree are open. What the user opens and closes holds for the same paths in later
 * rows, such as those of other ranks or of a reloaded profile, until the search changes. */
typedef struct _GmsExpansion GmsExpansion;

GmsExpansion *gms_expansion_new(void);
void gms_expansion_free(GmsExpansion *self);
void gms_expansion_forget(GmsExpansion *self);

/* Takes the results of an arrangement. The calls below need one. */
void gms_expansion_take(GmsExpansion *self, GmsArrangement *arrangement);
/* The rows whose holders are all open. */
GmsOrder *gms_expansion_make_order(const GmsExpansion *self);
void gms_expansion_set_open(GmsExpansion *self, const GmsRow *row, gboolean open);
/* Opens the way to the row that fits best, and returns its index or GMS_NONE. Of equals that is
 * preferred, which may be NULL, and else the costliest. */
guint32 gms_expansion_reveal(GmsExpansion *self, const GmsSelection *selection,
                             const GmsRow *preferred);

gboolean gms_order_is_open(const GmsOrder *order, guint32 position);
/* The position of the row with an index, or GMS_NONE. */
guint32 gms_order_find(const GmsOrder *order, guint32 index);
