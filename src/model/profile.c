#include "model/profile-private.h"

#include "base/sort.h"
#include "base/text.h"
#include "model/notice.h"
#include "model/profile-source.h"
#include "program/loops/loops.h"
#include "program/twins.h"

static GmsProfilePrivate *new_private(void)
{
    GmsProfilePrivate *priv = g_new0(GmsProfilePrivate, 1);

    priv->strings = g_string_chunk_new(4096);
    priv->code_loops = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)gms_code_loops_free);
    priv->labels = gms_labels_new();
    priv->repeats = g_ptr_array_new_with_free_func((GDestroyNotify)gms_profile_unref);
    pthread_mutex_init(&priv->sources_lock, NULL);
    pthread_mutex_init(&priv->location_lock, NULL);
    pthread_mutex_init(&priv->site_lock, NULL);
    pthread_mutex_init(&priv->loops_lock, NULL);
    return priv;
}

GmsProfile *gms_profile_new(GmsInputs *inputs, const GmsOptions *options)
{
    GmsProfile *profile = g_atomic_rc_box_new0(GmsProfile);

    profile->inputs = gms_inputs_ref(inputs);
    profile->options = options ? gms_options_copy(options) : gms_options_new();
    profile->notices = gms_notices_new();
    profile->priv = new_private();
    return profile;
}

GmsProfile *gms_profile_derive(GmsProfile *whole)
{
    GmsProfile *profile = g_atomic_rc_box_dup(sizeof *whole, whole);

    profile->n_locations = profile->n_sites = profile->n_arcs = 0;
    profile->locations = NULL;
    profile->sites = NULL;
    profile->arcs = NULL;
    profile->first_arc_from = profile->first_arc_to = profile->arcs_to = NULL;
    profile->source = NULL;
    profile->gmon = NULL;
    profile->samples = NULL;
    profile->priv = new_private();
    profile->priv->whole = gms_profile_ref(whole);
    return profile;
}

guint32 gms_profile_add_module(GmsProfile *profile, GmsProgram *program)
{
    profile->modules = g_renew(GmsModule, profile->modules, profile->n_modules + 1);
    profile->modules[profile->n_modules] =
        (GmsModule){gms_program_ref(program), profile->n_functions};
    profile->n_functions += gms_program_count_functions(program);
    profile->name = gms_program_get_info(profile->modules[0].program)->name;
    return profile->n_modules++;
}

const char *gms_profile_keep_text(GmsProfile *profile, const char *text)
{
    g_autofree char *clean = gms_text_clean(text);

    return g_string_chunk_insert_const(profile->priv->strings, clean);
}

static void free_arcs(GmsProfile *profile)
{
    g_free(profile->arcs);
    g_free(profile->first_arc_from);
    g_free(profile->first_arc_to);
    g_free(profile->arcs_to);
    profile->n_arcs = 0;
}

static void list_arcs(GmsProfile *profile)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, profile->n_sites + 1);
    guint shift = g_bit_storage(profile->n_functions);
    guint32 count = 0;

    for (guint32 i = 0; i < profile->n_sites; i++) {
        const GmsCallSite *site = &profile->sites[i];
        if (site->kind == GMS_CALL_ARC)
            order[count++] = (GmsKeyed){(guint64)site->caller << shift | site->callee, i};
    }
    gms_sort_keyed(order, count);

    profile->arcs = g_new0(GmsArc, count + 1);
    for (guint32 i = 0; i < count; i++) {
        GmsCallSite *site = &profile->sites[order[i].id];
        if (i == 0 || order[i].key != order[i - 1].key)
            profile->arcs[profile->n_arcs++] = (GmsArc){site->caller, site->callee};
        site->arc = profile->n_arcs - 1;
    }
}

static void index_arcs(GmsProfile *profile)
{
    guint32 *from = profile->first_arc_from = g_new0(guint32, profile->n_functions + 1);
    guint32 *to = profile->first_arc_to = g_new0(guint32, profile->n_functions + 1);

    for (guint32 arc = 0; arc < profile->n_arcs; arc++) {
        from[profile->arcs[arc].caller + 1]++;
        to[profile->arcs[arc].callee]++;
    }
    for (guint32 f = 0; f < profile->n_functions; f++) {
        from[f + 1] += from[f];
        to[f + 1] += to[f];
    }
    /* to[] holds each function's end; filling backwards leaves it at each start. */
    profile->arcs_to = g_new(guint32, profile->n_arcs + 1);
    for (guint32 arc = profile->n_arcs; arc-- > 0;)
        profile->arcs_to[--to[profile->arcs[arc].callee]] = arc;
}

void gms_profile_make_arcs(GmsProfile *profile)
{
    free_arcs(profile);
    list_arcs(profile);
    index_arcs(profile);
}

static void free_private(GmsProfilePrivate *priv)
{
    g_clear_pointer(&priv->location_frames, gms_frames_free);
    g_clear_pointer(&priv->site_frames, gms_frames_free);
    g_ptr_array_unref(priv->repeats);
    g_clear_pointer(&priv->kept_sources, g_hash_table_unref);
    pthread_mutex_destroy(&priv->sources_lock);
    pthread_mutex_destroy(&priv->location_lock);
    pthread_mutex_destroy(&priv->site_lock);
    pthread_mutex_destroy(&priv->loops_lock);
    g_hash_table_unref(priv->code_loops);
    gms_labels_free(priv->labels);
    g_string_chunk_free(priv->strings);
    g_strfreev(priv->code_rules);
    g_free(priv->library_callees);
    g_free(priv);
}

