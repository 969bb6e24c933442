#pragma once

#include "base/ids.h"

/* The code that one process has mapped at one moment. */
typedef struct _GmsAddressSpace GmsAddressSpace;

typedef struct {
    guint64 start, end;
    guint64 offset; /* of start, in the module's file */
    guint32 module;
} GmsMapping;

GmsAddressSpace *gms_address_space_new(void);
GmsAddressSpace *gms_address_space_copy(const GmsAddressSpace *space);
void gms_address_space_free(GmsAddressSpace *space);

/* Replaces whatever the range overlaps, as mmap() does. With GMS_NONE for module, it only unmaps.
 */
void gms_address_space_map(GmsAddressSpace *space, guint64 start, guint64 size, guint64 offset,
                           guint32 module);

/* NULL if nothing is mapped there. The result lasts until the space changes. */
const GmsMapping *gms_address_space_find(const GmsAddressSpace *space, guint64 address);
/* The highest mapped address, or 0. */
guint64 gms_address_space_get_top(const GmsAddressSpace *space);

static inline guint64 gms_mapping_offset_of(const GmsMapping *mapping, guint64 address)
{
    return mapping->offset + (address - mapping->start);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsAddressSpace, gms_address_space_free)
