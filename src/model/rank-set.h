#pragma once

#include "model/profile.h"

/* Some of a profile's ranks, by index. */
typedef struct {
    guint32 size; /* the profile's n_ranks */
    guint32 count;
    guint8 has[];
} GmsRankSet;

GmsRankSet *gms_rank_set_new(guint32 size, gboolean full);
GmsRankSet *gms_rank_set_new_one(guint32 size, guint32 index);
GmsRankSet *gms_rank_set_copy(const GmsRankSet *set);
void gms_rank_set_put(GmsRankSet *set, guint32 index, gboolean present);
gboolean gms_rank_set_equal(const GmsRankSet *a, const GmsRankSet *b);
/* The lowest index in it, or GMS_NONE. */
guint32 gms_rank_set_first(const GmsRankSet *set);

/* Reads rank numbers such as "1-4,6" or "1-"; NULL stands for all. Bad syntax is GMS_ERROR_USAGE,
 * and an item that matches no rank GMS_ERROR_INVALID.  */
GmsRankSet *gms_rank_set_parse(const GmsProfile *profile, const char *text, GError **error);
/* The same among ascending numbers, of what messages call name. With none it checks the syntax. */
GmsRankSet *gms_rank_set_parse_among(const guint32 *numbers, guint32 count, const char *name,
                                     const char *text, GError **error);
/* "1-4, 6, 7", ending in "…" past most_items items; 0 lists all. */
char *gms_rank_set_to_text(const GmsProfile *profile, const GmsRankSet *set, guint most_items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsRankSet, g_free)
