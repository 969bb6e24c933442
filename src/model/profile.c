#include "model/profile-private.h"

#include "base/sort.h"
#include "base/text.h"
#include "model/job/job.h"
#include "model/notice.h"

GmsProfile *gms_profile_new(GmsInputs *inputs, const GmsOptions *options)
{
    GmsProfile *profile = g_atomic_rc_box_new0(GmsProfile);

    profile->inputs = gms_inputs_ref(inputs);
    profile->options = options ? gms_options_copy(options) : gms_options_new();
    profile->notices = gms_notices_new();
    profile->priv = g_new0(GmsProfilePrivate, 1);
    profile->priv->shapes = g_array_new(FALSE, FALSE, sizeof(GmsHistogramShape));
    profile->priv->strings = g_string_chunk_new(4096);
    pthread_mutex_init(&profile->priv->spot_lock, NULL);
    pthread_mutex_init(&profile->priv->site_lock, NULL);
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

static void clear_call_counts(gpointer data)
{
    GmsCallCounts *counts = data;

    g_atomic_rc_box_release(counts->sites);
    g_free(counts->low);
    g_free(counts->high);
}

void gms_call_counts_unref(GmsCallCounts *counts)
{
    g_atomic_rc_box_release_full(counts, clear_call_counts);
}

void gms_run_clear(GmsRun *run)
{
    g_clear_pointer(&run->hits, g_free);
    g_clear_pointer(&run->calls, gms_call_counts_unref);
}

static void clear_profile(gpointer data)
{
    GmsProfile *profile = data;
    GmsProfilePrivate *priv = profile->priv;

    g_clear_pointer(&profile->job, gms_job_free);
    g_clear_pointer(&priv->spot_frames, gms_frames_free);
    g_clear_pointer(&priv->site_frames, gms_frames_free);
    pthread_mutex_destroy(&priv->spot_lock);
    pthread_mutex_destroy(&priv->site_lock);
    g_array_unref(priv->shapes);
    g_string_chunk_free(priv->strings);
    g_free(priv);

    for (guint32 i = 0; i < profile->n_runs; i++)
        gms_run_clear(&profile->runs[i]);
    for (guint32 i = 0; i < profile->n_modules; i++)
        gms_program_unref(profile->modules[i].program);
    g_free(profile->runs);
    g_free(profile->modules);
    g_free(profile->bins);
    g_free(profile->spots);
    g_free(profile->sites);
    g_free(profile->arcs);
    g_free(profile->first_arc_from);
    g_free(profile->first_arc_to);
    g_free(profile->arcs_to);
    g_ptr_array_unref(profile->notices);
    gms_options_free(profile->options);
    gms_inputs_unref(profile->inputs);
}

GmsProfile *gms_profile_ref(GmsProfile *profile)
{
    return g_atomic_rc_box_acquire(profile);
}

void gms_profile_unref(GmsProfile *profile)
{
    g_atomic_rc_box_release_full(profile, clear_profile);
}

const GmsModule *gms_profile_module_of(const GmsProfile *profile, guint32 function, guint32 *local)
{
    const GmsModule *module = &profile->modules[profile->n_modules - 1];

    while (module->first_function > function)
        module--;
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
    g_autofree guint32 *locals = g_new(guint32, count + 1);

    for (guint32 m = 0; m < profile->n_modules; m++) {
        guint32 found = 0;

        for (guint32 i = 0; i < count; i++)
            found += gms_profile_module_of(profile, functions[i], &locals[found]) ==
                     &profile->modules[m];
        gms_program_prepare_places(profile->modules[m].program, locals, found, progress);
    }
}

GStrv gms_profile_function_symbols(const GmsProfile *profile, guint32 function)
{
    GmsProgram *program = to_program(profile, &function);
    guint32 count = 0;
    const GmsPiece *all = gms_program_get_pieces(program, NULL);
    const guint32 *pieces = gms_program_function_pieces(program, function, &count);
    GStrv symbols = g_new0(char *, count + 1);

    for (guint32 i = 0; i < count; i++)
        symbols[i] = gms_text_clean(all[pieces[i]].symbol);
    return symbols;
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

static int compare_rank_to_run(const void *rank, const void *run)
{
    return GMS_COMPARE(*(const guint32 *)rank, ((const GmsRun *)run)->rank);
}

guint32 gms_profile_find_rank(const GmsProfile *profile, guint32 rank)
{
    const GmsRun *run = profile->n_ranks == 0 ? NULL
                                              : bsearch(&rank, profile->runs, profile->n_ranks,
                                                        sizeof *run, compare_rank_to_run);

    return run ? (guint32)(run - profile->runs) : GMS_NONE;
}
