#include "app/timeline/canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/choice.h"
#include "app/needs.h"
#include "app/widgets/drawing.h"

/* These are in lines of text. */
#define TALLEST_TRACK 2.4
#define TALLEST_TRACKS 8.8
#define MEMORY_HEIGHT 1.5
#define RULER_HEIGHT 1.6
#define SHARES_WIDTH 5.6
#define WIDEST_NAMES 14

#define USUAL_LABEL_HEIGHT 12
#define NAMES_MARGIN 20
#define NAMES_LOOKED_AT 64
#define CLICK_RADIUS 5
#define SHORTEST_WINDOW 1e-3
#define ZOOM_STEP 1.6

G_DEFINE_FINAL_TYPE(GmsTimelineCanvas, gms_timeline_canvas, GMS_TYPE_VIEW)

static guint painted_signal;

int gms_timeline_canvas_get_label_height(GmsTimelineCanvas *self)
{
    return (int)lround(USUAL_LABEL_HEIGHT * gms_style_get_text_scale(GTK_WIDGET(self)));
}

static int in_lines(GmsTimelineCanvas *self, double lines)
{
    return (int)lround(lines * gms_timeline_canvas_get_label_height(self));
}

static int get_memory_height(GmsTimelineCanvas *self)
{
    return self->has_memory ? in_lines(self, MEMORY_HEIGHT) : 0;
}

graphene_rect_t gms_timeline_canvas_get_plot(GmsTimelineCanvas *self)
{
    int top = in_lines(self, RULER_HEIGHT);
    int width =
        gtk_widget_get_width(GTK_WIDGET(self)) - self->names_width - in_lines(self, SHARES_WIDTH);

    return GRAPHENE_RECT_INIT(self->names_width, top, MAX(width, 1),
                              MAX(gtk_widget_get_height(GTK_WIDGET(self)) - top, 1));
}

double gms_timeline_canvas_time_at(GmsTimelineCanvas *self, double x)
{
    graphene_rect_t plot = gms_timeline_canvas_get_plot(self);

    return self->window.from +
           (x - plot.origin.x) / plot.size.width * (self->window.to - self->window.from);
}

double gms_timeline_canvas_x_of(GmsTimelineCanvas *self, double time)
{
    graphene_rect_t plot = gms_timeline_canvas_get_plot(self);

    return plot.origin.x +
           (time - self->window.from) / (self->window.to - self->window.from) * plot.size.width;
}

const GmsTrackRow *gms_timeline_canvas_row_at(GmsTimelineCanvas *self, double y)
{
    double inside = y - gms_timeline_canvas_get_plot(self).origin.y;

    for (guint i = 0; self->picture && i < self->picture->rows->len; i++) {
        const GmsTrackRow *row = &g_array_index(self->picture->rows, GmsTrackRow, i);

        if (inside >= row->y && inside < row->y + row->height)
            return row;
    }
    return NULL;
}

GmsSpan gms_timeline_canvas_span_around(GmsTimelineCanvas *self, double time)
{
    double x = gms_timeline_canvas_x_of(self, time);

    return (GmsSpan){gms_timeline_canvas_time_at(self, x - CLICK_RADIUS),
                     gms_timeline_canvas_time_at(self, x + CLICK_RADIUS)};
}

static guint32 group_of(GmsTimelineCanvas *self, guint32 track)
{
    return g_array_index(self->tracks, guint32, track);
}

const char *gms_timeline_canvas_name_track(GmsTimelineCanvas *self, guint32 track)
{
    return gms_view_get_analysis(self)->tracks->groups[group_of(self, track)].name;
}

static void repaint(GmsTimelineCanvas *self);

static void make_picture(gpointer data, GCancellable *cancellable)
{
    gms_picture_make(*(GmsPicture **)data);
}

static void take_picture(gpointer owner, gpointer data)
{
    GmsTimelineCanvas *self = owner;

    g_clear_pointer(&self->picture, gms_picture_free);
    g_clear_object(&self->texture);
    self->picture = g_steal_pointer((GmsPicture **)data);

    const GmsPictureRequest *request = &self->picture->request;
    int width = request->width * request->scale;
    self->texture = gdk_memory_texture_new(
        width, (request->tracks_height + request->memory_height) * request->scale,
        GDK_MEMORY_DEFAULT, self->picture->pixels, width * sizeof(guint32));
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, painted_signal, 0);
    gms_timeline_canvas_announce(self);
    if (self->is_outdated)
        repaint(self);
}

static void free_picture_slot(gpointer data)
{
    g_clear_pointer((GmsPicture **)data, gms_picture_free);
    g_free(data);
}

