#include "model/stack-list.h"

#include "model/profile-source.h"

GArray *gms_stack_list_new(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    GArray *stacks = g_array_new(FALSE, FALSE, sizeof(GmsListedStack));

    if (profile->source->list_stacks) {
        profile->source->list_stacks(tally, stacks);
        return stacks;
    }
    for (guint32 location = 0; location < profile->n_locations; location++) {
        GmsListedStack stack = {GMS_NONE, location, tally->locations[location].cost};

        if (stack.self_cost > 0)
            g_array_append_val(stacks, stack);
    }
    return stacks;
}
