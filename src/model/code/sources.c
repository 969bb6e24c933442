#include "model/code/sources.h"

#include <glib/gi18n.h>

#include "base/decode.h"
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/profile-private.h"
#include "program/download.h"

/* Copying a tree stamps its files in no particular order, within moments of each other. */
#define COPY_SECONDS 10
#define MOST_KEPT 200

/* Takes path, and returns it if there is a file. */
static char *if_there(char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return path;
    g_free(path);
    return NULL;
}

static char *with_forward_slashes(const char *path)
{
    return g_strdelimit(g_strdup(path), "\\", '/');
}

static char *find_through_maps(const char *const *maps, const char *file)
{
    char *found = NULL;

    for (; maps && *maps && !found; maps++) {
        g_auto(GStrv) sides = g_strsplit(*maps, "=", 2);
        if (!sides[0] || !sides[1])
            continue;
        g_autofree char *old = with_forward_slashes(sides[0]);
        const char *rest = g_str_has_prefix(file, old) ? file + strlen(old) : NULL;

        /* "/src" stands for a folder, so it does not match "/src2". */
        if (rest && (!*rest || *rest == '/' || rest == file || rest[-1] == '/'))
            found = if_there(g_build_filename(sides[1], rest, NULL));
    }
    return found;
}

/* Tries ever shorter ends of file under folder, so that the closest likeness wins. */
static char *find_under(const char *folder, const char *file)
{
    char *found = NULL;

    for (const char *end = file; end && !found; end = strchr(end + 1, '/'))
        found = if_there(g_build_filename(folder, end, NULL));
    return found;
}

static char *find_around(const char *path, const char *file)
{
    static const char *const around[] = {".", "src", "..", "../src"};
    g_autofree char *base = g_path_get_dirname(path);
    char *found = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(around) && !found; i++) {
        g_autofree char *folder = g_canonicalize_filename(around[i], base);
        found = find_under(folder, file);
    }
    return found;
}

static gboolean is_newer(const GmsProfile *profile, const char *path)
{
    gint64 built = 0;

    for (guint32 m = 0; m < profile->n_modules; m++)
        built = MAX(built, gms_program_get_info(profile->modules[m].program)->modified);
    return gms_file_get_modified(path) > built + COPY_SECONDS;
}

/* A folder that was copied before an edit keeps the text that its executable was built from. */
static char *find_recorded(const GmsProfile *profile, const char *file)
{
    g_autofree char *recorded = if_there(g_strdup(file));
    g_autofree char *folder =
        g_path_get_dirname(gms_program_get_info(profile->modules[0].program)->path);
    g_autofree char *kept =
        recorded && is_newer(profile, recorded) ? find_under(folder, file) : NULL;
    g_autofree char *inside = g_strconcat(folder, "/", NULL);

    if (kept && !is_newer(profile, kept) && !g_str_has_prefix(file, inside))
        return g_steal_pointer(&kept);
    return g_steal_pointer(&recorded);
}

static char *find_as_spelt(const GmsProfile *profile, const char *const *extra_maps,
                           const char *path)
{
    const GmsOptions *options = profile->options;
    char *found = find_through_maps((const char *const *)options->source_maps, path);

    for (char **folder = options->source_dirs; folder && *folder && !found; folder++)
        found = find_under(*folder, path);
    if (!found && g_path_is_absolute(path))
        found = find_recorded(profile, path);
    if (!found)
        found = find_through_maps(extra_maps, path);
    for (guint32 m = 0; m < profile->n_modules && !found; m++)
        found = find_around(gms_program_get_info(profile->modules[m].program)->path, path);
    if (!found && !g_path_is_absolute(path))
        found = if_there(g_canonicalize_filename(path, NULL));
    return found;
}

static char *find_here(const GmsProfile *profile, const char *const *extra_maps, const char *file)
{
    if (!file || !*file)
        return NULL;

    /* A backslash parts folders on Windows, and is a character like any other elsewhere. */
    g_autofree char *slashed = with_forward_slashes(file);
    gboolean is_unix = file[0] == '/';
    char *found = g_strdup(g_hash_table_lookup(profile->inputs->sources, file));

    if (!found)
        found = find_as_spelt(profile, extra_maps, is_unix ? file : slashed);
    if (!found && !g_str_equal(file, slashed))
        found = find_as_spelt(profile, extra_maps, is_unix ? slashed : file);
    return found;
}

/* Sets error only if a server was to be asked. */
static char *download(const GmsProfile *profile, const char *file, GError **error)
{
    g_autoptr(GError) failure = NULL;

    for (guint32 m = 0; file && profile->options->debuginfod && m < profile->n_modules; m++) {
        char *found = gms_program_download_source(profile->modules[m].program, file,
                                                  failure ? NULL : &failure);
        if (found)
            return found;
    }
    if (failure)
        /* Translators: %s is a whole message with the cause. */
        gms_fail(error, GMS_ERROR_IO, file, _("the source file was not found. %s"),
                 failure->message);
    return NULL;
}

char *gms_source_find(const GmsProfile *profile, const char *const *extra_maps, const char *file)
{
    char *found = find_here(profile, extra_maps, file);

    return found ? found : download(profile, file, NULL);
}

