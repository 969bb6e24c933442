#include "program/debug/debug.h"

#include <glib/gi18n.h>
#include <pthread.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "program/debug/stabs.h"
#include "program/dwarf/units.h"

struct _GmsDebug {
    const GmsObject *program, *source;
    GmsUnits *units; /* NULL without DWARF */
    gboolean has_stabs;
    pthread_mutex_t stabs_lock;
    GmsStabs *stabs;
};

GmsDebug *gms_debug_new(const GmsObject *program, const GmsObject *source,
                        const GmsProgramOptions *options)
{
    GmsDebug *debug = g_new0(GmsDebug, 1);

    debug->program = program;
    debug->source = source;
    debug->units = gms_units_new(program, source, options);
    debug->has_stabs = gms_stabs_exist(source);
    pthread_mutex_init(&debug->stabs_lock, NULL);
    return debug;
}

void gms_debug_free(GmsDebug *debug)
{
    g_clear_pointer(&debug->units, gms_units_free);
    g_clear_pointer(&debug->stabs, gms_stabs_free);
    pthread_mutex_destroy(&debug->stabs_lock);
    g_free(debug);
}

gboolean gms_debug_has_lines(const GmsDebug *debug)
{
    return debug->units || debug->has_stabs;
}

GmsDebugFaults gms_debug_get_faults(GmsDebug *debug)
{
    return debug->units ? gms_units_get_faults(debug->units) : 0;
}

gboolean gms_debug_has_named(GmsDebug *debug, const char *file)
{
    return debug->units && gms_units_have_named(debug->units, file);
}

const char *gms_debug_get_missing_supplement(const GmsDebug *debug)
{
    return debug->units ? gms_units_get_missing_supplement(debug->units) : NULL;
}

static guint32 find_unit_number(GmsDebug *debug, guint64 address)
{
    return debug->units ? gms_units_find(debug->units, address) : GMS_NONE;
}

static GmsDwarfUnit *get_unit(GmsDebug *debug, guint32 number)
{
    return number != GMS_NONE ? gms_units_get(debug->units, number) : NULL;
}

static GmsDwarfUnit *find_unit(GmsDebug *debug, guint64 address)
{
    return get_unit(debug, find_unit_number(debug, address));
}

/* For code that DWARF does not describe; a program may have both. */
static GmsPlace find_in_stabs(GmsDebug *debug, guint64 address, gboolean wants_first)
{
    if (!debug->has_stabs)
        return (GmsPlace){NULL, 0};
    pthread_mutex_lock(&debug->stabs_lock);
    if (!debug->stabs)
        debug->stabs = gms_stabs_read(debug->program, debug->source);
    pthread_mutex_unlock(&debug->stabs_lock);
    return gms_stabs_find(debug->stabs, address, wants_first);
}

static GmsPlace find_opening(GmsDebug *debug, GmsDwarfUnit *unit, guint64 entry)
{
    return unit ? gms_unit_find_opening(unit, entry) : find_in_stabs(debug, entry, TRUE);
}

GmsPlace gms_debug_find_place(GmsDebug *debug, guint64 address)
{
    GmsDwarfUnit *unit = find_unit(debug, address);

    return unit ? gms_unit_find_place(unit, address) : find_in_stabs(debug, address, FALSE);
}

/* Questions about many addresses, shared among the cores by unit. */
typedef struct _Batch Batch;

struct _Batch {
    GmsDebug *debug;
    const guint64 *addresses;
    const GmsProgress *progress;
    void (*answer)(Batch *batch, GmsDwarfUnit *unit, guint32 index, guint worker);
    gpointer answers;

    GmsKeyed *by_unit;
    GArray *starts; /* of each unit's addresses in by_unit, and their end */
    gint units_done;
};

static void answer_unit(guint item, guint worker, gpointer data)
{
    Batch *batch = data;
    const guint32 *start = &g_array_index(batch->starts, guint32, item);
    GmsDwarfUnit *unit = get_unit(batch->debug, batch->by_unit[start[0]].key);

    if (gms_progress_cancelled(batch->progress, NULL))
        return;
    for (guint32 i = start[0]; i < start[1]; i++)
        batch->answer(batch, unit, batch->by_unit[i].id, worker);
    gms_progress_report(batch->progress, _("Finding source lines"),
                        (g_atomic_int_add(&batch->units_done, 1) + 1.0) / (batch->starts->len - 1));
}

/* Returns FALSE when cancelled. */
static gboolean run_batch(Batch *batch, guint32 count)
{
    g_autofree GmsKeyed *by_unit = g_new(GmsKeyed, count);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 i = 0; i < count; i++)
        by_unit[i] = (GmsKeyed){find_unit_number(batch->debug, batch->addresses[i]), i};
    gms_sort_keyed(by_unit, count);
    for (guint32 i = 0; i < count; i++)
        if (i == 0 || by_unit[i].key != by_unit[i - 1].key)
            g_array_append_val(starts, i);
    g_array_append_val(starts, count);

    batch->by_unit = by_unit;
    batch->starts = starts;
    gms_parallel_for(starts->len - 1, answer_unit, batch);
    return (guint)batch->units_done == starts->len - 1;
}