/* Work under way is left to finish, so that pictures keep coming during a long zoom. */
static void repaint(GmsTimelineCanvas *self)
{
    static const GmsWork painting = {make_picture, take_picture, free_picture_slot};
    graphene_rect_t plot = gms_timeline_canvas_get_plot(self);
    int tracks_height = (int)plot.size.height - get_memory_height(self);
    GmsSession *session = gms_view_get_session(self);

    gtk_widget_queue_draw(GTK_WIDGET(self));
    self->is_outdated = TRUE;
    if (!self->tracks || tracks_height <= 1 || gms_view_is_busy(self) ||
        gms_view_get_analysis(self) != gms_session_get_analysis(session))
        return;

    GmsPictureRequest request = {
        .analysis = gms_analysis_ref(gms_view_get_analysis(self)),
        .rules = g_settings_get_strv(gms_settings_get(), "code-rules"),
        .function = gms_session_get_selection(session)->function,
        .window = self->window,
        .first_track = self->first_track,
        .n_tracks = self->n_tracks,
        .pinned_track = self->cursor_track,
        .width = (int)plot.size.width,
        .tracks_height = tracks_height,
        .memory_height = get_memory_height(self),
        .label_height = gms_timeline_canvas_get_label_height(self),
        .scale = gtk_widget_get_scale_factor(GTK_WIDGET(self)),
        .dark = gms_style_is_dark(),
    };
    GmsPicture *picture = gms_picture_new(request, self->picture);
    self->is_outdated = FALSE;
    self->asked_function = request.function;
    self->asked_size = plot.size;
    gms_view_start_work(self, &painting, g_memdup2(&picture, sizeof(gpointer)));
}

void gms_timeline_canvas_show_window(GmsTimelineCanvas *self, GmsSpan window)
{
    double length = CLAMP(window.to - window.from, SHORTEST_WINDOW, self->duration);
    double from = CLAMP(window.from, 0, self->duration - length);

    self->window = (GmsSpan){from, from + length};
    repaint(self);
}

void gms_timeline_canvas_zoom(GmsTimelineCanvas *self, double factor, double fixed_time)
{
    factor = MIN(factor, (self->window.to - self->window.from) / SHORTEST_WINDOW);
    gms_timeline_canvas_show_window(
        self, (GmsSpan){fixed_time - (fixed_time - self->window.from) / factor,
                        fixed_time + (self->window.to - fixed_time) / factor});
}

void gms_timeline_canvas_show_tracks(GmsTimelineCanvas *self, double first, double count)
{
    guint32 all = self->tracks->len;

    self->n_tracks = (guint32)CLAMP(count, MIN(all, 1), all);
    self->first_track = (guint32)CLAMP(round(first), 0, all - self->n_tracks);
    repaint(self);
}

void gms_timeline_canvas_zoom_tracks(GmsTimelineCanvas *self, double factor, guint32 fixed_track)
{
    double count = factor > 1 ? floor(self->n_tracks / factor) : ceil(self->n_tracks / factor);
    double place = CLAMP((fixed_track + 0.5 - self->first_track) / self->n_tracks, 0, 1);

    gms_timeline_canvas_show_tracks(self, fixed_track + 0.5 - place * MAX(count, 1), count);
}

void gms_timeline_canvas_move_cursor(GmsTimelineCanvas *self, double time, guint32 track)
{
    GmsSpan window = self->window;

    self->cursor_time = CLAMP(time, 0, self->duration);
    self->cursor_track = track;

    double shift = self->cursor_time - CLAMP(self->cursor_time, window.from, window.to);
    if (track != GMS_NONE)
        self->first_track =
            CLAMP(self->first_track, track + 1 - MIN(self->n_tracks, track + 1), track);
    gms_timeline_canvas_show_window(self, (GmsSpan){window.from + shift, window.to + shift});
}

void gms_timeline_canvas_edit(GmsTimelineCanvas *self, GmsSpanRole role, GmsSpan span)
{
    self->spans[role] = (GmsSpan){CLAMP(MIN(span.from, span.to), 0, self->duration),
                                  CLAMP(MAX(span.from, span.to), 0, self->duration)};
    self->is_editing = TRUE;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void gms_timeline_canvas_commit(GmsTimelineCanvas *self)
{
    if (!self->is_editing)
        return;
    self->is_editing = FALSE;
    gms_choice_show_spans(gms_view_get_session(self), self->spans[GMS_SPAN_SHOWN],
                          self->spans[GMS_SPAN_BASELINE]);
}

/* The ranks or the threads of a track, whichever a click on it chooses, go in or out of set. */
static void put_track(GmsTimelineCanvas *self, GmsRankSet *set, guint32 track, gboolean present)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(self);
    const GmsThreadGroup *group = &analysis->tracks->groups[group_of(self, track)];

    for (const guint32 *t = group->threads; t < group->threads + group->n_threads; t++)
        gms_rank_set_put(set,
                         analysis->tracks->merge == GMS_MERGE_BY_RANK
                             ? gms_thread_rank(analysis->scope->profile, *t)
                             : *t,
                         present);
}

