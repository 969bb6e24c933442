#include "model/job/executions.h"

#include "model/job/job.h"

static GmsExecutions from_gcov(const GmsTally *tally, double count, double seconds)
{
    /* gcov adds up all ranks, so only the time of all ranks can be set against its counts. */
    gboolean comparable = count > 0 && tally->query.ranks->count == tally->query.ranks->size;

    return (GmsExecutions){count, comparable ? seconds / tally->scale / count : 0};
}

GmsExecutions gms_executions_of_line(const GmsTally *tally, const GmsCalls *calls, GmsPlace place,
                                     double seconds)
{
    const GmsLineCount *counted = gms_job_find_count(tally->profile->job, place);

    if (counted)
        return from_gcov(tally, counted->executions, seconds);

    double blocks = calls ? gms_calls_executions(calls, place) : 0;
    return blocks > 0 ? (GmsExecutions){blocks, seconds / blocks} : (GmsExecutions){NAN, 0};
}

GmsExecutions gms_executions_of_instance(const GmsTally *tally, guint32 function, GmsPlace place,
                                         double seconds)
{
    guint64 count = 0;

    return gms_job_find_instance_count(tally->profile, place, function, &count)
               ? from_gcov(tally, count, seconds)
               : (GmsExecutions){NAN, 0};
}
