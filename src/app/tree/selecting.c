#include "app/tree/selecting.h"

void gms_select_in_tree(GmsSession *session, guint32 function, GmsPlace place, guint32 callee)
{
    const GmsAnalysis *analysis = gms_session_get_analysis(session);

    if (!place.file && callee != GMS_NONE &&
        gms_profile_find_arc(analysis->tally->profile, function, callee) != GMS_NONE)
        place = gms_selection_of_arc(analysis, function, callee, NULL).place;
    if (place.file)
        gms_session_select_line(session, place, function);
    else
        gms_session_select_function(session, function);
}
