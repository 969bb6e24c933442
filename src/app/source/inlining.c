#include "app/source/inlining.h"

#include "base/sort.h"

/* A sampled address. */
typedef struct {
    guint32 function;
    double cost;
    guint32 n_frames;
    const GmsFrame *frames; /* innermost first */
} Sample;

static void visit_samples(const GmsTally *tally, void (*visit)(const Sample *, gpointer),
                          gpointer data)
{
    const GmsProfile *profile = tally->profile;
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);

    for (guint32 l = 0; l < profile->n_locations; l++)
        if (tally->locations[l].cost > 0)
            visit(&(Sample){profile->locations[l].function, tally->locations[l].cost,
                            frames->first[l + 1] - frames->first[l],
                            &frames->frames[frames->first[l]]},
                  data);
}

static guint hash_call(gconstpointer key)
{
    const GmsInlinedCall *call = key;

    return g_direct_hash(call->name) * 31 + call->line;
}

static gboolean same_call(gconstpointer a, gconstpointer b)
{
    const GmsInlinedCall *x = a, *y = b;

    return x->line == y->line && x->name == y->name;
}

typedef struct {
    const char *file;
    GHashTable *calls;
} CallSearch;

/* Templates recurse through one line, which must count each sample once. */
static gboolean recurs_further_out(const Sample *sample, guint32 frame)
{
    for (guint32 outer = frame + 1; outer < sample->n_frames; outer++)
        if (gms_place_equal(sample->frames[outer].place, sample->frames[frame].place))
            return TRUE;
    return FALSE;
}

static void add_to_calls(const Sample *sample, gpointer data)
{
    CallSearch *search = data;

    for (guint32 i = 1; i < sample->n_frames; i++) {
        GmsPlace place = sample->frames[i].place;

        if (place.file != search->file || gms_place_equal(place, sample->frames[0].place) ||
            recurs_further_out(sample, i))
            continue;

        GmsInlinedCall key = {.line = place.line, .name = sample->frames[i - 1].inlined};
        GmsInlinedCall *call = g_hash_table_lookup(search->calls, &key);
        if (!call) {
            call = g_memdup2(&key, sizeof key);
            g_hash_table_add(search->calls, call);
        }
        call->cost += sample->cost;
        if (sample->cost >= call->hottest_cost) {
            call->hottest_cost = sample->cost;
            call->hottest = sample->frames[0].place;
            call->function = sample->function;
        }
    }
}

GArray *gms_list_inlined_calls(const GmsTally *tally, const char *file)
{
    g_autoptr(GHashTable) calls = g_hash_table_new_full(hash_call, same_call, g_free, NULL);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(GmsInlinedCall));
    GHashTableIter iterator;
    gpointer call;

    visit_samples(tally, add_to_calls, &(CallSearch){file, calls});
    for (g_hash_table_iter_init(&iterator, calls); g_hash_table_iter_next(&iterator, &call, NULL);)
        g_array_append_vals(list, call, 1);
    return list;
}

typedef struct {
    guint32 function;
    GArray *files;
    GArray *hottest_cost; /* for each of files */
} FileSearch;

static gboolean file_is_further_in(const Sample *sample, guint32 frame)
{
    for (guint32 inner = 0; inner < frame; inner++)
        if (sample->frames[inner].place.file == sample->frames[frame].place.file)
            return TRUE;
    return FALSE;
}

static void add_to_files(const Sample *sample, gpointer data)
{
    FileSearch *search = data;

    for (guint32 i = 0; sample->function == search->function && i < sample->n_frames; i++) {
        GmsPlace place = sample->frames[i].place;
        guint at = 0;

        if (!place.file || file_is_further_in(sample, i))
            continue;
        while (at < search->files->len &&
               g_array_index(search->files, GmsFunctionFile, at).place.file != place.file)
            at++;
        g_array_set_size(search->files, MAX(search->files->len, at + 1));
        g_array_set_size(search->hottest_cost, search->files->len);

        GmsFunctionFile *file = &g_array_index(search->files, GmsFunctionFile, at);
        double *hottest = &g_array_index(search->hottest_cost, double, at);
        file->cost += sample->cost;
        if (sample->cost >= *hottest) {
            *hottest = sample->cost;
            file->place = place;
        }
    }
}

static int compare_files(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsFunctionFile *)b)->cost, ((const GmsFunctionFile *)a)->cost);
}

GArray *gms_list_function_files(const GmsTally *tally, guint32 function)
{
    g_autoptr(GArray) hottest_cost = g_array_new(FALSE, TRUE, sizeof(double));
    GArray *files = g_array_new(FALSE, TRUE, sizeof(GmsFunctionFile));

    visit_samples(tally, add_to_files, &(FileSearch){function, files, hottest_cost});
    g_array_sort(files, compare_files);
    return files;
}
