#include "app/widgets/style.h"

#include "base/fit.h"

#define RESOURCE_FOLDER "/org/gmonscope/Gmonscope/"
#define USUAL_FONT_PIXELS (11 * 96 / 72.0)

gboolean gms_style_is_dark(void)
{
    return adw_style_manager_get_dark(adw_style_manager_get_default());
}

gboolean gms_style_is_high_contrast(void)
{
    return adw_style_manager_get_high_contrast(adw_style_manager_get_default());
}

double gms_style_get_text_scale(GtkWidget *widget)
{
    /* GTK gives the size in pixels, so both a larger font and a text scaling factor show in it. */
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));
    double pixels = pango_font_description_get_size(font) / (double)PANGO_SCALE;

    return CLAMP(pixels / USUAL_FONT_PIXELS, 1, 2);
}

GdkRGBA gms_color_to_rgba(GmsColor color, double alpha)
{
    return (GdkRGBA){color.red, color.green, color.blue, alpha};
}

static double measure_text(const char *text, gpointer layout)
{
    int width = 0;

    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

char *gms_fit_name_in_layout(const char *name, double width, PangoLayout *layout)
{
    return gms_fit_name(name, width, measure_text, layout);
}

static double count_characters(const char *text, gpointer data)
{
    return g_utf8_strlen(text, -1);
}

char *gms_fit_name_in_chars(const char *name, guint most)
{
    return gms_fit_name(name, most, count_characters, NULL);
}

void gms_style_install(void)
{
    static gboolean installed;

    if (installed)
        return;
    installed = TRUE;

    GdkDisplay *display = gdk_display_get_default();
    g_auto(GStrv) names = g_resources_enumerate_children(RESOURCE_FOLDER, 0, NULL);
    for (char **name = names; *name; name++) {
        if (!g_str_has_suffix(*name, ".css"))
            continue;
        g_autofree char *path = g_strconcat(RESOURCE_FOLDER, *name, NULL);
        g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();

        gtk_css_provider_load_from_resource(provider, path);
        gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                                   GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    }
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display),
                                     RESOURCE_FOLDER "icons");
}
