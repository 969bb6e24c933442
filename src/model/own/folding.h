#pragma once

#include "base/key-table.h"
#include "model/own/own-code.h"
#include "model/profile-private.h"
#include "model/profile-source.h"

/* Builds the locations and call sites of a profile of own code from those of the whole profile.
 *
 * Own code can lie inside a library function, as a comparison does that was inlined into a sort.
 * Such code is shown as if it were inlined at its host: the own call site through which the library
 * was entered. Every host here is a site of the whole profile, or GMS_NONE. */

typedef struct {
    GmsKeyTable keys;
    GArray *items;  /* of GmsLocation or GmsCallSite */
    GArray *frames; /* of GmsFrame */
    GArray *first;  /* of guint32, as in GmsFrames */
} GmsFoldedItems;

typedef struct {
    GmsProfile *whole, *profile;
    GmsOwnCode *own;
    const GmsFrames *location_frames, *site_frames; /* of the whole profile */
    GmsFoldedItems locations, sites;
    GPtrArray *library_callees;
} GmsFolding;

/* NULL only when cancelled. */
GmsFolding *gms_folding_new(GmsProfile *whole, const char *const *rules,
                            const GmsProgress *progress);
void gms_folding_free(GmsFolding *folding);

/* Whether a location or a call site lies in an own function, or in own code that was inlined. */
gboolean gms_folding_location_is_own(GmsFolding *folding, guint32 location);
gboolean gms_folding_site_is_own(GmsFolding *folding, guint32 site);

/* These return ids in the new profile, and the same id for the same arguments. */
guint32 gms_folding_add_location(GmsFolding *folding, guint32 location, guint32 host);
/* The location that is charged with the time of the library code that site calls. */
guint32 gms_folding_add_charge(GmsFolding *folding, guint32 site, guint32 host);
/* A call from site, through any library code in between, to the callee of last_site. */
guint32 gms_folding_add_site(GmsFolding *folding, guint32 site, guint32 host, guint32 last_site);
/* These hand what was added to the profile. The second also makes its arcs. */
void gms_folding_finish_locations(GmsFolding *folding);
void gms_folding_finish_sites(GmsFolding *folding);

/* These complete the new profile, each for one source. */
void gms_fold_gmon(GmsFolding *folding);
void gms_fold_samples(GmsFolding *folding);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsFolding, gms_folding_free)
