/* Own code from stacks. The frames of library code are taken out of each stack, and its samples go
 * to the innermost own frame. A stack without one stays as it is. */
#include "model/own/folding.h"

#include "model/samples/sample-source.h"
#include "program/named.h"

typedef enum {
    OUTSIDE, /* library code with no own code above it */
    OWN,
    CHARGED, /* library code below own code */
} Role;

/* All of these are by stack of the whole profile. */
typedef struct {
    GmsFolding *folding;
    GmsTraceStack *frames;
    guint8 *roles;
    guint32 *hosts;   /* the site at which the nearest own function called a library, or GMS_NONE */
    guint32 *holders; /* the stack of that function; for OUTSIDE, that of a mark or GMS_NONE */
} Folder;

/* A mark such as "(stack cut short)" is no function, and stays on top of its stacks. */
static gboolean is_mark(const GmsProfile *profile, guint32 function)
{
    return gms_profile_function_kind(profile, function) == GMS_FUNCTION_NO_SYMBOL &&
           gms_program_is_named(gms_profile_module_of(profile, function, NULL)->program);
}

static void keep_frame(Folder *folder, guint32 s, Role role, guint32 caller, guint32 holder)
{
    guint32 location = folder->folding->whole->samples->stacks[s].location;

    folder->roles[s] = role;
    folder->holders[s] = holder;
    folder->frames[s] =
        (GmsTraceStack){.caller = caller,
                        .location = gms_folding_add_location(folder->folding, location, GMS_NONE)};
}

/* The frame takes the place of its holder's, or is left out if its caller has done that. */
static void fold_frame(Folder *folder, guint32 s, gboolean has_own_code)
{
    const GmsSampledStack *stack = &folder->folding->whole->samples->stacks[s];
    guint32 caller = stack->caller, host = folder->hosts[caller];

    folder->roles[s] = has_own_code ? OWN : CHARGED;
    folder->holders[s] = folder->holders[caller];
    folder->hosts[s] = host != GMS_NONE ? host : stack->site;
    folder->frames[s].caller = folder->frames[folder->holders[s]].caller;
    if (has_own_code)
        folder->frames[s].location =
            gms_folding_add_location(folder->folding, stack->location, folder->hosts[s]);
    else if (folder->roles[caller] == OWN)
        folder->frames[s].location = gms_folding_add_charge(folder->folding, stack->site, host);
    else
        folder->frames[s] = (GmsTraceStack){.caller = caller, .location = GMS_NONE};
}

static void add_stack(Folder *folder, guint32 s)
{
    GmsFolding *folding = folder->folding;
    const GmsSampledStack *stack = &folding->whole->samples->stacks[s];
    guint32 caller = stack->caller;
    guint32 mark = caller != GMS_NONE ? folder->holders[caller] : GMS_NONE;
    gboolean is_outside = caller == GMS_NONE || folder->roles[caller] == OUTSIDE;
    gboolean has_own_code = gms_folding_location_is_own(folding, stack->location);

    if (caller == GMS_NONE && is_mark(folding->whole, stack->function))
        keep_frame(folder, s, OUTSIDE, GMS_NONE, s);
    else if (is_outside && has_own_code)
        keep_frame(folder, s, OWN, mark, s);
    else if (is_outside)
        keep_frame(folder, s, OUTSIDE, caller, mark);
    else if (gms_own_code_has_function(folding->own, stack->function))
        keep_frame(folder, s, OWN, caller, s);
    else
        fold_frame(folder, s, has_own_code);
}

/* The sites of gmon files beside a recording come before those of its stacks. They keep their ids,
 * by which the files count their calls. */
static void add_counted_sites(GmsFolding *folding)
{
    const GmsProfile *whole = folding->whole;
    guint32 count = whole->n_sites;

    for (guint32 s = 0; s < whole->samples->n_stacks; s++)
        count = MIN(count, whole->samples->stacks[s].site);
    for (guint32 s = 0; s < count; s++) {
        gms_folding_add_site(folding, s, GMS_NONE, s);

        GmsCallSite *site = &g_array_index(folding->sites.items, GmsCallSite, s);
        if (site->kind == GMS_CALL_BLOCK)
            continue;
        if (!gms_own_code_has_function(folding->own, site->callee)) {
            site->kind = GMS_CALL_INTERNAL;
        } else if (site->kind == GMS_CALL_ARC &&
                   !gms_own_code_has_function(folding->own, site->caller)) {
            site->kind = GMS_CALL_OUTSIDE;
            site->caller = GMS_NONE;
        }
    }
    gms_folding_finish_sites(folding);
}

/* A stack's call site has the frames of the location that it calls from. */
static void add_site_frames(GmsProfile *profile, guint32 n_counted)
{
    const GmsSampleData *data = profile->samples;
    const GmsFrames *all = profile->priv->location_frames;
    g_autofree guint32 *locations = g_new0(guint32, profile->n_sites + 1);
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(GmsFrame));
    GmsFrames *result = profile->priv->site_frames;

    for (const GmsSampledStack *stack = data->stacks; stack < data->stacks + data->n_stacks;
         stack++)
        if (stack->site != GMS_NONE)
            locations[stack->site] = data->stacks[stack->caller].location;
    g_array_append_vals(frames, result->frames, result->first[n_counted]);
    g_free(result->frames);
    result->first = g_renew(guint32, result->first, profile->n_sites + 1);
    for (guint32 s = n_counted; s < profile->n_sites; s++) {
        const guint32 *first = &all->first[locations[s]];

        g_array_append_vals(frames, &all->frames[first[0]], first[1] - first[0]);
        result->first[s + 1] = frames->len;
    }
    result->frames = (GmsFrame *)(void *)g_array_free(frames, FALSE);
}

void gms_fold_samples(GmsFolding *folding)
{
    const GmsSampleData *whole = folding->whole->samples;
    GmsProfile *profile = folding->profile;
    g_autofree GmsTraceStack *frames = g_new0(GmsTraceStack, whole->n_stacks + 1);
    g_autofree guint8 *roles = g_new0(guint8, whole->n_stacks + 1);
    g_autofree guint32 *hosts = gms_ids_new(whole->n_stacks);
    g_autofree guint32 *holders = gms_ids_new(whole->n_stacks);
    Folder folder = {folding, frames, roles, hosts, holders};

    for (guint32 s = 0; s < whole->n_stacks; s++)
        add_stack(&folder, s);
    gms_folding_finish_locations(folding);
    add_counted_sites(folding);

    guint32 n_counted = profile->n_sites;
    GmsSampleData *data = profile->samples = g_new0(GmsSampleData, 1);
    data->series = g_array_ref(whole->series);
    profile->source = &gms_sample_source;
    gms_samples_set_stacks(profile, frames, whole->n_stacks);
    add_site_frames(profile, n_counted);

    g_autofree guint32 *stack_of_whole = data->stack_of_recorded;
    data->n_recorded = whole->n_recorded;
    data->stack_of_recorded = gms_ids_new(whole->n_recorded);
    for (guint32 r = 0; r < whole->n_recorded; r++)
        if (whole->stack_of_recorded[r] != GMS_NONE)
            data->stack_of_recorded[r] = stack_of_whole[whole->stack_of_recorded[r]];
}
