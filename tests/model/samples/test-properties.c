/* Random jobs and queries, against sums that are made sample by sample. */
#include "model/call-tree.h"
#include "suites.h"
#include "support/profiles.h"
#include "support/recordings.h"
#include "support/support.h"

#define N_FUNCTIONS 7
#define N_RANKS 3
#define N_THREADS 2
#define N_SAMPLES 300
#define MOST_FRAMES 9
#define COST 0.01

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-9)

typedef struct {
    guint rank, thread, metric;
    double time;
    guint depth, frames[MOST_FRAMES];
} Sample;

typedef struct {
    GmsProfile *profile;
    Sample samples[N_SAMPLES];
    guint32 ids[N_FUNCTIONS];
} Job;

/* Each function calls only a few others, so that some jobs have cycles and others have none. */
static Sample make_sample(GRand *random, gboolean recurses)
{
    Sample sample = {g_rand_int_range(random, 0, N_RANKS),
                     g_rand_int_range(random, 0, N_THREADS),
                     g_rand_int_range(random, 0, 2),
                     (g_rand_int_range(random, 0, 400) + 0.5) / 100,
                     1,
                     {g_rand_int_range(random, 0, 2)}};

    while (sample.depth < MOST_FRAMES && g_rand_int_range(random, 0, 5) > 0) {
        int next =
            (int)sample.frames[sample.depth - 1] + g_rand_int_range(random, recurses ? -1 : 1, 3);

        if (next < 0 || next >= N_FUNCTIONS)
            break;
        sample.frames[sample.depth++] = next;
    }
    return sample;
}

static void make_job(Job *job, GRand *random)
{
    g_autofree char *folder = gms_test_make_folder();
    gboolean recurses = g_rand_boolean(random);
    GmsTrace *traces[N_RANKS];

    for (guint rank = 0; rank < N_RANKS; rank++)
        traces[rank] = gms_test_trace_new(rank, "first second");
    /* This names every function without sampling any. */
    gms_test_trace_add(traces[0], GMS_TEST_CPU, 0, 0, 0, "f0;f1;f2;f3;f4;f5;f6");
    for (Sample *sample = job->samples; sample < job->samples + N_SAMPLES; sample++) {
        g_autoptr(GString) frames = g_string_new(NULL);

        *sample = make_sample(random, recurses);
        for (guint i = 0; i < sample->depth; i++)
            g_string_append_printf(frames, "%sf%u", i > 0 ? ";" : "", sample->frames[i]);
        gms_test_trace_add(traces[sample->rank], sample->metric, sample->thread, sample->time, 1,
                           frames->str);
    }
    for (guint rank = 0; rank < N_RANKS; rank++)
        gms_test_trace_write(traces[rank], folder);

    job->profile = gms_test_load(folder, NULL);
    for (guint f = 0; f < N_FUNCTIONS; f++) {
        g_autofree char *name = g_strdup_printf("f%u", f);
        job->ids[f] = gms_test_function(job->profile, name);
    }
}

static GmsRankSet *make_set(GRand *random, guint32 size)
{
    GmsRankSet *set = gms_rank_set_new_one(size, g_rand_int_range(random, 0, (int)size));

    for (guint32 i = 0; i < size; i++)
        if (g_rand_boolean(random))
            gms_rank_set_put(set, i, TRUE);
    return set;
}

static GmsQuery make_query(GRand *random)
{
    return (GmsQuery){
        .ranks = make_set(random, N_RANKS),
        .threads = g_rand_boolean(random) ? make_set(random, N_RANKS * N_THREADS) : NULL,
        .from = g_rand_int_range(random, 0, 2),
        .to = g_rand_boolean(random) ? g_rand_int_range(random, 2, 5) : 0,
        .metric = g_rand_int_range(random, 0, 3), /* the third is wall time */
        .combine = g_rand_boolean(random) ? GMS_COMBINE_MEAN : GMS_COMBINE_SUM,
    };
}

static gboolean is_chosen(const Sample *sample, const GmsQuery *query)
{
    return query->ranks->has[sample->rank] &&
           (!query->threads || query->threads->has[sample->rank * N_THREADS + sample->thread]) &&
           (query->metric == sample->metric || query->metric == 2) && sample->time >= query->from &&
           (query->to == 0 || sample->time < query->to);
}

typedef enum { ANYWHERE, OUTERMOST, INNERMOST, WHOLE } Place;