/* Where a worker has put the frames of one address. */
typedef struct {
    guint32 first;
    guint16 count, worker;
} Found;

typedef struct {
    Found *found;
    GPtrArray *by_worker;
} Located;

static void answer_frames(Batch *batch, GmsDwarfUnit *unit, guint32 index, guint worker)
{
    Located *located = batch->answers;
    GArray *frames = located->by_worker->pdata[worker];
    guint64 address = batch->addresses[index];
    guint32 first = frames->len;

    if (unit)
        gms_unit_add_frames(unit, address, frames);
    else
        g_array_append_vals(frames, &(GmsFrame){find_in_stabs(batch->debug, address, FALSE), NULL},
                            1);
    located->found[index] = (Found){first, frames->len - first, worker};
}

static GmsFrames *gather_frames(const Located *located, guint32 count)
{
    GmsFrames *frames = g_new(GmsFrames, 1);

    frames->first = g_new0(guint32, (gsize)count + 1);
    for (guint32 i = 0; i < count; i++)
        frames->first[i + 1] = frames->first[i] + located->found[i].count;
    frames->frames = g_new(GmsFrame, frames->first[count]);
    for (guint32 i = 0; i < count; i++) {
        const Found *found = &located->found[i];
        const GArray *from = located->by_worker->pdata[found->worker];
        memcpy(frames->frames + frames->first[i], &g_array_index(from, GmsFrame, found->first),
               found->count * sizeof(GmsFrame));
    }
    return frames;
}

GmsFrames *gms_debug_locate(GmsDebug *debug, const guint64 *addresses, guint32 count,
                            const GmsProgress *progress)
{
    g_autofree Found *found = g_new(Found, count);
    g_autoptr(GPtrArray) by_worker = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Located located = {found, by_worker};
    Batch batch = {debug, addresses, progress, answer_frames, .answers = &located};

    for (guint i = 0; i < gms_parallel_workers(); i++)
        g_ptr_array_add(by_worker, g_array_new(FALSE, FALSE, sizeof(GmsFrame)));
    return run_batch(&batch, count) ? gather_frames(&located, count) : NULL;
}

static void answer_opening(Batch *batch, GmsDwarfUnit *unit, guint32 index, guint worker)
{
    ((GmsPlace *)batch->answers)[index] = find_opening(batch->debug, unit, batch->addresses[index]);
}

gboolean gms_debug_find_openings(GmsDebug *debug, const guint64 *entries, guint32 count,
                                 GmsPlace *places, const GmsProgress *progress)
{
    Batch batch = {debug, entries, progress, answer_opening, .answers = places};

    return run_batch(&batch, count);
}

/* GCC's link-time optimiser makes units of functions from many files. */
static gboolean is_mixed(GmsDwarfUnit *unit)
{
    return g_str_has_prefix(gms_unit_get_facts(unit).producer, "GNU GIMPLE");
}

GmsLanguage gms_debug_get_language(GmsDebug *debug, guint64 address)
{
    GmsDwarfUnit *unit = find_unit(debug, address);

    if (unit && !is_mixed(unit) && gms_unit_get_facts(unit).language != GMS_LANGUAGE_UNKNOWN)
        return gms_unit_get_facts(unit).language;
    const char *file = find_opening(debug, unit, address).file;
    return file ? gms_language_of_source(file) : GMS_LANGUAGE_UNKNOWN;
}

GmsAnswer gms_debug_is_optimised(GmsDebug *debug, guint64 address)
{
    GmsDwarfUnit *unit = find_unit(debug, address);
    const char *producer = unit ? gms_unit_get_facts(unit).producer : "";
    const char *level = g_strrstr(producer, " -O");

    if (level)
        return level[3] == '0' ? GMS_NO : GMS_YES;
    /* Other compilers optimise unasked, and GCC records either every switch or none. */
    return g_str_has_prefix(producer, "GNU ") && strstr(producer, " -") && !is_mixed(unit)
               ? GMS_NO
               : GMS_UNKNOWN;
}

GmsAnswer gms_debug_same_origin(GmsDebug *debug, guint64 a, guint64 b)
{
    GmsDwarfUnit *a_unit = find_unit(debug, a), *b_unit = find_unit(debug, b);

    if (a_unit && a_unit == b_unit && !is_mixed(a_unit))
        return GMS_YES;
    const char *a_file = find_opening(debug, a_unit, a).file;
    const char *b_file = find_opening(debug, b_unit, b).file;
    return !a_file || !b_file ? GMS_UNKNOWN : a_file == b_file ? GMS_YES : GMS_NO;
}

const char *gms_debug_function_name(GmsDebug *debug, guint64 address)
{
    GmsDwarfUnit *unit = find_unit(debug, address);

    return unit ? gms_unit_function_name(unit, address) : NULL;
}

void gms_debug_list_files(GmsDebug *debug, GStrvBuilder *paths)
{
    if (debug->units)
        gms_units_list_files(debug->units, paths);
}
