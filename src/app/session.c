#include "app/session.h"

#include "app/settings.h"
#include "app/steps.h"
#include "app/work.h"

struct _GmsSession {
    GObject parent_instance;

    GmsAnalysis *analysis;
    GmsScope *scope;
    GCancellable *running; /* the latest analysis, until it ends */
    gboolean opening;      /* the analysis to come is of a newly opened profile */
    gboolean is_in_step;   /* that analysis is of a change that Back undoes */
    guint generation;
    GmsFilters preset_filters;
    gboolean presets_my_code;

    GmsSelection selection;
    GArray *back, *forward; /* as in steps.h */
    GArray *highlight;      /* of guint32 */
};

G_DEFINE_FINAL_TYPE(GmsSession, gms_session, G_TYPE_OBJECT)

enum {
    PROP_ANALYSIS = 1,
    PROP_SELECTION,
    PROP_BUSY,
    PROP_CAN_GO_BACK,
    PROP_CAN_GO_FORWARD,
    N_PROPS
};
enum { SIGNAL_REQUEST, SIGNAL_MESSAGE, N_SIGNALS };

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

typedef struct {
    GmsScope *scope;
    GStrv code_rules;
    GmsAnalysis *previous, *analysis;
} Request;

static void notify(GmsSession *self, guint property)
{
    g_object_notify_by_pspec(G_OBJECT(self), properties[property]);
}

static void notify_history(GmsSession *self)
{
    notify(self, PROP_CAN_GO_BACK);
    notify(self, PROP_CAN_GO_FORWARD);
}

static void notify_selection(GmsSession *self)
{
    notify(self, PROP_SELECTION);
    notify_history(self);
}

static void free_request(gpointer data)
{
    Request *request = data;

    gms_scope_free(request->scope);
    g_strfreev(request->code_rules);
    g_clear_pointer(&request->previous, gms_analysis_unref);
    g_clear_pointer(&request->analysis, gms_analysis_unref);
    g_free(request);
}

static void analyse(gpointer data, GCancellable *cancellable)
{
    Request *request = data;
    GmsProgress progress = {.cancellable = cancellable};

    request->analysis = gms_analysis_new_of_code(
        request->scope, (const char *const *)request->code_rules, request->previous, &progress);
}

/* Whether every function id of old means the same in profile. */
static gboolean keeps_ids(const GmsProfile *old, const GmsProfile *profile)
{
    for (guint32 m = 0; m < old->n_modules; m++)
        if (m >= profile->n_modules || old->modules[m].program != profile->modules[m].program)
            return FALSE;
    return TRUE;
}

static void on_analysed(gpointer owner, gpointer data)
{
    GmsSession *self = owner;
    GmsAnalysis *analysis = g_steal_pointer(&((Request *)data)->analysis);
    g_autoptr(GmsAnalysis) old = self->analysis;
    gboolean fresh = self->opening || !old;

    self->opening = FALSE;
    self->generation += fresh;
    self->analysis = analysis;
    self->scope->code = analysis->scope->code;
    self->selection = fresh ? gms_selection_of_hottest(analysis)
                            : gms_selection_carry_over(&self->selection, old, analysis);
    if (fresh || !keeps_ids(old->tally->profile, analysis->tally->profile))
        g_array_set_size(self->highlight, 0);
    if (fresh) {
        g_array_set_size(self->back, 0);
        g_array_set_size(self->forward, 0);
    }
    gms_steps_carry_over(self->back, old, analysis);
    gms_steps_carry_over(self->forward, old, analysis);
    notify(self, PROP_ANALYSIS);
    notify_selection(self);
    notify(self, PROP_BUSY);
}

static void start_analysis(GmsSession *self, const GmsScope *scope)
{
    static const GmsWork analysing = {analyse, on_analysed, free_request};
    Request *request = g_new0(Request, 1);

    request->scope = gms_scope_copy(scope);
    request->code_rules = g_settings_get_strv(gms_settings_get(), "code-rules");
    request->previous = self->analysis ? gms_analysis_ref(self->analysis) : NULL;
    g_clear_pointer(&self->scope, gms_scope_free);
    self->scope = gms_scope_copy(request->scope);
    gms_scope_restore_whole(self->scope);
    gms_work_start(&self->running, &analysing, self, request);
    notify(self, PROP_BUSY);
}

