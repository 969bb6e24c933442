#pragma once

#include "app/session.h"
#include "app/settings.h"
#include "app/widgets/style.h"
#include "app/widgets/widgets.h"
#include "app/work.h"

/* The base of every widget that follows a session, given as its "session" property. Its property
 * "busy" is gms_view_is_busy(). */
#define GMS_TYPE_VIEW (gms_view_get_type())
G_DECLARE_DERIVABLE_TYPE(GmsView, gms_view, GMS, VIEW, AdwBin)

struct _GmsViewClass {
    AdwBinClass parent_class;

    /* These two wait while the view is not mapped, so a hidden view costs nothing. fresh is TRUE
     * for a newly opened profile. selection_changed always follows analysis_changed. */
    void (*analysis_changed)(GmsView *self, GmsAnalysis *analysis, gboolean fresh);
    void (*selection_changed)(GmsView *self, const GmsSelection *selection);
    /* A hidden view is brought up to date before it gets a request. */
    void (*request)(GmsView *self, GmsRequest request);
    /* Light, dark or high contrast. */
    void (*style_changed)(GmsView *self);
};

/* These take any kind of view. */
GmsSession *gms_view_get_session(gpointer view);
/* The analysis last passed to analysis_changed, which the view keeps alive; NULL before that. */
GmsAnalysis *gms_view_get_analysis(gpointer view);
/* Delivers now what waits for the view to be mapped. */
void gms_view_catch_up(GmsView *self);

/* As in work.h, with the view as the owner. It stops the work when it goes away. */
void gms_view_start_work(gpointer view, const GmsWork *work, gpointer data);
void gms_view_stop_work(gpointer view);
gboolean gms_view_is_busy(gpointer view);

/* Opens a context menu, with the view's actions, at an area of the view or of a widget in it. */
void gms_view_pop_up_menu(gpointer view, GMenuModel *menu, gpointer widget, GdkRectangle area);
