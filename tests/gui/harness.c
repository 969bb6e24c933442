#include "gui/harness.h"

#include <gtksourceview/gtksource.h>
#include <locale.h>

typedef gboolean (*WidgetTest)(GtkWidget *widget, gconstpointer wanted);

void gms_gui_init(int *argc, char ***argv)
{
    g_autofree char *home = gms_test_make_folder();

    /* Recent files and settings must not reach those of whoever runs the tests. */
    g_setenv("XDG_DATA_HOME", home, TRUE);
    g_setenv("XDG_CONFIG_HOME", home, TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_test_init(argc, argv, NULL);
    setlocale(LC_ALL, "");
    adw_init();
    gtk_source_init();
    gms_style_install();
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-cursor-blink",
                 FALSE, NULL);
}

void gms_gui_turn(void)
{
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(2000);
}

static void count_frame(GdkFrameClock *clock, guint *frames)
{
    ++*frames;
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
}

void gms_gui_settle(GtkWidget *widget)
{
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
    guint frames = 0;

    gms_gui_wait_until(gtk_widget_get_mapped(window) && gtk_widget_get_width(window) > 0);
    GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
    gulong handler = g_signal_connect(clock, "after-paint", G_CALLBACK(count_frame), &frames);

    gtk_widget_queue_draw(window);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    /* Lists fill their rows a frame after they get their size. */
    gms_gui_wait_until(frames >= 3);
    g_signal_handler_disconnect(clock, handler);
    for (guint i = 0; i < 100 && g_main_context_iteration(NULL, FALSE); i++)
        ;
}

GmsSession *gms_gui_open(GmsProfile *profile)
{
    GmsSession *session = gms_session_new();

    gms_session_open(session, profile);
    gms_profile_unref(profile);
    gms_gui_wait_until(!gms_session_is_busy(session));
    return session;
}

void gms_gui_compare_with(GmsSession *session, GmsProfile *profile)
{
    gms_choice_set_before(session, profile);
    gms_profile_unref(profile);
    gms_gui_wait_until(!gms_session_is_busy(session));
}

guint32 gms_gui_function(GmsSession *session, const char *name)
{
    return gms_test_function(gms_session_get_scope(session)->profile, name);
}

const char *gms_gui_selected(GmsSession *session)
{
    const GmsAnalysis *analysis = gms_session_get_analysis(session);
    guint32 function = gms_session_get_selection(session)->function;

    return function == GMS_NONE
               ? ""
               : gms_profile_function_short_name(analysis->scope->profile, function);
}

gpointer gms_gui_show(GType type, GmsSession *session, int width, int height)
{
    return gms_gui_show_view(g_object_new(type, "session", session, NULL), width, height);
}

gpointer gms_gui_show_view(gpointer view, int width, int height)
{
    GtkWidget *window = adw_window_new();

    gtk_window_set_default_size(GTK_WINDOW(window), width, height);
    gtk_window_set_decorated(GTK_WINDOW(window), FALSE);
    adw_window_set_content(ADW_WINDOW(window), view);
    gtk_window_present(GTK_WINDOW(window));
    gms_gui_settle(view);
    return view;
}

void gms_gui_close(gpointer widget)
{
    gtk_window_destroy(GTK_WINDOW(gtk_widget_get_root(widget)));
    for (guint i = 0; i < 100 && g_main_context_iteration(NULL, FALSE); i++)
        ;
}

static GtkWidget *find(GtkWidget *root, WidgetTest test, gconstpointer wanted)
{
    for (GtkWidget *at = root; at;) {
        if (test(at, wanted))
            return at;
        GtkWidget *next = gtk_widget_get_first_child(at);
        for (; !next && at != root; at = gtk_widget_get_parent(at))
            next = gtk_widget_get_next_sibling(at);
        at = next;
    }
    return NULL;
}

static gboolean has_type(GtkWidget *widget, gconstpointer type)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(widget, *(const GType *)type);
}

static gboolean has_id(GtkWidget *widget, gconstpointer id)
{
    return g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), id) == 0;
}

static gboolean has_name(GtkWidget *widget, gconstpointer name)
{
    return g_str_equal(gtk_widget_get_name(widget), name);
}

