#pragma once

#include "app/selection.h"
#include "report/filters.h"

/* What one window shows. Views watch and set this, and never know each other.
 *
 * Properties: "analysis" and "selection" (pointers), "busy", "can-go-back", "can-go-forward".
 * When both change, "selection" is notified after "analysis", and both getters are already new.
 * Signals: "request" (GmsRequest), "message" (text for a toast). */
#define GMS_TYPE_SESSION (gms_session_get_type())
G_DECLARE_FINAL_TYPE(GmsSession, gms_session, GMS, SESSION, GObject)

/* What one view asks of whichever can do it. Most concern the selection. */
typedef enum {
    GMS_REQUEST_FOCUS_IN_GRAPH,
    GMS_REQUEST_HIDE_IN_GRAPH,
    GMS_REQUEST_SHOW_STACK_IN_GRAPH, /* the path in gms_session_get_highlight() changed */
    GMS_REQUEST_SHOW_SOURCE,
    GMS_REQUEST_OPEN_IN_EDITOR,
    GMS_REQUEST_SHOW_RANKS,
    GMS_REQUEST_CHOOSE_BASELINE_FILES,
    GMS_REQUEST_CHOOSE_EDITOR,
} GmsRequest;

GmsSession *gms_session_new(void);

/* NULL until the first profile is ready. Take a reference to keep it past the next change. */
GmsAnalysis *gms_session_get_analysis(GmsSession *self);
gboolean gms_session_is_busy(GmsSession *self);

/* The latest scope asked for, which the analysis will soon follow. NULL without a profile. Its
 * profiles are always the whole ones. */
const GmsScope *gms_session_get_scope(GmsSession *self);
/* Analyses a copy of scope in a thread; a newer request cancels the older. The selection stays. */
void gms_session_set_scope(GmsSession *self, const GmsScope *scope);
/* Shows a new profile, with the ranks that its options name and its hottest function selected. */
void gms_session_open(GmsSession *self, GmsProfile *profile);
/* Makes the next gms_session_open() start with these choices. filters is copied. */
void gms_session_preset(GmsSession *self, const GmsFilters *filters, gboolean my_code);
/* Shows a reloaded or extended profile, keeping selection, chosen ranks and baseline. */
void gms_session_replace(GmsSession *self, GmsProfile *profile);
/* Goes up with each gms_session_open() that is shown: views then reset their zoom and filters. */
guint gms_session_get_generation(GmsSession *self);
/* Stops the analysis under way, and goes back to the scope that is shown. */
void gms_session_cancel(GmsSession *self);

const GmsSelection *gms_session_get_selection(GmsSession *self);
void gms_session_select_function(GmsSession *self, guint32 function);
/* function may be GMS_NONE, to have it worked out. */
void gms_session_select_line(GmsSession *self, GmsPlace place, guint32 function);
/* place may be NULL for the line that makes most of the calls. */
void gms_session_select_arc(GmsSession *self, guint32 caller, guint32 callee,
                            const GmsPlace *place);
/* Through selections and scopes alike, but for other runs as baselines. */
void gms_session_go_back(GmsSession *self);
void gms_session_go_forward(GmsSession *self);

/* A call path to light up, outermost function first; count 0 clears it. */
void gms_session_set_highlight(GmsSession *self, const guint32 *functions, guint count);
const guint32 *gms_session_get_highlight(GmsSession *self, guint *count);

void gms_session_request(GmsSession *self, GmsRequest request);
void gms_session_tell(GmsSession *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
