/* Where in the source a profile's locations and call sites lie. */
#include "model/profile-private.h"

#include "base/sort.h"

typedef guint64 (*AddressFunc)(const GmsProfile *profile, guint32 item, guint32 *module);

static guint64 location_address(const GmsProfile *profile, guint32 item, guint32 *module)
{
    const GmsLocation *location = &profile->locations[item];

    *module = gms_profile_module_of(profile, location->function, NULL) - profile->modules;
    return location->address;
}

guint64 gms_site_find_return(const GmsProfile *profile, const GmsCallSite *site)
{
    const GmsModule *module = &profile->modules[site->module];
    guint32 callee = site->callee - module->first_function;
    guint64 found = 0;

    if (site->slack == 1)
        return site->from;
    if (gms_program_find_return(module->program, site->from, site->from + site->slack, callee,
                                &found))
        return found;

    /* No call is recognised. A function is likelier to call out early than to end in a call. */
    return site->from + site->slack / 2 + 1;
}

static guint64 site_address(const GmsProfile *profile, guint32 item, guint32 *module)
{
    const GmsCallSite *site = &profile->sites[item];

    *module = site->module;
    if (site->slack == 0 || (site->kind != GMS_CALL_ARC && site->kind != GMS_CALL_RECURSIVE))
        return site->from;
    return gms_site_find_return(profile, site) - 1;
}

/* Interleaves each module's frames back into the order of the items. */
static GmsFrames *merge(GPtrArray *parts, const guint32 *modules, guint32 count)
{
    g_autofree guint32 *taken = g_new0(guint32, parts->len);
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(GmsFrame));
    GmsFrames *merged = g_new(GmsFrames, 1);

    merged->first = g_new0(guint32, count + 1);
    for (guint32 i = 0; i < count; i++) {
        const GmsFrames *part = parts->pdata[modules[i]];
        const guint32 *first = &part->first[taken[modules[i]]++];

        g_array_append_vals(frames, &part->frames[first[0]], first[1] - first[0]);
        merged->first[i + 1] = frames->len;
    }
    merged->frames = (GmsFrame *)(void *)g_array_free(frames, FALSE);
    return merged;
}

static GmsFrames *locate(const GmsProfile *profile, guint32 count, AddressFunc address_of,
                         const GmsProgress *progress)
{
    g_autofree guint64 *addresses = g_new(guint64, count + 1);
    g_autofree guint32 *modules = g_new(guint32, count + 1);

    for (guint32 i = 0; i < count; i++)
        addresses[i] = address_of(profile, i, &modules[i]);
    if (profile->n_modules == 1)
        return gms_program_locate(profile->modules[0].program, addresses, count, progress);

    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)gms_frames_free);
    g_autofree GmsKeyed *by_module = g_new(GmsKeyed, count + 1);
    g_autofree guint64 *own = g_new(guint64, count + 1);
    for (guint32 i = 0; i < count; i++)
        by_module[i] = (GmsKeyed){modules[i], i};
    gms_sort_keyed(by_module, count);
    for (guint32 m = 0, i = 0; m < profile->n_modules; m++) {
        guint32 n_own = 0;

        for (; i < count && by_module[i].key == m; i++)
            own[n_own++] = addresses[by_module[i].id];
        GmsFrames *part = gms_program_locate(profile->modules[m].program, own, n_own, progress);
        if (!part)
            return NULL;
        g_ptr_array_add(parts, part);
    }
    return merge(parts, modules, count);
}

static const GmsFrames *locate_once(const GmsProfile *profile, pthread_mutex_t *lock,
                                    GmsFrames **kept, guint32 count, AddressFunc address_of,
                                    const GmsProgress *progress)
{
    pthread_mutex_lock(lock);
    if (!*kept)
        *kept = locate(profile, count, address_of, progress);
    const GmsFrames *frames = *kept;
    pthread_mutex_unlock(lock);
    return frames;
}

const GmsFrames *gms_profile_get_location_frames(const GmsProfile *profile,
                                                 const GmsProgress *progress)
{
    return locate_once(profile, &profile->priv->location_lock, &profile->priv->location_frames,
                       profile->n_locations, location_address, progress);
}

const GmsFrames *gms_profile_get_site_frames(const GmsProfile *profile, const GmsProgress *progress)
{
    return locate_once(profile, &profile->priv->site_lock, &profile->priv->site_frames,
                       profile->n_sites, site_address, progress);
}

gboolean gms_frame_is_first_on_line(const GmsFrames *frames, guint32 item, guint32 frame)
{
    GmsPlace place = frames->frames[frame].place;

    for (guint32 inner = frames->first[item]; inner < frame; inner++)
        if (gms_place_equal(frames->frames[inner].place, place))
            return FALSE;
    return TRUE;
}
