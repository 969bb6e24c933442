#include "formats/archive/manifest.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/error.h"
#include "base/ids.h"
#include "config.h"
#include "formats/json.h"

#define FORMAT_NAME "gmonscope-archive"

static const char *const role_names[GMS_N_ROLES] = {
    [GMS_ROLE_PROGRAM] = "program", [GMS_ROLE_DEBUG] = "debug",
    [GMS_ROLE_RANK] = "rank",       [GMS_ROLE_LIBRARY_PROFILE] = "library-profile",
    [GMS_ROLE_JOB] = "job",         [GMS_ROLE_SOURCE] = "source",
};

const char *gms_role_get_name(GmsRole role)
{
    return role_names[role];
}

static void free_file(gpointer data)
{
    GmsManifestFile *file = data;

    g_free(file->member);
    g_free(file->name);
    g_free(file->sha256);
    g_free(file);
}

GmsManifest *gms_manifest_new(void)
{
    GmsManifest *manifest = g_new0(GmsManifest, 1);

    manifest->files = g_ptr_array_new_with_free_func(free_file);
    manifest->by_member = g_hash_table_new(g_str_hash, g_str_equal);
    return manifest;
}

GmsManifestFile *gms_manifest_add(GmsManifest *manifest, GmsRole role, const char *member,
                                  const char *name)
{
    if (g_hash_table_contains(manifest->by_member, member))
        return NULL;

    GmsManifestFile *file = g_new(GmsManifestFile, 1);
    *file = (GmsManifestFile){role, g_strdup(member), g_strdup(name), NULL, -1};
    g_ptr_array_add(manifest->files, file);
    g_hash_table_insert(manifest->by_member, file->member, file);
    return file;
}

void gms_manifest_free(GmsManifest *manifest)
{
    g_hash_table_unref(manifest->by_member);
    g_ptr_array_unref(manifest->files);
    g_free(manifest);
}

static JsonObject *file_to_json(const GmsManifestFile *file)
{
    JsonObject *object = json_object_new();
    /* A file's name is any bytes, and JSON is only text. */
    g_autofree char *name =
        g_uri_escape_string(file->name, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", FALSE);

    json_object_set_string_member(object, "role", role_names[file->role]);
    json_object_set_string_member(object, "member", file->member);
    json_object_set_string_member(object, "name", name);
    if (file->rank >= 0)
        json_object_set_int_member(object, "rank", file->rank);
    if (file->sha256)
        json_object_set_string_member(object, "sha256", file->sha256);
    return object;
}

GBytes *gms_manifest_to_json(const GmsManifest *manifest)
{
    g_autoptr(JsonObject) object = json_object_new();
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    JsonArray *files = json_array_sized_new(manifest->files->len);

    json_object_set_string_member(object, "format", FORMAT_NAME);
    json_object_set_int_member(object, "version",
                               manifest->is_sampled || manifest->has_repeats ? 2 : 1);
    json_object_set_string_member(object, "generator", "Gmonscope " GMS_VERSION);
    if (manifest->rate > 0)
        json_object_set_double_member(object, "rate", manifest->rate);
    json_object_set_boolean_member(object, "force", manifest->force);
    json_object_set_boolean_member(object, "ranks_guessed", manifest->ranks_guessed);
    if (manifest->has_baseline)
        json_object_set_boolean_member(object, "has_baseline", TRUE);
    for (guint i = 0; i < manifest->files->len; i++)
        json_array_add_object_element(files, file_to_json(manifest->files->pdata[i]));
    json_object_set_array_member(object, "files", files);

    char *text = json_to_string(root, TRUE);
    return g_bytes_new_take(text, strlen(text));
}

static gint64 find_integer(JsonNode *object, const char *key)
{
    JsonNode *node = gms_json_find(object, key, G_TYPE_INT64);

    return node ? json_node_get_int(node) : -1;
}

static gboolean find_flag(JsonNode *object, const char *key)
{
    JsonNode *node = gms_json_find(object, key, G_TYPE_BOOLEAN);

    return node && json_node_get_boolean(node);
}

static gboolean parse_file(GmsManifest *manifest, JsonNode *object)
{
    const char *role_name = gms_json_find_string(object, "role");
    const char *member = gms_json_find_string(object, "member");
    g_autofree char *name = g_uri_unescape_string(gms_json_find_string(object, "name"), NULL);
    gint64 rank = find_integer(object, "rank");
    GmsRole role = 0;

    if (!role_name || !member || !name || rank < -1 || rank >= GMS_NONE)
        return FALSE;
    while (role < GMS_N_ROLES && !g_str_equal(role_name, role_names[role]))
        role++;
    /* Later releases may add files that this one can do without. */
    if (role == GMS_N_ROLES)
        return TRUE;

    GmsManifestFile *file = gms_manifest_add(manifest, role, member, name);
    if (!file)
        return FALSE;
    file->rank = rank;
    file->sha256 = g_strdup(gms_json_find_string(object, "sha256"));
    return TRUE;
}

static gboolean parse_contents(GmsManifest *manifest, JsonNode *object)
{
    JsonNode *rate = json_object_get_member(json_node_get_object(object), "rate");
    JsonArray *files = gms_json_find_array(object, "files");

    if (rate) {
        manifest->rate = JSON_NODE_HOLDS_VALUE(rate) ? json_node_get_double(rate) : 0;
        if (!isnormal(manifest->rate) || manifest->rate < 0)
            return FALSE;
    }
    manifest->force = find_flag(object, "force");
    manifest->ranks_guessed = find_flag(object, "ranks_guessed");
    manifest->has_baseline = find_flag(object, "has_baseline");

    for (guint i = 0; files && i < json_array_get_length(files); i++)
        if (!parse_file(manifest, json_array_get_element(files, i)))
            return FALSE;
    return files != NULL;
}

GmsManifest *gms_manifest_parse(const char *json, gsize size, const char *archive, GError **error)
{
    g_autoptr(JsonNode) object = gms_json_parse(json, gms_json_measure(json, size));
    g_autoptr(GmsManifest) manifest = gms_manifest_new();
    gboolean ours = g_strcmp0(gms_json_find_string(object, "format"), FORMAT_NAME) == 0;
    gint64 version = ours ? find_integer(object, "version") : -1;

    if (version > GMS_MANIFEST_VERSION) {
        gms_fail(error, GMS_ERROR_UNSUPPORTED, archive,
                 _("the archive has format version %d, and this Gmonscope reads up to version %d; "
                   "open it with a newer release"),
                 (int)MIN(version, G_MAXINT), GMS_MANIFEST_VERSION);
        return NULL;
    }
    if (version < 1 || !parse_contents(manifest, object)) {
        gms_fail(error, GMS_ERROR_INVALID, archive,
                 _("the archive is damaged: its manifest cannot be read"));
        return NULL;
    }
    return g_steal_pointer(&manifest);
}
