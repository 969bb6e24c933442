#include "model/repeats.h"

#include "model/own/my-code.h"
#include "model/profile-private.h"

guint32 gms_profile_count_runs(const GmsProfile *profile)
{
    return 1 + gms_profile_get_whole(profile)->priv->repeats->len;
}

GmsProfile *gms_profile_get_run(const GmsProfile *profile, guint32 index)
{
    GmsProfile *whole = gms_profile_get_whole(profile);

    return index == 0 ? whole : whole->priv->repeats->pdata[index - 1];
}

void gms_profile_add_repeat(GmsProfile *profile, GmsProfile *repeat)
{
    g_ptr_array_add(profile->priv->repeats, gms_profile_ref(repeat));
}