static gboolean shows_text(GtkWidget *widget, gconstpointer wanted)
{
    const char *text = GTK_IS_LABEL(widget) ? gtk_label_get_text(GTK_LABEL(widget))
                       : GTK_IS_INSCRIPTION(widget)
                           ? gtk_inscription_get_text(GTK_INSCRIPTION(widget))
                           : NULL;

    return text && gtk_widget_get_mapped(widget) && strstr(text, wanted);
}

gpointer gms_gui_find_type(gpointer root, GType type)
{
    return find(root, has_type, &type);
}

gpointer gms_gui_find_id(gpointer root, const char *id)
{
    return find(root, has_id, id);
}

gpointer gms_gui_find_name(gpointer root, const char *name)
{
    return find(root, has_name, name);
}

GtkWidget *gms_gui_find_text(gpointer root, const char *text)
{
    return find(root, shows_text, text);
}

void gms_gui_send(gpointer widget, GType type, const char *signal, ...)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    g_autoptr(GObject) controller = NULL;
    va_list arguments;

    for (guint i = 0; !controller || G_OBJECT_TYPE(controller) != type; i++) {
        g_clear_object(&controller);
        controller = g_list_model_get_item(controllers, i);
        g_assert_nonnull(controller);
    }
    va_start(arguments, signal);
    g_signal_emit_valist(controller, g_signal_lookup(signal, type), 0, arguments);
    va_end(arguments);
}

static gboolean activate_shortcut(GListModel *shortcuts, GtkWidget *widget, guint key,
                                  GdkModifierType modifiers)
{
    g_autoptr(GtkShortcutTrigger) trigger = gtk_keyval_trigger_new(key, modifiers);

    for (guint i = 0; i < g_list_model_get_n_items(shortcuts); i++) {
        g_autoptr(GtkShortcut) shortcut = g_list_model_get_item(shortcuts, i);

        if (gtk_shortcut_trigger_equal(trigger, gtk_shortcut_get_trigger(shortcut)))
            return gtk_shortcut_action_activate(gtk_shortcut_get_action(shortcut), 0, widget,
                                                gtk_shortcut_get_arguments(shortcut));
    }
    return FALSE;
}

void gms_gui_press(gpointer widget, const char *accelerator)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    gboolean handled = FALSE;
    GdkModifierType modifiers;
    guint key;

    g_assert_true(gtk_accelerator_parse(accelerator, &key, &modifiers));
    for (guint i = 0; i < g_list_model_get_n_items(controllers) && !handled; i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

        if (GTK_IS_EVENT_CONTROLLER_KEY(controller))
            g_signal_emit_by_name(controller, "key-pressed", key, 0, modifiers, &handled);
        else if (GTK_IS_SHORTCUT_CONTROLLER(controller))
            handled = activate_shortcut(G_LIST_MODEL(controller), widget, key, modifiers);
    }
    g_assert_true(handled);
}

char *gms_gui_clipboard_text(gpointer widget)
{
    GdkContentProvider *content = gdk_clipboard_get_content(gtk_widget_get_clipboard(widget));
    g_auto(GValue) value = G_VALUE_INIT;

    g_value_init(&value, G_TYPE_STRING);
    return content && gdk_content_provider_get_value(content, &value, NULL)
               ? g_value_dup_string(&value)
               : NULL;
}

gboolean gms_gui_is_busy(gpointer object)
{
    gboolean busy;

    g_object_get(object, "busy", &busy, NULL);
    return busy;
}

void gms_gui_set_dark(gboolean dark)
{
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       dark ? ADW_COLOR_SCHEME_FORCE_DARK
                                            : ADW_COLOR_SCHEME_FORCE_LIGHT);
}

void gms_gui_shoot(gpointer widget, const char *name)
{
    const char *folder = g_getenv("GMS_SHOTS");

    if (!folder)
        return;
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(window);
    gms_gui_settle(window);

    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, gdk_paintable_get_intrinsic_width(paintable),
                                                gdk_paintable_get_intrinsic_height(paintable));
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gdk_paintable_snapshot(paintable, snapshot, bounds.size.width, bounds.size.height);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    g_autoptr(GdkTexture) texture =
        gsk_renderer_render_texture(gtk_native_get_renderer(GTK_NATIVE(window)), node, &bounds);
    g_autofree char *path = g_strdup_printf("%s/%s.png", folder, name);

    g_assert_true(gdk_texture_save_to_png(texture, path));
}
