/* Turns recorded stacks into a profile's tree of stacks, its call sites and its arcs. */
#include "model/samples/sample-source.h"

#include "base/sort.h"

/* The stacks that are kept, as keys of a caller and a location. Callers come first. */
typedef struct {
    const GmsProfile *profile;
    const GmsPiece **pieces; /* by location */
    guint8 *is_overhead;     /* by location */
    GmsKeyTable kept;
} Builder;

static void describe_locations(Builder *builder)
{
    const GmsProfile *profile = builder->profile;

    for (guint32 l = 0; l < profile->n_locations; l++) {
        guint32 local = 0;
        const GmsLocation *location = &profile->locations[l];
        const GmsModule *module = gms_profile_module_of(profile, location->function, &local);

        builder->pieces[l] = gms_program_piece_at(module->program, location->address);
        builder->is_overhead[l] =
            gms_program_function_kind(module->program, local) == GMS_FUNCTION_OVERHEAD;
    }
}

/* Whether the call is from a function into a piece that the compiler cut out of it. */
static gboolean is_internal(const Builder *builder, guint32 from, guint32 to)
{
    const GmsLocation *locations = builder->profile->locations;
    const GmsPiece *piece = builder->pieces[to];

    return locations[from].function == locations[to].function && piece &&
           piece != builder->pieces[from] && (piece->flags & GMS_PIECE_CLONE);
}

static guint32 keep_stack(Builder *builder, guint32 caller, guint32 location)
{
    if (location == GMS_NONE)
        return caller;
    if (caller != GMS_NONE) {
        GmsKey above = builder->kept.keys[caller];

        /* Whatever mcount calls is overhead too. */
        if (builder->is_overhead[above.second])
            return caller;
        if (is_internal(builder, above.second, location))
            caller = above.first;
    }
    return gms_key_table_add(&builder->kept, caller, location, 0);
}

/* Fills in the stacks, and returns the number that each kept one has among them. Siblings are in
 * the order of their locations, so the result does not depend on which file was read first. */
static guint32 *number_depth_first(const Builder *builder, GmsSampledStack *stacks)
{
    const GmsKey *keys = builder->kept.keys;
    guint32 count = builder->kept.count, n_outermost = 0;
    guint32 *numbers = g_new0(guint32, count + 1);
    g_autofree guint32 *sizes = g_new0(guint32, count + 1);
    g_autofree guint32 *placed = g_new0(guint32, count + 1);
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + 1);

    for (guint32 k = count; k-- > 0;) {
        order[k] = (GmsKeyed){keys[k].second, k};
        sizes[k]++;
        if (keys[k].first != GMS_NONE)
            sizes[keys[k].first] += sizes[k];
    }
    gms_sort_keyed(order, count);
    for (guint32 i = 0; i < count; i++) {
        guint32 k = order[i].id;
        guint32 *before = keys[k].first != GMS_NONE ? &placed[keys[k].first] : &n_outermost;

        numbers[k] = *before;
        *before += sizes[k];
    }
    for (guint32 k = 0; k < count; k++) {
        guint32 caller = keys[k].first != GMS_NONE ? numbers[keys[k].first] : GMS_NONE;

        numbers[k] += caller != GMS_NONE ? caller + 1 : 0;
        stacks[numbers[k]] =
            (GmsSampledStack){caller, numbers[k] + sizes[k], keys[k].second,
                              builder->profile->locations[keys[k].second].function, GMS_NONE};
    }
    return numbers;
}

static GmsCallSite make_site(const GmsProfile *profile, const GmsLocation *from, guint32 callee)
{
    const GmsPiece *entry = gms_profile_function_entry(profile, callee);

    return (GmsCallSite){
        .from = from->address + 1,
        .to = entry ? entry->start : 0,
        .caller = from->function,
        .callee = callee,
        .arc = GMS_NONE,
        .module = gms_profile_module_of(profile, from->function, NULL) - profile->modules,
        .kind = from->function == callee ? GMS_CALL_RECURSIVE : GMS_CALL_ARC,
        .slack = 1,
    };
}

static void make_sites(GmsProfile *profile)
{
    GmsSampleData *data = profile->samples;
    g_auto(GmsKeyTable) sites = {0};

    for (GmsSampledStack *stack = data->stacks; stack < data->stacks + data->n_stacks; stack++)
        if (stack->caller != GMS_NONE)
            stack->site =
                profile->n_sites +
                gms_key_table_add(&sites, data->stacks[stack->caller].location, stack->function, 0);

    profile->sites = g_renew(GmsCallSite, profile->sites, profile->n_sites + sites.count + 1);
    for (guint32 s = 0; s < sites.count; s++)
        profile->sites[profile->n_sites++] =
            make_site(profile, &profile->locations[sites.keys[s].first], sites.keys[s].second);
    gms_profile_make_arcs(profile);
}

void gms_samples_set_stacks(GmsProfile *profile, const GmsTraceStack *recorded, guint32 count)
{
    GmsSampleData *data = profile->samples;
    g_autofree const GmsPiece **pieces = g_new0(const GmsPiece *, profile->n_locations + 1);
    g_autofree guint8 *is_overhead = g_new0(guint8, profile->n_locations + 1);
    Builder builder = {profile, pieces, is_overhead, {0}};
    guint32 *kept = gms_ids_new(count);

    describe_locations(&builder);
    gms_key_table_reserve(&builder.kept, count);
    for (guint32 r = 0; r < count; r++) {
        guint32 caller = recorded[r].caller != GMS_NONE ? kept[recorded[r].caller] : GMS_NONE;
        kept[r] = keep_stack(&builder, caller, recorded[r].location);
    }

    data->n_stacks = builder.kept.count;
    data->stacks = g_new0(GmsSampledStack, data->n_stacks + 1);
    g_autofree guint32 *numbers = number_depth_first(&builder, data->stacks);
    gms_key_table_clear(&builder.kept);
    for (guint32 r = 0; r < count; r++)
        kept[r] = kept[r] != GMS_NONE ? numbers[kept[r]] : GMS_NONE;
    data->n_recorded = count;
    data->stack_of_recorded = kept;
    make_sites(profile);
}
