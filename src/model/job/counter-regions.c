#include <glib/gi18n.h>
#include <stdlib.h>

#include "base/sort.h"
#include "formats/job/counters.h"
#include "model/job/loader.h"

/* Regions times counters times ranks: half a gigabyte of doubles. */
#define MOST_VALUES (G_GUINT64_CONSTANT(1) << 26)

/* A number for each rank, and after those the mean that a job's summary gave. */
typedef struct {
    const char *name, *unit;
    double *values;
    guint8 *exact;
} Column;

typedef struct {
    const char *label;
    GPtrArray *columns;
    GHashTable *index; /* by name in lower case */
    double *seconds;   /* laid out as a column's values */
    gboolean has_cpu_time;
} Region;

typedef struct {
    GmsJobLoader *loader;
    guint32 n_ranks;
    GPtrArray *regions;
    GHashTable *index; /* by label in lower case */
    GHashTable *folders;
    guint64 n_values;
} Table;

static double *new_unknowns(gsize count)
{
    double *values = g_new(double, count);

    for (gsize i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

static void free_column(gpointer data)
{
    Column *column = data;

    g_free(column->values);
    g_free(column->exact);
    g_free(column);
}

static void free_region(gpointer data)
{
    Region *region = data;

    g_ptr_array_unref(region->columns);
    g_hash_table_unref(region->index);
    g_free(region->seconds);
    g_free(region);
}

static gpointer look_up(GHashTable *index, const char *name)
{
    g_autofree char *key = g_ascii_strdown(name, -1);

    return g_hash_table_lookup(index, key);
}

static Region *ensure_region(Table *table, const char *label)
{
    Region *region = look_up(table->index, label);

    if (region)
        return region;
    region = g_new0(Region, 1);
    region->label = gms_job_intern(label);
    region->columns = g_ptr_array_new_with_free_func(free_column);
    region->index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    region->seconds = new_unknowns(table->n_ranks + 1);
    table->n_values += (guint64)table->n_ranks * (1 + GMS_N_RATES);
    g_ptr_array_add(table->regions, region);
    g_hash_table_insert(table->index, g_ascii_strdown(label, -1), region);
    return region;
}

static Column *ensure_column(Table *table, Region *region, const GmsCounterReading *reading)
{
    Column *column = look_up(region->index, reading->name);

    if (column)
        return column;
    column = g_new(Column, 1);
    column->name = gms_job_intern(reading->name);
    column->unit = gms_job_intern(reading->unit);
    column->values = new_unknowns(table->n_ranks + 1);
    column->exact = g_new0(guint8, table->n_ranks + 1);
    table->n_values += table->n_ranks;
    g_ptr_array_add(region->columns, column);
    g_hash_table_insert(region->index, g_ascii_strdown(reading->name, -1), column);
    return column;
}

/* Each folder with exactly one profile, to that profile's index; the others to GMS_NONE. */
static GHashTable *index_folders(const GmsProfile *profile)
{
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint32 i = 0; i < profile->n_ranks; i++) {
        char *folder = g_path_get_dirname(profile->ranks[i].input->path);
        guint32 index = g_hash_table_contains(folders, folder) ? GMS_NONE : i;

        g_hash_table_insert(folders, folder, GUINT_TO_POINTER(index));
    }
    return folders;
}

/* For a file that does not name its rank: "perf.3", "perf.PID" beside "PREFIX.PID", or "perf.csv"
 * in a folder with one profile. */
static guint32 find_rank_by_name(const Table *table, const GmsInput *input, gboolean only_file)
{
    GmsJobLoader *loader = table->loader;
    guint32 number = gms_job_number_in_name(input);
    g_autofree char *folder = g_path_get_dirname(input->path);
    gpointer index;

    if (g_hash_table_lookup_extended(loader->ranks_by_pid, GUINT_TO_POINTER(number), NULL, &index))
        return GPOINTER_TO_UINT(index);
    if (only_file && table->n_ranks == 1 &&
        (number == GMS_NONE || gms_job_has_nameless_run(loader)))
        return 0;
    if (number == GMS_NONE && g_hash_table_lookup_extended(table->folders, folder, NULL, &index))
        return GPOINTER_TO_UINT(index);
    return gms_job_find_rank(loader, number);
}

/* The first rank that a file speaks of. */
static guint32 rank_of(const GmsJobFile *file)
{
    const GArray *readings = ((const GmsCounterFile *)file->parsed)->readings;

    for (guint i = 0; i < readings->len; i++)
        if (g_array_index(readings, GmsCounterReading, i).rank != GMS_NONE)
            return g_array_index(readings, GmsCounterReading, i).rank;
    return gms_job_number_in_name(file->input);
}

static guint32 find_slot(Table *table, const GmsCounterReading *reading, guint32 own_rank)
{
    if (reading->kind == GMS_READING_MEAN)
        return table->n_ranks > 0 ? table->n_ranks : GMS_NONE;
    return reading->rank == GMS_NONE ? own_rank : gms_job_find_rank(table->loader, reading->rank);
}

/* HPM's job and process summaries repeat each other's values. Other values are another run's. */
static gboolean contradicts(Table *table, const GmsCounterReading *reading, guint32 slot)
{
    const Region *region = look_up(table->index, reading->region);
    const Column *column = region ? look_up(region->index, reading->name) : NULL;

    return column && reading->kind == GMS_READING_EXACT && column->exact[slot] &&
           islessgreater(column->values[slot], reading->value);
}

static void put(Table *table, const GmsCounterReading *reading, guint32 slot)
{
    Region *region = ensure_region(table, reading->region);
    Column *column = ensure_column(table, region, reading);

    if (!column->exact[slot] && !isnan(reading->value)) {
        column->values[slot] = reading->value;
        column->exact[slot] = reading->kind != GMS_READING_ROUNDED;
    }
    if (isnan(region->seconds[slot])) {
        region->seconds[slot] = reading->seconds;
        region->has_cpu_time |= reading->is_cpu_time;
    }
}

static void attach(Table *table, const GmsJobFile *file, gboolean only_file)
{
    GmsJobLoader *loader = table->loader;
    const GmsCounterFile *counters = file->parsed;
    const GmsCounterReading *readings =
        (const GmsCounterReading *)(gpointer)counters->readings->data;
    guint count = counters->readings->len;
    guint32 own_rank = readings->rank == GMS_NONE && readings->kind != GMS_READING_MEAN
                           ? find_rank_by_name(table, file->input, only_file)
                           : GMS_NONE;
    g_autofree guint32 *slots = g_new(guint32, count);

    if (own_rank == GMS_NONE && rank_of(file) == GMS_NONE) {
        gms_job_reject_because(loader, file->input, _("neither it nor its name has a rank"));
        return;
    }
    for (guint i = 0; i < count; i++) {
        slots[i] = find_slot(table, &readings[i], own_rank);
        if (slots[i] < table->n_ranks && contradicts(table, &readings[i], slots[i])) {
            gms_job_reject_because(loader, file->input,
                                   _("rank %u has these counters from another run already"),
                                   loader->profile->ranks[slots[i]].number);
            return;
        }
    }
    for (guint i = 0; i < count; i++) {
        if (table->n_values > MOST_VALUES) {
            gms_job_reject_because(loader, file->input, _("there are too many counters to keep"));
            return;
        }
        if (slots[i] != GMS_NONE)
            put(table, &readings[i], slots[i]);
    }
    if (counters->warning)
        gms_job_warn(loader, counters->warning);
}

static double find_mean(const double *values, guint32 n_ranks)
{
    double sum = 0;
    guint32 count = 0;

    if (!isnan(values[n_ranks]))
        return values[n_ranks];
    for (guint32 i = 0; i < n_ranks; i++) {
        sum += isnan(values[i]) ? 0 : values[i];
        count += !isnan(values[i]);
    }
    return count > 0 ? sum / count : NAN;
}

static GmsCounterRegion finish_region(Region *region, guint32 n_ranks)
{
    guint32 count = region->columns->len;
    GmsCounterRegion result = {
        .label = region->label,
        .n_counters = count,
        .names = g_new(const char *, count),
        .units = g_new(const char *, count),
        .values = g_new(double, (gsize)count *n_ranks),
        .means = g_new(double, count),
        .has_cpu_time = region->has_cpu_time,
        .mean_seconds = find_mean(region->seconds, n_ranks),
    };

    result.seconds = g_steal_pointer(&region->seconds);
    for (guint32 i = 0; i < count; i++) {
        const Column *column = region->columns->pdata[i];

        result.names[i] = column->name;
        result.units[i] = column->unit;
        result.means[i] = find_mean(column->values, n_ranks);
        for (guint32 rank = 0; rank < n_ranks; rank++)
            result.values[(gsize)rank * count + i] = column->values[rank];
    }
    gms_counter_region_derive(&result, n_ranks);
    return result;
}

static int compare_regions(const void *a, const void *b)
{
    const GmsCounterRegion *x = a, *y = b;
    int order = GMS_COMPARE(fmax(y->mean_seconds, -1), fmax(x->mean_seconds, -1));

    return order != 0 ? order : strcmp(x->label, y->label);
}

void gms_job_load_counters(GmsJobLoader *loader)
{
    GmsJob *job = loader->job;
    g_autoptr(GArray) files =
        gms_job_read_files(loader, GMS_KIND_COUNTERS, (GmsJobParser)gms_counter_file_parse,
                           (GDestroyNotify)gms_counter_file_free);
    g_autoptr(GPtrArray) regions = g_ptr_array_new_with_free_func(free_region);
    g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (files->len == 0)
        return;

    g_autoptr(GHashTable) folders = index_folders(loader->profile);
    Table table = {loader, job->n_ranks, regions, index, folders, 0};
    gms_job_keep_one_job(loader, files, NULL);
    for (guint i = 0; i < files->len; i++)
        attach(&table, &g_array_index(files, GmsJobFile, i), files->len == 1);
    if (regions->len == 0) {
        gms_job_reject_strays(loader, files, rank_of);
        return;
    }

    job->has_counters = TRUE;
    job->n_regions = regions->len;
    job->regions = g_new(GmsCounterRegion, regions->len);
    for (guint i = 0; i < regions->len; i++)
        job->regions[i] = finish_region(regions->pdata[i], job->n_ranks);
    qsort(job->regions, job->n_regions, sizeof *job->regions, compare_regions);
}

void gms_counter_region_clear(GmsCounterRegion *region)
{
    g_free(region->names);
    g_free(region->units);
    g_free(region->values);
    g_free(region->seconds);
    g_free(region->metrics);
    g_free(region->means);
}