/* The cost of the samples that have these functions in a row, outermost first. */
static double cost_of(const Job *job, const GmsTally *tally, const guint32 *functions, guint count,
                      Place place)
{
    double cost = 0;

    for (const Sample *sample = job->samples; sample < job->samples + N_SAMPLES; sample++) {
        gboolean found = FALSE;

        for (guint first = 0; first + count <= sample->depth && !found; first++) {
            found = (first == 0 || !(place & OUTERMOST)) &&
                    (first + count == sample->depth || !(place & INNERMOST));
            for (guint i = 0; i < count; i++)
                found = found && job->ids[sample->frames[first + i]] == functions[i];
        }
        if (found && is_chosen(sample, &tally->query))
            cost += COST * tally->scale;
    }
    return cost;
}

static void check_tally(const Job *job, const GmsTally *tally)
{
    double self = 0, by_rank = 0;

    assert_near(tally->cost, cost_of(job, tally, NULL, 0, ANYWHERE));
    assert_near((double)tally->samples * COST * tally->scale, tally->cost);
    for (const guint32 *id = job->ids; id < job->ids + N_FUNCTIONS; id++) {
        assert_near(tally->functions[*id].self_cost, cost_of(job, tally, id, 1, INNERMOST));
        assert_near(tally->functions[*id].total_cost, cost_of(job, tally, id, 1, ANYWHERE));
        g_assert_cmpfloat(tally->functions[*id].total_cost, <=, tally->cost);
        g_assert_cmpfloat(tally->functions[*id].calls, ==, 0);
        self += tally->functions[*id].self_cost;
    }
    assert_near(self, tally->cost);
    for (guint32 a = 0; a < job->profile->n_arcs; a++) {
        GmsArc arc = job->profile->arcs[a];

        assert_near(tally->arcs[a].cost,
                    cost_of(job, tally, (guint32[]){arc.caller, arc.callee}, 2, ANYWHERE));
        g_assert_cmpint(tally->arcs[a].taken, ==, tally->arcs[a].cost > 0);
    }
    for (guint32 c = 0; c < tally->n_cycles; c++) {
        g_assert_cmpfloat(tally->cycles[c].total_cost, <=, tally->cost);
        g_assert_cmpfloat(tally->cycles[c].total_cost + 1e-9, >=, tally->cycles[c].self_cost);
    }
    for (guint32 rank = 0; rank < N_RANKS; rank++)
        by_rank += tally->query.ranks->has[rank] * tally->rank_tallies[rank].cost;
    assert_near(by_rank * tally->scale, tally->cost);
}

static void check_tree(const Job *job, const GmsTally *tally, gboolean bottom_up)
{
    g_autoptr(GArray) tree =
        gms_call_tree_new(tally, bottom_up ? GMS_TREE_BOTTOM_UP : GMS_TREE_TOP_DOWN);
    const GmsCallNode *nodes = (const GmsCallNode *)(void *)tree->data;
    double self = 0;

    for (guint32 n = 1; n < tree->len; n++) {
        guint32 functions[MOST_FRAMES], depth = nodes[n].depth;

        g_assert_cmpuint(depth, <=, MOST_FRAMES);
        for (guint32 at = n; at != 0; at = nodes[at].parent)
            functions[bottom_up ? depth - nodes[at].depth : nodes[at].depth - 1] =
                nodes[at].function;
        assert_near(nodes[n].cost,
                    cost_of(job, tally, functions, depth, bottom_up ? INNERMOST : OUTERMOST));
        if (!bottom_up)
            assert_near(nodes[n].self_cost, cost_of(job, tally, functions, depth, WHOLE));
        self += nodes[n].self_cost;
    }
    assert_near(self, tally->cost);
}

static void check_paths(const GmsTally *tally)
{
    g_autoptr(GPtrArray) paths = gms_paths_find(tally, N_SAMPLES);
    double sum = 0, before = tally->cost + 1e-9;

    for (guint i = 0; i < paths->len; i++) {
        const GmsPath *path = paths->pdata[i];

        g_assert_cmpfloat(path->cost, <=, before);
        for (guint32 step = 1; step < path->length; step++)
            g_assert_cmpuint(gms_profile_find_arc(tally->profile, path->functions[step - 1],
                                                  path->functions[step]),
                             !=, GMS_NONE);
        before = path->cost;
        sum += path->cost;
    }
    assert_near(sum, tally->cost);
}

static void test_random_jobs(void)
{
    for (guint32 seed = 1; seed <= 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Job job;

        g_test_message("seed %u", seed);
        make_job(&job, random);
        for (guint round = 0; round < 6; round++) {
            g_auto(GmsQuery) query = make_query(random);
            g_autoptr(GmsTally) tally = gms_tally_new(job.profile, &query);

            check_tally(&job, tally);
            check_tree(&job, tally, FALSE);
            check_tree(&job, tally, TRUE);
            check_paths(tally);
        }
        gms_profile_unref(job.profile);
    }
}

void add_property_tests(void)
{
    g_test_add_func("/samples/properties/random-jobs", test_random_jobs);
}
