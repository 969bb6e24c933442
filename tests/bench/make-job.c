/* Writes the recordings of a large, imaginary MPI job. Each rank has two threads, and draws its
 * samples from the same 100,000 stacks over 5,000 functions. All ranks but one wait in a barrier
 * for a quarter of their time, and every sixteenth sample is off the processor. */
#include <math.h>
#include <stdlib.h>

#include "formats/recording/writer.h"

enum { N_STACKS = 100000, N_FUNCTIONS = 5000, MOST_DEPTH = 40, MOST_CALLEES = 40, SLOW_RANK = 17 };

#define PERIOD_NANOSECONDS G_GINT64_CONSTANT(4000000)

typedef struct {
    guint32 caller, function, depth;
} Stack;

/* The first stack is main alone. */
static Stack *make_stacks(GRand *random)
{
    Stack *stacks = g_new(Stack, N_STACKS);

    stacks[0] = (Stack){GMS_NONE, 0, 0};
    for (guint32 s = 1; s < N_STACKS; s++) {
        guint32 caller;

        do
            caller = s * sqrt(g_rand_double(random));
        while (stacks[caller].depth >= MOST_DEPTH);

        guint32 callee = stacks[caller].function * 7 + g_rand_int_range(random, 0, MOST_CALLEES);
        stacks[s] = (Stack){caller, 1 + callee % (N_FUNCTIONS - 1), stacks[caller].depth + 1};
    }
    return stacks;
}

/* ids holds the trace's id of each stack that it has already. */
static guint32 intern_stack(GmsTrace *trace, guint32 module, const Stack *stacks, guint32 *ids,
                            guint32 wanted)
{
    guint32 missing[MOST_DEPTH + 1], count = 0;

    for (guint32 s = wanted; s != GMS_NONE && ids[s] == GMS_NONE; s = stacks[s].caller)
        missing[count++] = s;
    while (count > 0) {
        guint32 s = missing[--count];
        char name[16] = "main";

        if (s > 0)
            g_snprintf(name, sizeof name, "f%u", stacks[s].function);
        ids[s] = gms_trace_intern_stack(trace, s > 0 ? ids[stacks[s].caller] : GMS_NONE,
                                        gms_trace_intern_named_location(trace, module, name));
    }
    return ids[wanted];
}

static GmsTraceMetric *get_metric(GmsTrace *trace, guint32 index)
{
    return &g_array_index(trace->metrics, GmsTraceMetric, index);
}

static GBytes *record_rank(const Stack *stacks, guint32 rank, guint32 n_samples, GRand *random)
{
    g_autoptr(GmsTrace) trace = gms_trace_new();
    g_autofree guint32 *ids = gms_ids_new(N_STACKS);
    guint32 program = gms_trace_intern_module(trace, GMS_TRACE_MODULE_NAMED, "solver", NULL);
    guint32 mpi = gms_trace_intern_module(trace, GMS_TRACE_MODULE_NAMED, "libmpi.so.40", NULL);
    guint32 barrier =
        gms_trace_intern_stack(trace, intern_stack(trace, program, stacks, ids, 0),
                               gms_trace_intern_named_location(trace, mpi, "PMPI_Barrier"));
    guint32 cpu = gms_trace_add_metric(trace, "cpu", GMS_TRACE_UNIT_NANOSECONDS);
    guint32 wait = gms_trace_add_metric(trace, "wait", GMS_TRACE_UNIT_NANOSECONDS);
    guint32 process = gms_trace_add_process(trace, 1000 + 2 * rank);

    trace->rank = rank;
    trace->has_times = TRUE;
    get_metric(trace, cpu)->has_stacks = get_metric(trace, wait)->has_stacks = TRUE;
    g_array_index(trace->processes, GmsTraceProcess, process).executable = program;
    gms_trace_add_thread(trace, process, 1000 + 2 * rank);
    gms_trace_add_thread(trace, process, 1001 + 2 * rank);

    for (guint32 i = 0; i < n_samples; i++) {
        guint32 drawn = N_STACKS * pow(g_rand_double(random), 8);
        GmsTraceSample sample = {
            .time = i * PERIOD_NANOSECONDS / 2,
            .weight = PERIOD_NANOSECONDS,
            .thread = i % 2,
            .stack = i % 4 == 0 && rank != SLOW_RANK
                         ? barrier
                         : intern_stack(trace, program, stacks, ids, drawn),
        };

        g_array_append_val(get_metric(trace, i % 16 == 15 ? wait : cpu)->samples, sample);
    }
    return gms_recording_encode(trace);
}

int main(int argc, char **argv)
{
    guint64 n_ranks, n_samples;

    if (argc != 4 || !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT32, &n_ranks, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, G_MAXINT32, &n_samples, NULL)) {
        g_printerr("Usage: %s FOLDER RANKS SAMPLES\n", argv[0]);
        return EXIT_FAILURE;
    }

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Stack *stacks = make_stacks(random);
    for (guint32 rank = 0; rank < n_ranks; rank++) {
        g_autoptr(GBytes) bytes = record_rank(stacks, rank, n_samples / n_ranks, random);
        g_autofree char *path = g_strdup_printf("%s/rank-%u.gmsrec", argv[1], rank);
        g_autoptr(GError) error = NULL;

        if (!g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                      (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_NONE,
                                      0666, &error)) {
            g_printerr("%s\n", error->message);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