static gboolean is_chosen(GmsTimelineCanvas *self, guint32 track)
{
    return gms_tracks_is_chosen(gms_view_get_analysis(self), group_of(self, track));
}

static guint32 count_chosen(GmsTimelineCanvas *self)
{
    guint32 count = 0;

    for (guint32 track = 0; track < self->tracks->len; track++)
        count += is_chosen(self, track);
    return count;
}

/* Choosing none chooses all. */
static void change_tracks(GmsTimelineCanvas *self, guint32 track, gboolean present,
                          gboolean keep_others)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(self);
    const GmsProfile *profile = analysis->scope->profile;
    gboolean by_rank = analysis->tracks->merge == GMS_MERGE_BY_RANK;
    g_autoptr(GmsRankSet) set =
        gms_rank_set_new(by_rank ? profile->n_ranks : profile->n_threads, FALSE);

    for (guint32 other = 0; keep_others && other < self->tracks->len; other++)
        put_track(self, set, other, is_chosen(self, other));
    put_track(self, set, track, present);
    self->cursor_track = track;
    (by_rank ? gms_choice_show : gms_choice_show_threads)(gms_view_get_session(self),
                                                          set->count > 0 ? set : NULL);
}

void gms_timeline_canvas_inspect(GmsTimelineCanvas *self, guint32 track, GmsSpan span)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(self);
    g_autoptr(GArray) threads = gms_tracks_list_threads(analysis, group_of(self, track));
    guint32 function = GMS_NONE;

    if (self->picture && self->picture->timeline->profile == analysis->scope->profile)
        function = gms_timeline_find_function(self->picture->timeline, gms_track_of(threads), span);
    change_tracks(self, track, self->tracks->len > 1, FALSE);
    if (function != GMS_NONE)
        gms_session_select_function(gms_view_get_session(self), function);
}

void gms_timeline_canvas_choose(GmsTimelineCanvas *self, guint32 track)
{
    GmsSpan span = self->spans[GMS_SPAN_SHOWN];

    if (self->tracks->len > 1 && is_chosen(self, track) && count_chosen(self) == 1)
        change_tracks(self, track, FALSE, FALSE);
    else
        gms_timeline_canvas_inspect(self, track, gms_span_is_empty(span) ? self->window : span);
}

void gms_timeline_canvas_toggle(GmsTimelineCanvas *self, guint32 track)
{
    change_tracks(self, track, !is_chosen(self, track), TRUE);
}

static int measure_names(GmsTimelineCanvas *self)
{
    g_autoptr(PangoLayout) layout = gms_numeric_layout_new(GTK_WIDGET(self), _("Memory"));
    guint32 count = self->tracks->len, looks = MIN(count, NAMES_LOOKED_AT);
    int width = gms_layout_width(layout);

    pango_attr_list_insert(pango_layout_get_attributes(layout),
                           pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    for (guint32 look = 1; look <= looks; look++) {
        guint32 track = (guint64)count * look / looks - 1;

        pango_layout_set_text(layout, gms_timeline_canvas_name_track(self, track), -1);
        width = MAX(width, gms_layout_width(layout));
    }
    return MIN(width + NAMES_MARGIN, in_lines(self, WIDEST_NAMES));
}

static gboolean has_memory(const GmsProfile *profile)
{
    for (guint32 p = 0; p < profile->n_processes; p++)
        if (profile->processes[p].n_resident_sizes > 0)
            return TRUE;
    return FALSE;
}

static gboolean are_equal(const GArray *a, const GArray *b)
{
    return a && b && a->len == b->len &&
           (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(guint32)) == 0);
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(view);
    const GmsScope *scope = analysis->scope;
    g_autoptr(GArray) old_tracks = self->tracks;
    gboolean showed_all = fresh || self->window.to - self->window.from >= self->duration;

    self->tracks = gms_needs_are_met(GMS_NEEDS_TIMES, analysis) ? gms_tracks_list(analysis) : NULL;
    if (fresh || !are_equal(old_tracks, self->tracks)) {
        gms_view_stop_work(self);
        g_clear_pointer(&self->picture, gms_picture_free);
        self->first_track = 0;
        self->n_tracks = self->tracks ? self->tracks->len : 0;
        self->cursor_track = GMS_NONE;
    }
    if (!self->tracks)
        return;

    self->duration = MAX(scope->profile->duration, SHORTEST_WINDOW);
    self->has_memory = has_memory(scope->profile);
    self->names_width = measure_names(self);
    if (!self->is_editing) {
        self->spans[GMS_SPAN_SHOWN] = (GmsSpan){scope->query.from, scope->query.to};
        self->spans[GMS_SPAN_BASELINE] = scope->baseline_span;
    }
    if (count_chosen(self) == 1 && self->tracks->len > 1)
        for (guint32 track = 0; track < self->tracks->len; track++)
            self->cursor_track = is_chosen(self, track) ? track : self->cursor_track;
    gtk_widget_queue_resize(GTK_WIDGET(self));
    gms_timeline_canvas_show_window(self, showed_all ? (GmsSpan){0, self->duration} : self->window);
}

