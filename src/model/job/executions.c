#include "model/job/executions.h"

#include "model/job/job.h"

static GmsExecutions from_gcov(const GmsTally *tally, double count, double seconds,
                               gboolean is_of_instance)
{
    /* gcov adds up all ranks, so only the time of all ranks can be set against its counts. */
    gboolean comparable = count > 0 && tally->query.ranks->count == tally->query.ranks->size;

    return (GmsExecutions){count, comparable ? seconds / tally->scale / count : 0, is_of_instance};
}

GmsExecutions gms_executions_of_line(const GmsTally *tally, const GmsCalls *calls, GmsPlace place,
                                     double seconds)
{
    const GmsLineCount *counted = gms_job_find_count(tally->profile->job, place);

    if (counted)
        return from_gcov(tally, counted->executions, seconds, FALSE);

    double blocks = calls ? gms_calls_executions(calls, place) : 0;
    return blocks > 0 ? (GmsExecutions){blocks, seconds / blocks, FALSE}
                      : (GmsExecutions){.count = NAN};
}

GmsExecutions gms_executions_of_instance(const GmsTally *tally, guint32 function, GmsPlace place,
                                         double seconds)
{
    guint64 count = 0;

    return gms_job_find_instance_count(tally->profile, place, function, &count)
               ? from_gcov(tally, count, seconds, TRUE)
               : (GmsExecutions){.count = NAN};
}

GmsExecutions gms_executions_of_hottest(const GmsTally *tally, const GmsCalls *calls,
                                        const GmsLines *lines, GmsPlace place)
{
    const GmsLine *line = gms_lines_find(lines, place);

    if (!line)
        return gms_executions_of_line(tally, calls, place, 0);

    GmsExecutions own =
        gms_executions_of_instance(tally, line->function, place, line->function_cost);
    return own.is_of_instance
               ? own
               : gms_executions_of_line(tally, calls, place, line->self_cost + line->inlined_cost);
}
