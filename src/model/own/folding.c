#include "model/own/folding.h"

#include "base/text.h"

typedef struct {
    guint32 function;
    const GmsFrame *frames; /* innermost first */
    guint32 count;
} Code;

static GmsFoldedItems new_items(guint size)
{
    GmsFoldedItems items = {.items = g_array_new(FALSE, FALSE, size),
                            .frames = g_array_new(FALSE, FALSE, sizeof(GmsFrame)),
                            .first = g_array_new(FALSE, TRUE, sizeof(guint32))};

    g_array_set_size(items.first, 1);
    return items;
}

static void clear_items(GmsFoldedItems *items)
{
    gms_key_table_clear(&items->keys);
    g_array_unref(items->items);
    g_array_unref(items->frames);
    g_array_unref(items->first);
}

static void prepare_places(const GmsProfile *whole, const GmsProgress *progress)
{
    g_autofree guint8 *is_used = g_new0(guint8, whole->n_functions);
    g_autofree guint32 *functions = g_new(guint32, whole->n_functions);
    guint32 count = 0;

    for (guint32 l = 0; l < whole->n_locations; l++)
        is_used[whole->locations[l].function] = TRUE;
    for (guint32 a = 0; a < whole->n_arcs; a++)
        is_used[whole->arcs[a].caller] = is_used[whole->arcs[a].callee] = TRUE;
    for (guint32 f = 0; f < whole->n_functions; f++)
        if (is_used[f])
            functions[count++] = f;
    gms_profile_prepare_places(whole, functions, count, progress);
}

GmsFolding *gms_folding_new(GmsProfile *whole, const char *const *rules,
                            const GmsProgress *progress)
{
    const GmsFrames *location_frames = gms_profile_get_location_frames(whole, progress);
    const GmsFrames *site_frames = gms_profile_get_site_frames(whole, progress);

    prepare_places(whole, progress);
    if (!location_frames || !site_frames || gms_progress_cancelled(progress, NULL))
        return NULL;

    GmsFolding *folding = g_new(GmsFolding, 1);
    *folding = (GmsFolding){.whole = whole,
                            .profile = gms_profile_derive(whole),
                            .own = gms_own_code_new(whole, rules),
                            .location_frames = location_frames,
                            .site_frames = site_frames,
                            .locations = new_items(sizeof(GmsLocation)),
                            .sites = new_items(sizeof(GmsCallSite)),
                            .library_callees = g_ptr_array_new()};
    folding->profile->priv->code_rules = g_strdupv((GStrv)rules);
    return folding;
}

void gms_folding_free(GmsFolding *folding)
{
    gms_profile_unref(folding->profile);
    gms_own_code_free(folding->own);
    clear_items(&folding->locations);
    clear_items(&folding->sites);
    g_ptr_array_unref(folding->library_callees);
    g_free(folding);
}

static Code code_of(const GmsFrames *frames, guint32 item, guint32 function)
{
    return (Code){function, &frames->frames[frames->first[item]],
                  frames->first[item + 1] - frames->first[item]};
}

static Code code_of_location(const GmsFolding *folding, guint32 location)
{
    return code_of(folding->location_frames, location,
                   folding->whole->locations[location].function);
}

static Code code_of_site(const GmsFolding *folding, guint32 site)
{
    return code_of(folding->site_frames, site, folding->whole->sites[site].caller);
}

/* The innermost own frame, or the count if there is none. */
static guint32 find_own_frame(GmsFolding *folding, Code code)
{
    guint32 i = 0;

    while (i < code.count &&
           !gms_own_code_has_place(folding->own, code.function, code.frames[i].place))
        i++;
    return i;
}

static gboolean is_own(GmsFolding *folding, Code code)
{
    return code.function != GMS_NONE && (gms_own_code_has_function(folding->own, code.function) ||
                                         find_own_frame(folding, code) < code.count);
}

gboolean gms_folding_location_is_own(GmsFolding *folding, guint32 location)
{
    return is_own(folding, code_of_location(folding, location));
}

gboolean gms_folding_site_is_own(GmsFolding *folding, guint32 site)
{
    return is_own(folding, code_of_site(folding, site));
}

static void append_own_frames(GmsFolding *folding, GArray *frames, Code code)
{
    guint before = frames->len;

    if (!is_own(folding, code)) {
        g_array_append_vals(frames, code.frames, code.count);
        return;
    }
    for (guint32 i = 0; i < code.count; i++)
        if (gms_own_code_has_place(folding->own, code.function, code.frames[i].place))
            g_array_append_val(frames, code.frames[i]);
    /* Compilers give some instructions a header's line without saying where that was inlined. */
    if (frames->len == before) {
        GmsFrame start = {gms_profile_function_place(folding->whole, code.function), NULL};
        g_array_append_val(frames, start);
    }
}