/* What changes before the last change is shown, such as a rank and then a function, is one step. */
static void remember(GmsSession *self)
{
    if (!self->running || !self->is_in_step)
        gms_steps_push(self->back, self->selection, self->scope);
    g_array_set_size(self->forward, 0);
}

void gms_session_set_scope(GmsSession *self, const GmsScope *scope)
{
    gboolean is_step = self->analysis && !self->opening && gms_steps_tell_apart(self->scope, scope);

    if (is_step)
        remember(self);
    start_analysis(self, scope);
    self->is_in_step = is_step;
    notify_history(self);
}

void gms_session_preset(GmsSession *self, const GmsFilters *filters, gboolean my_code)
{
    gms_filters_clear(&self->preset_filters);
    self->preset_filters = gms_filters_copy(filters);
    self->presets_my_code = my_code;
}

/* Filters that do not suit the profile leave all of it shown. */
static void use_preset(GmsSession *self, GmsScope *scope)
{
    GmsQuery query = gms_query_copy(&scope->query, scope->profile);
    g_autoptr(GError) error = NULL;

    if (gms_filters_apply(&self->preset_filters, scope->profile, &query, &error)) {
        gms_query_clear(&scope->query);
        scope->query = query;
    } else {
        gms_session_tell(self, "%s", error->message);
        gms_query_clear(&query);
    }
    scope->code = self->presets_my_code ? GMS_CODE_OWN : GMS_CODE_AUTOMATIC;
    gms_session_preset(self, &(GmsFilters){0}, FALSE);
}

void gms_session_open(GmsSession *self, GmsProfile *profile)
{
    g_autoptr(GmsScope) scope = gms_scope_new(profile);
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsRankSet) chosen = gms_rank_set_parse(profile, profile->options->ranks, &error);

    for (guint32 i = 0; chosen && i < chosen->size; i++) {
        gms_rank_set_put(scope->included, i, chosen->has[i]);
        gms_rank_set_put(scope->query.ranks, i, chosen->has[i]);
    }
    if (error)
        gms_session_tell(self, "%s", error->message);
    use_preset(self, scope);
    self->opening = TRUE;
    gms_session_set_scope(self, scope);
}

void gms_session_replace(GmsSession *self, GmsProfile *profile)
{
    g_autoptr(GmsScope) scope =
        self->scope ? gms_scope_carry_over(self->scope, profile) : gms_scope_new(profile);

    gms_session_set_scope(self, scope);
}

void gms_session_cancel(GmsSession *self)
{
    if (!self->running)
        return;
    gms_work_stop(&self->running);
    g_clear_pointer(&self->scope, gms_scope_free);
    self->scope = self->analysis ? gms_scope_copy(self->analysis->scope) : NULL;
    if (self->scope)
        gms_scope_restore_whole(self->scope);
    self->opening = FALSE;
    notify(self, PROP_BUSY);
}

static void select_and_remember(GmsSession *self, GmsSelection selection)
{
    if (gms_selection_equal(&selection, &self->selection))
        return;

    /* Moving the cursor through one function's lines is one step of history. */
    gboolean same_step = selection.kind == GMS_SELECTED_LINE &&
                         self->selection.kind == GMS_SELECTED_LINE &&
                         selection.function == self->selection.function &&
                         selection.place.file == self->selection.place.file;
    if (self->selection.kind != GMS_SELECTED_NOTHING && !same_step)
        remember(self);
    g_array_set_size(self->forward, 0);
    self->selection = selection;
    notify_selection(self);
}

void gms_session_select_function(GmsSession *self, guint32 function)
{
    g_return_if_fail(self->analysis != NULL);
    select_and_remember(self, gms_selection_of_function(self->analysis, function));
}

void gms_session_select_line(GmsSession *self, GmsPlace place, guint32 function)
{
    g_return_if_fail(self->analysis != NULL);
    select_and_remember(self, gms_selection_of_line(self->analysis, place, function));
}

void gms_session_select_arc(GmsSession *self, guint32 caller, guint32 callee, const GmsPlace *place)
{
    g_return_if_fail(self->analysis != NULL);
    select_and_remember(self, gms_selection_of_arc(self->analysis, caller, callee, place));
}

