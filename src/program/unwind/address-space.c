#include "program/unwind/address-space.h"

struct _GmsAddressSpace {
    GArray *mappings; /* sorted and disjoint */
};

GmsAddressSpace *gms_address_space_new(void)
{
    GmsAddressSpace *space = g_new(GmsAddressSpace, 1);

    space->mappings = g_array_new(FALSE, FALSE, sizeof(GmsMapping));
    return space;
}

GmsAddressSpace *gms_address_space_copy(const GmsAddressSpace *space)
{
    GmsAddressSpace *copy = gms_address_space_new();

    g_array_append_vals(copy->mappings, space->mappings->data, space->mappings->len);
    return copy;
}

void gms_address_space_free(GmsAddressSpace *space)
{
    if (!space)
        return;
    g_array_unref(space->mappings);
    g_free(space);
}

static GmsMapping *mapping_at(const GmsAddressSpace *space, guint index)
{
    return &g_array_index(space->mappings, GmsMapping, index);
}

/* The index of the first mapping that ends after address. */
static guint first_ending_after(const GmsAddressSpace *space, guint64 address)
{
    guint low = 0, high = space->mappings->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (mapping_at(space, middle)->end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void gms_address_space_map(GmsAddressSpace *space, guint64 start, guint64 size, guint64 offset,
                           guint32 module)
{
    guint64 end = start + MIN(size, G_MAXUINT64 - start);
    guint first = first_ending_after(space, start), past = first, count = 0;
    GmsMapping replacements[3];

    if (end == start)
        return;
    while (past < space->mappings->len && mapping_at(space, past)->start < end)
        past++;

    /* What sticks out on either side of the new mapping stays. */
    if (past > first && mapping_at(space, first)->start < start) {
        replacements[count] = *mapping_at(space, first);
        replacements[count++].end = start;
    }
    if (module != GMS_NONE)
        replacements[count++] = (GmsMapping){start, end, offset, module};
    if (past > first && mapping_at(space, past - 1)->end > end) {
        const GmsMapping *last = mapping_at(space, past - 1);
        replacements[count++] =
            (GmsMapping){end, last->end, gms_mapping_offset_of(last, end), last->module};
    }
    if (past > first)
        g_array_remove_range(space->mappings, first, past - first);
    g_array_insert_vals(space->mappings, first, replacements, count);
}

const GmsMapping *gms_address_space_find(const GmsAddressSpace *space, guint64 address)
{
    guint index = first_ending_after(space, address);

    if (index == space->mappings->len || mapping_at(space, index)->start > address)
        return NULL;
    return mapping_at(space, index);
}

guint64 gms_address_space_get_top(const GmsAddressSpace *space)
{
    return space->mappings->len > 0 ? mapping_at(space, space->mappings->len - 1)->end - 1 : 0;
}
