#include "app/source/screen-reader.h"

#include <gtk/gtk.h>

/* NULL with a GTK that is taken to be sound. It has no properties until the bus has answered. */
static GDBusProxy *get_status(void)
{
    static GDBusProxy *status;

    if (!status && gtk_check_version(4, 16, 0) != NULL) {
        status = g_object_new(G_TYPE_DBUS_PROXY, "g-bus-type", G_BUS_TYPE_SESSION, "g-flags",
                              G_DBUS_PROXY_FLAGS_DO_NOT_AUTO_START, "g-name", "org.a11y.Bus",
                              "g-object-path", "/org/a11y/bus", "g-interface-name",
                              "org.a11y.Status", NULL);
        g_async_initable_init_async(G_ASYNC_INITABLE(status), G_PRIORITY_DEFAULT, NULL, NULL, NULL);
    }
    return status;
}

static gboolean is_true(GDBusProxy *status, const char *property)
{
    g_autoptr(GVariant) value = g_dbus_proxy_get_cached_property(status, property);

    return value && g_variant_is_of_type(value, G_VARIANT_TYPE_BOOLEAN) &&
           g_variant_get_boolean(value);
}

/* The desktop's switch sets the first. Orca, when it is started by hand, sets only the second. */
gboolean gms_text_colors_are_safe(void)
{
    GDBusProxy *status = get_status();

    return !status || !(is_true(status, "ScreenReaderEnabled") || is_true(status, "IsEnabled"));
}

void gms_text_colors_watch(GCallback changed, gpointer object)
{
    if (!get_status())
        return;
    g_signal_connect_object(get_status(), "g-properties-changed", changed, object,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(get_status(), "notify::g-name-owner", changed, object,
                            G_CONNECT_SWAPPED);
}