static void add_frames(GmsFolding *folding, GmsFoldedItems *items, Code code, guint32 host)
{
    append_own_frames(folding, items->frames, code);
    if (host != GMS_NONE) {
        GmsFrame *last = &g_array_index(items->frames, GmsFrame, items->frames->len - 1);

        if (!last->inlined)
            last->inlined =
                gms_text_intern(gms_profile_function_name(folding->whole, code.function));
        append_own_frames(folding, items->frames, code_of_site(folding, host));
    }
    g_array_index(items->frames, GmsFrame, items->frames->len - 1).inlined = NULL;
    g_array_append_val(items->first, items->frames->len);
}

/* The library function that was inlined into the innermost own frame, or NULL. */
static const char *find_inlined_callee(GmsFolding *folding, Code code)
{
    guint32 own = find_own_frame(folding, code);

    return own > 0 && own < code.count ? code.frames[own - 1].inlined : NULL;
}

/* No instruction starts in its range, so its samples go to the one before: the call. */
static GmsLocation location_of_call(const GmsFolding *folding, guint32 id)
{
    const GmsCallSite *site = &folding->whole->sites[id];
    guint64 after = site->slack > 0 ? gms_site_find_return(folding->whole, site) : site->from + 1;

    return (GmsLocation){after - 1, after, after, site->caller};
}

static void append_location(GmsFolding *folding, GmsLocation location, Code code, guint32 host,
                            const char *callee)
{
    if (host != GMS_NONE)
        location = location_of_call(folding, host);
    g_array_append_val(folding->locations.items, location);
    add_frames(folding, &folding->locations, code, host);
    g_ptr_array_add(folding->library_callees, (gpointer)callee);
}

guint32 gms_folding_add_location(GmsFolding *folding, guint32 location, guint32 host)
{
    guint32 id = gms_key_table_add(&folding->locations.keys, location, host, FALSE);
    Code code = code_of_location(folding, location);

    if (id == folding->locations.items->len)
        append_location(folding, folding->whole->locations[location], code, host,
                        find_inlined_callee(folding, code));
    return id;
}

guint32 gms_folding_add_charge(GmsFolding *folding, guint32 site, guint32 host)
{
    guint32 id = gms_key_table_add(&folding->locations.keys, site, host, TRUE);
    Code code = code_of_site(folding, site);

    if (id < folding->locations.items->len)
        return id;
    const char *callee = find_inlined_callee(folding, code);
    if (!callee && is_own(folding, code))
        callee = gms_profile_function_name(folding->whole, folding->whole->sites[site].callee);
    append_location(folding, location_of_call(folding, site), code, host, callee);
    return id;
}

guint32 gms_folding_add_site(GmsFolding *folding, guint32 site, guint32 host, guint32 last_site)
{
    const GmsCallSite *last = &folding->whole->sites[last_site];
    guint32 callee = last->callee;
    guint32 id =
        gms_key_table_add(&folding->sites.keys, site, (guint64)host << 1 | last->inferred, callee);
    GmsCallSite call = folding->whole->sites[host != GMS_NONE ? host : site];

    if (id < folding->sites.items->len)
        return id;
    call.callee = callee;
    call.arc = GMS_NONE;
    call.inferred = last->inferred;
    if (call.kind == GMS_CALL_ARC || call.kind == GMS_CALL_RECURSIVE)
        call.kind = call.caller == callee ? GMS_CALL_RECURSIVE : GMS_CALL_ARC;
    g_array_append_val(folding->sites.items, call);
    add_frames(folding, &folding->sites, code_of_site(folding, site), host);
    return id;
}

static GmsFrames *steal_frames(GmsFoldedItems *items)
{
    GmsFrames *frames = g_new(GmsFrames, 1);

    *frames = (GmsFrames){g_array_steal(items->first, NULL), g_array_steal(items->frames, NULL)};
    return frames;
}

void gms_folding_finish_locations(GmsFolding *folding)
{
    GmsProfile *profile = folding->profile;

    profile->n_locations = folding->locations.items->len;
    profile->locations = g_array_steal(folding->locations.items, NULL);
    profile->priv->location_frames = steal_frames(&folding->locations);
    profile->priv->library_callees =
        (const char **)g_ptr_array_steal(folding->library_callees, NULL);
}

void gms_folding_finish_sites(GmsFolding *folding)
{
    GmsProfile *profile = folding->profile;

    profile->n_sites = folding->sites.items->len;
    profile->sites = g_array_steal(folding->sites.items, NULL);
    profile->priv->site_frames = steal_frames(&folding->sites);
    gms_profile_make_arcs(profile);
}
