#include "app/opening/remembered.h"

#include "app/paths.h"
#include "app/settings.h"
#include "base/text.h"

#define MOST_RECENTS 8
#define MOST_RECENT_PATHS 256
#define MOST_EXECUTABLES 200
#define MOST_FOLDERS 16

/* Paths are kept as URIs, since settings hold only UTF-8. */
static GStrv paths_from_uris(const char *const *uris)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (; *uris; uris++) {
        g_autofree char *path = g_filename_from_uri(*uris, NULL, NULL);

        if (path)
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static GVariant *uris_from_paths(const char *const *paths)
{
    GVariantBuilder uris = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);

    for (; *paths; paths++) {
        g_autofree char *uri = g_filename_to_uri(*paths, NULL, NULL);

        if (uri)
            g_variant_builder_add(&uris, "s", uri);
    }
    return g_variant_builder_end(&uris);
}

static char *describe_location(const char *const *paths)
{
    guint count = g_strv_length((GStrv)paths);
    g_autofree char *path = count == 1 ? g_strdup(paths[0]) : g_path_get_dirname(paths[count - 1]);

    return gms_path_abbreviate(path);
}

/* The place tells runs of one program apart. */
static char *make_title(const char *name, const char *place)
{
    return g_str_equal(name, place) ? g_strdup(name) : g_strdup_printf("%s (%s)", name, place);
}

static void free_recent(gpointer data)
{
    GmsRecent *recent = data;

    g_free(recent->name);
    g_free(recent->folder);
    g_free(recent->title);
    g_strfreev(recent->paths);
    g_free(recent);
}

GPtrArray *gms_recents_list(void)
{
    GPtrArray *recents = g_ptr_array_new_with_free_func(free_recent);
    g_autoptr(GVariantIter) entries = NULL;
    const char *name;
    const char **uris;
    gint64 opened;

    g_settings_get(gms_settings_get(), "recent-profiles", "a(sxas)", &entries);
    while (g_variant_iter_loop(entries, "(&sx^a&s)", &name, &opened, &uris)) {
        g_auto(GStrv) paths = paths_from_uris(uris);
        GmsRecent *recent;

        if (!paths[0])
            continue;
        recent = g_new(GmsRecent, 1);
        recent->name = gms_text_clean(name);
        recent->folder = describe_location((const char *const *)paths);
        recent->title = make_title(recent->name, gms_path_tail(recent->folder));
        recent->opened = opened;
        recent->paths = g_steal_pointer(&paths);
        g_ptr_array_add(recents, recent);
    }
    return recents;
}

/* Drops the entry for paths, and with a name puts a new one first. */
static void update_recents(const char *name, const char *const *paths)
{
    g_autoptr(GPtrArray) recents = gms_recents_list();
    GVariantBuilder entries = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sxas)"));
    guint count = name ? 1 : 0;

    if (name)
        g_variant_builder_add(&entries, "(sx@as)", name, g_get_real_time() / G_USEC_PER_SEC,
                              uris_from_paths(paths));
    for (guint i = 0; i < recents->len && count < MOST_RECENTS; i++) {
        const GmsRecent *recent = recents->pdata[i];
        const char *const *its_paths = (const char *const *)recent->paths;

        if (g_strv_equal(its_paths, paths))
            continue;
        g_variant_builder_add(&entries, "(sx@as)", recent->name, recent->opened,
                              uris_from_paths(its_paths));
        count++;
    }
    g_settings_set_value(gms_settings_get(), "recent-profiles", g_variant_builder_end(&entries));
}

void gms_recents_add(const GmsProfile *profile)
{
    const char *const *paths = (const char *const *)profile->inputs->paths;
    g_auto(GStrv) folders = NULL;

    /* A shell pattern may name thousands of files, too many for the settings. */
    if (g_strv_length((GStrv)paths) > MOST_RECENT_PATHS) {
        folders = gms_paths_list_parents(paths, MOST_RECENT_PATHS + 1);
        if (g_strv_length(folders) > MOST_RECENT_PATHS)
            return;
        paths = (const char *const *)folders;
    }
    update_recents(profile->name, paths);
}

void gms_recents_add_archive(const GmsProfile *profile, const char *path)
{
    update_recents(profile->name, (const char *[]){path, NULL});
}

void gms_recents_remove(const char *const *paths)
{
    update_recents(NULL, paths);
}

/* The folders among the first few paths, and those of the files among them, as URIs. */
static GHashTable *collect_folders(const char *const *paths)
{
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; paths[i] && i < MOST_FOLDERS; i++) {
        g_autofree char *path = g_canonicalize_filename(paths[i], NULL);
        g_autofree char *folder = gms_path_folder(path);

        g_hash_table_add(folders, g_filename_to_uri(folder, NULL, NULL));
    }
    return folders;
}

GStrv gms_executables_recall(const char *const *paths)
{
    g_autoptr(GHashTable) folders = collect_folders(paths);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GVariantIter) entries = NULL;
    g_auto(GStrv) uris = NULL;
    const char *folder, *executable;

    g_settings_get(gms_settings_get(), "executables", "a(ss)", &entries);
    while (g_variant_iter_next(entries, "(&s&s)", &folder, &executable))
        if (g_hash_table_contains(folders, folder))
            g_strv_builder_add(found, executable);
    uris = g_strv_builder_end(found);
    return paths_from_uris((const char *const *)uris);
}

void gms_executables_remember(const GmsProfile *profile)
{
    const char *path = gms_executable_path(profile);
    GVariantBuilder kept = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    g_autoptr(GHashTable) folders = NULL;
    g_autoptr(GVariantIter) entries = NULL;
    g_autofree char *uri = NULL;
    const char *folder, *executable;
    GHashTableIter iter;
    guint count;

    if (!path || gms_path_is_unpacked(path, profile->inputs))
        return;
    uri = g_filename_to_uri(path, NULL, NULL);
    folders = collect_folders((const char *const *)profile->inputs->paths);
    count = g_hash_table_size(folders);
    g_hash_table_iter_init(&iter, folders);
    while (g_hash_table_iter_next(&iter, (gpointer *)&folder, NULL))
        g_variant_builder_add(&kept, "(ss)", folder, uri);

    g_settings_get(gms_settings_get(), "executables", "a(ss)", &entries);
    while (count < MOST_EXECUTABLES &&
           g_variant_iter_next(entries, "(&s&s)", &folder, &executable)) {
        if (g_hash_table_contains(folders, folder) && g_str_equal(executable, uri))
            continue;
        g_variant_builder_add(&kept, "(ss)", folder, executable);
        count++;
    }
    g_settings_set_value(gms_settings_get(), "executables", g_variant_builder_end(&kept));
}