static void selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(view);

    if (self->is_outdated || self->asked_function != selection->function)
        repaint(self);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(widget);
    double lines = MIN(TALLEST_TRACK * (self->tracks ? self->tracks->len : 1), TALLEST_TRACKS);

    *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL
                              ? in_lines(self, RULER_HEIGHT + lines) + get_memory_height(self)
                              : 2 * in_lines(self, WIDEST_NAMES);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(widget);
    graphene_rect_t plot = gms_timeline_canvas_get_plot(self);

    if (self->is_outdated || !graphene_size_equal(&self->asked_size, &plot.size))
        repaint(self);
}

static void zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(widget);
    GmsSpan span = self->spans[GMS_SPAN_SHOWN];
    double margin = (span.to - span.from) / 20;
    double centre = gms_span_is_empty(span) ? (self->window.from + self->window.to) / 2
                                            : (span.from + span.to) / 2;

    if (!self->tracks)
        return;
    if (gtk_widget_has_visible_focus(widget))
        centre = self->cursor_time;
    centre = CLAMP(centre, self->window.from, self->window.to);
    if (g_str_has_suffix(action, "-in") || g_str_has_suffix(action, "-out")) {
        gms_timeline_canvas_zoom(self, g_str_has_suffix(action, "-in") ? ZOOM_STEP : 1 / ZOOM_STEP,
                                 centre);
    } else if (g_str_has_suffix(action, "-span") && !gms_span_is_empty(span)) {
        gms_timeline_canvas_show_window(self, (GmsSpan){span.from - margin, span.to + margin});
    } else {
        gms_timeline_canvas_show_window(self, (GmsSpan){0, self->duration});
        gms_timeline_canvas_show_tracks(self, 0, self->tracks->len);
    }
}

static void zoom_tracks(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(widget);
    guint32 middle = self->first_track + self->n_tracks / 2;

    if (self->n_tracks > 0)
        gms_timeline_canvas_zoom_tracks(self, strstr(action, "fewer") ? 2 : 0.5,
                                        self->cursor_track != GMS_NONE ? self->cursor_track
                                                                       : middle);
}

static void style_changed(GmsView *view)
{
    repaint(GMS_TIMELINE_CANVAS(view));
}

static void finalize(GObject *object)
{
    GmsTimelineCanvas *self = GMS_TIMELINE_CANVAS(object);

    g_clear_pointer(&self->tracks, g_array_unref);
    g_clear_pointer(&self->picture, gms_picture_free);
    g_clear_object(&self->texture);
    G_OBJECT_CLASS(gms_timeline_canvas_parent_class)->finalize(object);
}

static void gms_timeline_canvas_class_init(GmsTimelineCanvasClass *class)
{
    static const char *const zooms[] = {"timeline.zoom-in", "timeline.zoom-out",
                                        "timeline.zoom-fit", "timeline.zoom-span"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    GMS_VIEW_CLASS(class)->selection_changed = selection_changed;
    GMS_VIEW_CLASS(class)->style_changed = style_changed;
    widget_class->measure = measure;
    widget_class->size_allocate = size_allocate;
    widget_class->snapshot = gms_timeline_canvas_snapshot;
    widget_class->query_tooltip = gms_timeline_canvas_query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "timelinecanvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    for (gsize i = 0; i < G_N_ELEMENTS(zooms); i++)
        gtk_widget_class_install_action(widget_class, zooms[i], NULL, zoom);
    gtk_widget_class_install_action(widget_class, "timeline.fewer-tracks", NULL, zoom_tracks);
    gtk_widget_class_install_action(widget_class, "timeline.more-tracks", NULL, zoom_tracks);
    painted_signal = g_signal_new("painted", GMS_TYPE_TIMELINE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void gms_timeline_canvas_init(GmsTimelineCanvas *self)
{
    self->pointer = GRAPHENE_POINT_INIT(-1, -1);
    self->cursor_track = GMS_NONE;
    gtk_widget_set_layout_manager(GTK_WIDGET(self), NULL);
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                 NULL);
    gms_widget_set_label(self, _("Timeline"));
    gms_timeline_canvas_add_gestures(self);
    gms_timeline_canvas_add_keys(self);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(repaint), NULL);
}