/* A derived profile only borrows these. */
static void free_shared_parts(GmsProfile *profile)
{
    if (profile->job)
        profile->priv->free_job(profile->job);
    for (guint32 i = 0; i < profile->n_processes; i++)
        g_free(profile->processes[i].resident_sizes);
    for (guint32 i = 0; i < profile->n_modules; i++)
        gms_program_unref(profile->modules[i].program);
    g_free(profile->metrics);
    g_free(profile->ranks);
    g_free(profile->processes);
    g_free(profile->threads);
    g_free(profile->modules);
    g_ptr_array_unref(profile->notices);
    gms_options_free(profile->options);
    gms_inputs_unref(profile->inputs);
}

static void clear_profile(gpointer data)
{
    GmsProfile *profile = data;

    if (profile->source)
        profile->source->clear(profile);
    g_free(profile->locations);
    g_free(profile->sites);
    free_arcs(profile);
    if (profile->priv->whole)
        gms_profile_unref(profile->priv->whole);
    else
        free_shared_parts(profile);
    free_private(profile->priv);
}

GmsProfile *gms_profile_ref(GmsProfile *profile)
{
    return g_atomic_rc_box_acquire(profile);
}

void gms_profile_unref(GmsProfile *profile)
{
    g_atomic_rc_box_release_full(profile, clear_profile);
}

GmsProfile *gms_profile_get_whole(const GmsProfile *profile)
{
    return profile->priv->whole ? profile->priv->whole : (GmsProfile *)profile;
}

const GmsModule *gms_profile_module_of(const GmsProfile *profile, guint32 function, guint32 *local)
{
    const GmsModule *module = profile->modules;

    for (guint32 count = profile->n_modules; count > 1; count -= count / 2)
        if (module[count / 2].first_function <= function)
            module += count / 2;
    if (local)
        *local = function - module->first_function;
    return module;
}

/* Turns *function into its id in the program that is returned. */
static GmsProgram *to_program(const GmsProfile *profile, guint32 *function)
{
    return gms_profile_module_of(profile, *function, function)->program;
}

const char *gms_profile_function_name(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);

    return gms_program_function_name(program, function);
}

const char *gms_profile_function_short_name(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);

    return gms_program_function_short_name(program, function);
}

GmsFunctionKind gms_profile_function_kind(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);

    return gms_program_function_kind(program, function);
}

const GmsPiece *gms_profile_function_entry(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);

    return gms_program_function_entry(program, function);
}

GmsPlace gms_profile_function_place(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);

    return gms_program_function_place(program, function);
}

void gms_profile_prepare_places(const GmsProfile *profile, const guint32 *functions, guint32 count,
                                const GmsProgress *progress)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + 1);
    g_autofree guint32 *locals = g_new(guint32, count + 1);

    for (guint32 i = 0; i < count; i++)
        order[i].key =
            gms_profile_module_of(profile, functions[i], &order[i].id) - profile->modules;
    gms_sort_keyed(order, count);
    for (guint32 first = 0, i = 0; first < count; first = i) {
        for (; i < count && order[i].key == order[first].key; i++)
            locals[i - first] = order[i].id;
        gms_program_prepare_places(profile->modules[order[first].key].program, locals, i - first,
                                   progress);
    }
}

GStrv gms_profile_function_symbols(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);
    guint32 count = 0;
    const GmsPiece *all = gms_program_get_pieces(program, NULL);
    const guint32 *pieces = gms_program_function_pieces(program, function, &count);
    GPtrArray *symbols = g_ptr_array_new();

    for (guint32 i = 0; i < count; i++) {
        const GmsPiece *piece = &all[pieces[i]];

        g_ptr_array_add(symbols, gms_text_clean(piece->symbol));
        for (const char *const *twin = gms_program_piece_twins(program, piece); *twin; twin++)
            g_ptr_array_add(symbols, gms_text_clean(*twin));
    }
    g_ptr_array_add(symbols, NULL);
    return (GStrv)g_ptr_array_free(symbols, FALSE);
}

guint32 gms_profile_main_function(const GmsProfile *profile)
{
    return gms_program_get_info(profile->modules[0].program)->main_function;
}

guint32 gms_profile_find_arc(const GmsProfile *profile, guint32 caller, guint32 callee)
{
    guint32 low = profile->first_arc_from[caller], high = profile->first_arc_from[caller + 1];

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (profile->arcs[middle].callee == callee)
            return middle;
        if (profile->arcs[middle].callee < callee)
            low = middle + 1;
        else
            high = middle;
    }
    return GMS_NONE;
}

guint32 gms_profile_find_metric(const GmsProfile *profile, const char *name)
{
    for (guint32 m = 0; m < profile->n_metrics; m++)
        if (g_str_equal(profile->metrics[m].name, name))
            return m;
    return GMS_NONE;
}

static int compare_number_to_rank(const void *number, const void *rank)
{
    return GMS_COMPARE(*(const guint32 *)number, ((const GmsRank *)rank)->number);
}

guint32 gms_profile_find_rank(const GmsProfile *profile, guint32 number)
{
    const GmsRank *rank = profile->n_ranks == 0 ? NULL
                                                : bsearch(&number, profile->ranks, profile->n_ranks,
                                                          sizeof *rank, compare_number_to_rank);

    return rank ? (guint32)(rank - profile->ranks) : GMS_NONE;
}
