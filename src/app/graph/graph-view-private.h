#pragma once

#include "app/graph/canvas.h"
#include "app/graph/graph-view.h"
#include "app/graph/history.h"
#include "app/widgets/legend.h"

/* What the parts of the graph view share. It emits "filter-changed" for them. */

struct _GmsGraphView {
    GmsView parent_instance;

    GmsFilterHistory history;
    GmsProfile *profile; /* that the filters' functions belong to */
    GArray *revealed;    /* of guint32: brought in by being selected, and no part of the history */
    GmsSelection selection;
    gboolean keep_place; /* for the layout under way */
    /* Until the user sets the filter, it is fitted to the canvas. */
    gboolean follows_room, is_fitted;
    GmsRect room; /* that it is or will be fitted to */
    guint slow_timer;
    GSimpleActionGroup *actions;

    GmsGraphCanvas *canvas;
    GmsLegend *legend;
    GtkMenuButton *options_button;
    GtkWidget *minimap, *chips, *options, *waiting, *problem, *problem_label, *empty;
    GMenuModel *function_menu, *background_menu;
};

typedef enum {
    GMS_CHANGE_FUNCTIONS, /* it may rule out the selection */
    GMS_CHANGE_LOOK,      /* the selection stays in the graph */
    GMS_CHANGE_IN_PLACE,  /* and the camera stays on it */
} GmsFilterChange;

/* control is as in gms_filter_history_push(). */
void gms_graph_view_change_filter(GmsGraphView *self, const GmsGraphFilter *filter,
                                  GmsFilterChange change, gconstpointer control);
/* Back to the graph that it opened with, which is fitted to the canvas. */
void gms_graph_view_reset_filter(GmsGraphView *self);
void gms_graph_view_go_in_history(GmsGraphView *self, int steps);
void gms_graph_view_lay_out(GmsGraphView *self, gboolean keep_place);
void gms_graph_view_stop(GmsGraphView *self);
/* NULL unless the canvas has a layout of the present profile. */
const GmsLayout *gms_graph_view_get_layout(GmsGraphView *self);
/* Makes it the session's selection. */
void gms_graph_view_pick(GmsGraphView *self, const GmsTarget *target);
void gms_graph_view_open_menu(GmsGraphView *self, const GmsTarget *target, const GmsPoint *point);

/* actions.c */
void gms_graph_view_add_actions(GmsGraphView *self);
void gms_graph_view_update_actions(GmsGraphView *self);
/* Opens what is collapsed, collapses a cluster, or brings in a function's hidden neighbours. */
void gms_graph_view_activate(GmsGraphView *self, const GmsTarget *target);

/* keys.c */
void gms_graph_view_add_keys(GmsGraphView *self);

/* chips.c. Returns whether there are any. */
gboolean gms_graph_view_update_chips(GmsGraphView *self);
