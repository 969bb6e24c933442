#include "app/window/application.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#include "app/window/actions.h"
#include "base/memory.h"
#include "config.h"

struct _GmsApplication {
    AdwApplication parent_instance;

    GmsOptions *options;

    /* The first window takes these. */
    GStrv paths;
    GmsFilters filters;
    gboolean my_code;
};

G_DEFINE_FINAL_TYPE(GmsApplication, gms_application, ADW_TYPE_APPLICATION)

static void gms_application_activate(GApplication *application)
{
    GmsApplication *self = GMS_APPLICATION(application);
    GmsWindow *window = gms_window_new(GTK_APPLICATION(self), self->options);
    g_auto(GStrv) paths = g_steal_pointer(&self->paths);

    gms_session_preset(gms_window_get_session(window), &self->filters, self->my_code);
    if (paths && paths[0])
        gms_window_open(window, (const char *const *)paths);
    gtk_window_present(GTK_WINDOW(window));
    /* These spoke of the command's own files, not of those that later windows open. */
    g_clear_pointer(&self->options->ranks, g_free);
    self->options->force = FALSE;
    self->options->rate = 0;
    gms_application_preset(self, &(GmsFilters){0}, FALSE);
}

static void new_window(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    g_application_activate(self);
}

static void quit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(self));

    /* Closing, unlike quitting, saves their sizes and lets any saving finish. */
    for (GList *link = windows; link; link = link->next)
        gtk_window_close(link->data);
}

static void show_about(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    adw_show_about_window(
        gtk_application_get_active_window(self), "application-name", _("Gmonscope"),
        "application-icon", GMS_APP_ID, "version", GMS_VERSION, "developer-name",
        _("A profiler, and a viewer for gprof and perf profiles"), "comments",
        _("See which line is hot, which rank is slow and why, and whether your "
          "fix helped."),
        "license-type", GTK_LICENSE_MIT_X11, "translator-credits", _("translator-credits"), NULL);
}

static void apply_color_scheme(GmsApplication *self)
{
    g_autofree char *name = g_settings_get_string(gms_settings_get(), "color-scheme");
    AdwColorScheme scheme = g_str_equal(name, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                            : g_str_equal(name, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                         : ADW_COLOR_SCHEME_DEFAULT;

    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), scheme);
}

/* GTK 4.8 has a button labelled by its icon, which screen readers then read as "GtkImage". */
static gboolean unlink_icon(GSignalInvocationHint *hint, guint count, const GValue *values,
                            gpointer data)
{
    gpointer widget = g_value_get_object(&values[0]);

    if (GTK_IS_BUTTON(widget) && GTK_IS_IMAGE(gtk_button_get_child(widget)))
        gtk_accessible_reset_relation(widget, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    return TRUE;
}

static void gms_application_startup(GApplication *application)
{
    static const GActionEntry entries[] = {
        {.name = "new-window", .activate = new_window},
        {.name = "quit", .activate = quit},
        {.name = "about", .activate = show_about},
    };
    static const char *const settings[] = {"color-scheme", "auto-reload"};

    G_APPLICATION_CLASS(gms_application_parent_class)->startup(application);
    gtk_source_init();
    gms_style_install();
    g_type_class_ref(GTK_TYPE_WIDGET);
    g_signal_add_emission_hook(g_signal_lookup("realize", GTK_TYPE_WIDGET), 0, unlink_icon, NULL,
                               NULL);
    gtk_window_set_default_icon_name(GMS_APP_ID);

    g_action_map_add_action_entries(G_ACTION_MAP(application), entries, G_N_ELEMENTS(entries),
                                    application);
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(GAction) action = g_settings_create_action(gms_settings_get(), settings[i]);

        g_action_map_add_action(G_ACTION_MAP(application), action);
    }
    gms_actions_set_accels(GTK_APPLICATION(application));
    g_signal_connect_object(gms_settings_get(), "changed::color-scheme",
                            G_CALLBACK(apply_color_scheme), application, G_CONNECT_SWAPPED);
    apply_color_scheme(GMS_APPLICATION(application));
}

GmsApplication *gms_application_new(const char *const *paths, const GmsOptions *options)
{
    GmsApplication *self = g_object_new(GMS_TYPE_APPLICATION, "application-id", GMS_APP_ID, "flags",
                                        G_APPLICATION_NON_UNIQUE, NULL);

    gms_memory_keep_pages();
    gms_memory_share_heap();
    self->paths = g_strdupv((GStrv)paths);
    self->options = gms_options_copy(options);
    return self;
}

void gms_application_preset(GmsApplication *self, const GmsFilters *filters, gboolean my_code)
{
    gms_filters_clear(&self->filters);
    self->filters = gms_filters_copy(filters);
    self->my_code = my_code;
}

static void gms_application_finalize(GObject *object)
{
    GmsApplication *self = GMS_APPLICATION(object);

    g_strfreev(self->paths);
    gms_filters_clear(&self->filters);
    gms_options_free(self->options);
    G_OBJECT_CLASS(gms_application_parent_class)->finalize(object);
}

static void gms_application_class_init(GmsApplicationClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_application_finalize;
    G_APPLICATION_CLASS(class)->startup = gms_application_startup;
    G_APPLICATION_CLASS(class)->activate = gms_application_activate;
}

static void gms_application_init(GmsApplication *self)
{
}