/* Keeps each line on the number that the compiler gave it. */
static char *tidy(const GString *text)
{
    GString *tidied = g_string_sized_new(text->len);

    for (const char *at = text->str;; at = g_utf8_next_char(at)) {
        const char *plain = at;

        while ((*at >= ' ' && *at <= '~') || *at == '\n' || *at == '\t')
            at++;
        g_string_append_len(tidied, plain, at - plain);

        gunichar c = g_utf8_get_char(at);
        if (at == text->str + text->len)
            break;
        if (c == '\r' && at[1] != '\n')
            g_string_append_c(tidied, '\n');
        else if (c == '\f')
            g_string_append_c(tidied, ' ');
        else if (c != '\r' && c != 0xfeff)
            g_string_append_unichar(tidied, gms_text_is_unsafe(c) ? 0xfffd : c);
    }
    return g_string_free(tidied, FALSE);
}

static GmsSource *copy_undecoded(const GmsSource *source)
{
    GmsSource *copy = g_memdup2(source, sizeof *source);

    copy->path = g_strdup(source->path);
    copy->bytes = g_bytes_ref(source->bytes);
    copy->text = NULL;
    return copy;
}

static GmsProfilePrivate *get_keeper(const GmsProfile *profile)
{
    return profile->priv->whole ? profile->priv->whole->priv : profile->priv;
}

/* path is where the file is found now, or NULL. Another path than before is the user's choice. */
static GmsSource *recall(const GmsProfile *profile, const char *file, const char *path)
{
    GmsProfilePrivate *keeper = get_keeper(profile);

    pthread_mutex_lock(&keeper->sources_lock);
    const GmsSource *kept =
        keeper->kept_sources && file ? g_hash_table_lookup(keeper->kept_sources, file) : NULL;
    GmsSource *source =
        kept && (!path || g_str_equal(path, kept->path)) ? copy_undecoded(kept) : NULL;
    pthread_mutex_unlock(&keeper->sources_lock);
    return source;
}

static void keep(const GmsProfile *profile, const char *file, const GmsSource *source)
{
    GmsProfilePrivate *keeper = get_keeper(profile);

    pthread_mutex_lock(&keeper->sources_lock);
    if (!keeper->kept_sources)
        keeper->kept_sources =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)gms_source_free);
    g_hash_table_insert(keeper->kept_sources, g_strdup(file), copy_undecoded(source));
    pthread_mutex_unlock(&keeper->sources_lock);
}

GmsSource *gms_source_read(const GmsProfile *profile, const char *const *extra_maps,
                           const char *file, GError **error)
{
    g_autofree char *path = find_here(profile, extra_maps, file);
    GmsSource *source = recall(profile, file, path);
    gboolean is_download = !path;

    if (source)
        return source;
    if (!path)
        path = download(profile, file, error);
    if (!path) {
        if (error && !*error)
            gms_fail(error, GMS_ERROR_IO, file, _("the source file was not found"));
        return NULL;
    }
    GBytes *bytes = gms_file_read(path, GMS_MAX_SOURCE_BYTES, error);
    if (!bytes)
        return NULL;

    source = g_new0(GmsSource, 1);
    source->bytes = bytes;
    source->modified = gms_file_get_modified(path);
    source->newer_than_program = !is_download && is_newer(profile, path);
    source->path = g_steal_pointer(&path);
    if (profile->options->copy_programs && !source->newer_than_program)
        keep(profile, file, source);
    return source;
}

const char *gms_source_decode(GmsSource *source)
{
    if (!source->text) {
        g_autoptr(GString) text =
            gms_decode(g_bytes_get_data(source->bytes, NULL), g_bytes_get_size(source->bytes));
        source->text = tidy(text);
    }
    return source->text;
}

GmsSource *gms_source_load(const GmsProfile *profile, const char *const *extra_maps,
                           const char *file, GError **error)
{
    GmsSource *source = gms_source_read(profile, extra_maps, file, error);

    if (source)
        gms_source_decode(source);
    return source;
}

void gms_sources_keep(const GmsProfile *profile, const GmsLines *lines)
{
    for (guint32 i = 0; profile->options->copy_programs && i < MIN(lines->n_files, MOST_KEPT);
         i++) {
        g_autofree char *path = find_here(profile, NULL, lines->files[i].file);
        GmsSource *source =
            path ? gms_source_read(profile, NULL, lines->files[i].file, NULL) : NULL;

        g_clear_pointer(&source, gms_source_free);
    }
}

void gms_source_free(GmsSource *source)
{
    g_free(source->path);
    g_bytes_unref(source->bytes);
    g_free(source->text);
    g_free(source);
}

char *gms_source_learn_map(const char *file, const char *found)
{
    g_autofree char *old = with_forward_slashes(file);
    g_autofree char *new = g_strdup(found);

    /* Drops the ends that they share, but keeps a folder on each side. */
    for (;;) {
        char *old_end = strrchr(old, '/'), *new_end = strrchr(new, '/');

        if (!new_end || new_end == new || old_end == old || !*old ||
            !g_str_equal(old_end ? old_end + 1 : old, new_end + 1))
            break;
        *(old_end ? old_end : old) = '\0';
        *new_end = '\0';
    }
    return g_strconcat(old, "=", new, NULL);
}
