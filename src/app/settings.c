#include "app/settings.h"

#include "config.h"

/* In a build folder the schema is in data/, two levels above the program. */
static GSettingsSchema *find_schema(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *built = program ? g_canonicalize_filename("../../../data", program) : NULL;
    /* Under a prefix that XDG_DATA_DIRS does not list, the default source misses it. */
    const char *folders[] = {built, GMS_PKGDATADIR "/../glib-2.0/schemas"};
    GSettingsSchema *schema = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(folders) && !schema; i++) {
        g_autoptr(GSettingsSchemaSource) source =
            folders[i] && !g_getenv("GSETTINGS_SCHEMA_DIR")
                ? g_settings_schema_source_new_from_directory(folders[i], NULL, FALSE, NULL)
                : NULL;
        schema = source ? g_settings_schema_source_lookup(source, GMS_APP_ID, FALSE) : NULL;
    }
    return schema;
}

GSettings *gms_settings_get(void)
{
    static GSettings *settings;

    if (!settings) {
        g_autoptr(GSettingsSchema) schema = find_schema();
        settings = schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(GMS_APP_ID);
    }
    return settings;
}
