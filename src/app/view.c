#include "app/view.h"

typedef struct {
    GmsSession *session;
    GSignalGroup *session_signals;
    GmsAnalysis *analysis;
    guint generation;
    gboolean selection_waits;
    GCancellable *working;
    GtkWidget *menu; /* the context menu that was opened last */
} GmsViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GmsView, gms_view, ADW_TYPE_BIN)

enum { PROP_SESSION = 1, PROP_BUSY };

void gms_view_catch_up(GmsView *self)
{
    GmsViewPrivate *priv = gms_view_get_instance_private(self);
    GmsViewClass *class = GMS_VIEW_GET_CLASS(self);
    GmsAnalysis *analysis = priv->session ? gms_session_get_analysis(priv->session) : NULL;

    if (!analysis)
        return;
    if (analysis != priv->analysis) {
        /* The view may look at what it showed until it has changed over. */
        G_GNUC_UNUSED g_autoptr(GmsAnalysis) old = priv->analysis;
        gboolean fresh = priv->generation != gms_session_get_generation(priv->session);

        priv->analysis = gms_analysis_ref(analysis);
        priv->generation = gms_session_get_generation(priv->session);
        if (class->analysis_changed)
            class->analysis_changed(self, analysis, fresh);
        priv->selection_waits = TRUE;
    }
    if (priv->selection_waits) {
        priv->selection_waits = FALSE;
        if (class->selection_changed)
            class->selection_changed(self, gms_session_get_selection(priv->session));
    }
}

/* A new analysis always comes with a notice of the selection. */
static void on_selection(GmsView *self)
{
    GmsViewPrivate *priv = gms_view_get_instance_private(self);

    priv->selection_waits = TRUE;
    if (gtk_widget_get_mapped(GTK_WIDGET(self)))
        gms_view_catch_up(self);
}

static void on_request(GmsView *self, GmsRequest request)
{
    if (!GMS_VIEW_GET_CLASS(self)->request)
        return;
    gms_view_catch_up(self);
    if (gms_view_get_analysis(self))
        GMS_VIEW_GET_CLASS(self)->request(self, request);
}

static void on_style(GmsView *self)
{
    if (gms_view_get_session(self) && GMS_VIEW_GET_CLASS(self)->style_changed)
        GMS_VIEW_GET_CLASS(self)->style_changed(self);
}

static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(gms_view_parent_class)->map(widget);
    gms_view_catch_up(GMS_VIEW(widget));
}

static GmsViewPrivate *private_of(gpointer view)
{
    return gms_view_get_instance_private(GMS_VIEW(view));
}

GmsSession *gms_view_get_session(gpointer view)
{
    return private_of(view)->session;
}

GmsAnalysis *gms_view_get_analysis(gpointer view)
{
    return private_of(view)->analysis;
}

gboolean gms_view_is_busy(gpointer view)
{
    return private_of(view)->working != NULL;
}

static void notify_busy(gpointer view)
{
    gtk_accessible_update_state(view, GTK_ACCESSIBLE_STATE_BUSY, gms_view_is_busy(view), -1);
    g_object_notify(view, "busy");
}

void gms_view_start_work(gpointer view, const GmsWork *work, gpointer data)
{
    gms_work_start_and_then(&private_of(view)->working, work, view, data, notify_busy);
    notify_busy(view);
}

void gms_view_stop_work(gpointer view)
{
    gms_work_stop(&private_of(view)->working);
    notify_busy(view);
}

void gms_view_pop_up_menu(gpointer view, GMenuModel *menu, gpointer widget, GdkRectangle area)
{
    GmsViewPrivate *priv = private_of(view);
    graphene_point_t corner;

    if (!gtk_widget_compute_point(widget, view, &GRAPHENE_POINT_INIT(area.x, area.y), &corner))
        return;
    area.x = (int)corner.x;
    area.y = (int)corner.y;
    g_clear_pointer(&priv->menu, gtk_widget_unparent);
    priv->menu = gtk_popover_menu_new_from_model(menu);
    g_object_set(priv->menu, "halign", GTK_ALIGN_START, "has-arrow", FALSE, "pointing-to", &area,
                 NULL);
    gtk_widget_set_parent(priv->menu, view);
    gtk_popover_popup(GTK_POPOVER(priv->menu));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id == PROP_SESSION)
        g_value_set_object(value, gms_view_get_session(object));
    else
        g_value_set_boolean(value, gms_view_is_busy(object));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GmsViewPrivate *priv = gms_view_get_instance_private(GMS_VIEW(object));

    if (!g_set_object(&priv->session, g_value_get_object(value)))
        return;
    priv->generation = 0;
    g_signal_group_set_target(priv->session_signals, priv->session);
    on_selection(GMS_VIEW(object));
}

static void dispose(GObject *object)
{
    GmsViewPrivate *priv = gms_view_get_instance_private(GMS_VIEW(object));

    gms_work_stop(&priv->working);
    g_clear_pointer(&priv->menu, gtk_widget_unparent);
    g_signal_group_set_target(priv->session_signals, NULL);
    g_signal_handlers_disconnect_by_func(adw_style_manager_get_default(), on_style, object);
    G_OBJECT_CLASS(gms_view_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    GmsViewPrivate *priv = gms_view_get_instance_private(GMS_VIEW(object));

    g_clear_pointer(&priv->analysis, gms_analysis_unref);
    g_clear_object(&priv->session_signals);
    g_clear_object(&priv->session);
    G_OBJECT_CLASS(gms_view_parent_class)->finalize(object);
}

static void gms_view_class_init(GmsViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);

    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->dispose = dispose;
    object_class->finalize = finalize;
    GTK_WIDGET_CLASS(class)->map = map;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, GMS_TYPE_SESSION,
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    g_object_class_install_property(
        object_class, PROP_BUSY,
        g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void gms_view_init(GmsView *self)
{
    GmsViewPrivate *priv = gms_view_get_instance_private(self);
    AdwStyleManager *style = adw_style_manager_get_default();

    priv->session_signals = g_signal_group_new(GMS_TYPE_SESSION);
    g_signal_group_connect_swapped(priv->session_signals, "notify::selection",
                                   G_CALLBACK(on_selection), self);
    g_signal_group_connect_swapped(priv->session_signals, "request", G_CALLBACK(on_request), self);
    g_signal_connect_swapped(style, "notify::dark", G_CALLBACK(on_style), self);
    g_signal_connect_swapped(style, "notify::high-contrast", G_CALLBACK(on_style), self);
}