static void go(GmsSession *self, GArray *from, GArray *to)
{
    if (from->len == 0)
        return;
    gms_steps_push(to, self->selection, self->scope);

    g_autoptr(GmsScope) scope = gms_steps_pop(from, self->scope, &self->selection);
    self->is_in_step = FALSE;
    if (!gms_scope_equal(scope, self->scope))
        start_analysis(self, scope);
    notify_selection(self);
}

void gms_session_go_back(GmsSession *self)
{
    go(self, self->back, self->forward);
}

void gms_session_go_forward(GmsSession *self)
{
    go(self, self->forward, self->back);
}

void gms_session_set_highlight(GmsSession *self, const guint32 *functions, guint count)
{
    g_array_set_size(self->highlight, 0);
    g_array_append_vals(self->highlight, functions, count);
    gms_session_request(self, GMS_REQUEST_SHOW_STACK_IN_GRAPH);
}

const guint32 *gms_session_get_highlight(GmsSession *self, guint *count)
{
    *count = self->highlight->len;
    return (const guint32 *)(void *)self->highlight->data;
}

void gms_session_request(GmsSession *self, GmsRequest request)
{
    g_signal_emit(self, signals[SIGNAL_REQUEST], 0, request);
}

void gms_session_tell(GmsSession *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_signal_emit(self, signals[SIGNAL_MESSAGE], 0, text);
}

GmsAnalysis *gms_session_get_analysis(GmsSession *self)
{
    return self->analysis;
}

gboolean gms_session_is_busy(GmsSession *self)
{
    return self->running != NULL;
}

const GmsScope *gms_session_get_scope(GmsSession *self)
{
    return self->scope;
}

guint gms_session_get_generation(GmsSession *self)
{
    return self->generation;
}

const GmsSelection *gms_session_get_selection(GmsSession *self)
{
    return &self->selection;
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GmsSession *self = GMS_SESSION(object);

    if (id == PROP_ANALYSIS)
        g_value_set_pointer(value, self->analysis);
    else if (id == PROP_SELECTION)
        g_value_set_pointer(value, &self->selection);
    else if (id == PROP_BUSY)
        g_value_set_boolean(value, gms_session_is_busy(self));
    else
        g_value_set_boolean(value, (id == PROP_CAN_GO_BACK ? self->back : self->forward)->len > 0);
}

static void finalize(GObject *object)
{
    GmsSession *self = GMS_SESSION(object);

    gms_work_stop(&self->running);
    g_clear_pointer(&self->analysis, gms_analysis_unref);
    g_clear_pointer(&self->scope, gms_scope_free);
    g_array_unref(self->back);
    g_array_unref(self->forward);
    g_array_unref(self->highlight);
    gms_filters_clear(&self->preset_filters);
    G_OBJECT_CLASS(gms_session_parent_class)->finalize(object);
}

static void gms_session_class_init(GmsSessionClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

    object_class->get_property = get_property;
    object_class->finalize = finalize;

    properties[PROP_ANALYSIS] = g_param_spec_pointer("analysis", NULL, NULL, flags);
    properties[PROP_SELECTION] = g_param_spec_pointer("selection", NULL, NULL, flags);
    properties[PROP_BUSY] = g_param_spec_boolean("busy", NULL, NULL, FALSE, flags);
    properties[PROP_CAN_GO_BACK] = g_param_spec_boolean("can-go-back", NULL, NULL, FALSE, flags);
    properties[PROP_CAN_GO_FORWARD] =
        g_param_spec_boolean("can-go-forward", NULL, NULL, FALSE, flags);
    g_object_class_install_properties(object_class, N_PROPS, properties);

    signals[SIGNAL_REQUEST] = g_signal_new("request", GMS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
    signals[SIGNAL_MESSAGE] = g_signal_new("message", GMS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL,
                                           NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void gms_session_init(GmsSession *self)
{
    self->selection = gms_selection_of_function(NULL, GMS_NONE);
    self->back = gms_steps_new();
    self->forward = gms_steps_new();
    self->highlight = g_array_new(FALSE, FALSE, sizeof(guint32));
}

GmsSession *gms_session_new(void)
{
    return g_object_new(GMS_TYPE_SESSION, NULL);
}
