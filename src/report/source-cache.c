#include "report/source-cache.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/text.h"
#include "model/notice.h"

#define TAB_WIDTH 8

typedef struct {
    GmsSource *source; /* its text is cut into lines; NULL if it cannot be read */
    GPtrArray *lines;
} File;

struct _GmsSourceCache {
    const GmsProfile *profile;
    GHashTable *files;
    GPtrArray *notices;
};

static void free_file(gpointer data)
{
    File *file = data;

    g_clear_pointer(&file->source, gms_source_free);
    g_ptr_array_unref(file->lines);
    g_free(file);
}

GmsSourceCache *gms_source_cache_new(const GmsProfile *profile)
{
    GmsSourceCache *cache = g_new(GmsSourceCache, 1);

    *cache = (GmsSourceCache){profile, g_hash_table_new_full(NULL, NULL, NULL, free_file),
                              gms_notices_new()};
    return cache;
}

void gms_source_cache_free(GmsSourceCache *cache)
{
    g_hash_table_unref(cache->files);
    g_ptr_array_unref(cache->notices);
    g_free(cache);
}

static File *read_file(GmsSourceCache *cache, const char *path)
{
    g_autoptr(GError) error = NULL;
    File *file = g_new(File, 1);

    *file = (File){gms_source_load(cache->profile, NULL, path, &error), g_ptr_array_new()};
    if (!file->source) {
        gms_notices_add(cache->notices, "source-missing", GMS_NOTICE_WARNING,
                        _("Say where the sources are with --source-dir or --source-map."), "%s.",
                        error->message);
        return file;
    }
    if (file->source->newer_than_program) {
        g_autofree char *name = gms_text_clean(file->source->path);
        gms_notices_add(cache->notices, "source-newer", GMS_NOTICE_WARNING,
                        _("If it was edited, build and profile the program again."),
                        _("%s is newer than the executable, so its lines may not match."), name);
    }
    for (char *rest = file->source->text; rest && *rest;)
        g_ptr_array_add(file->lines, strsep(&rest, "\n"));
    return file;
}

static const GPtrArray *get_lines(GmsSourceCache *cache, const char *path)
{
    File *file = g_hash_table_lookup(cache->files, path);

    if (!file) {
        file = read_file(cache, path);
        g_hash_table_insert(cache->files, (gpointer)path, file);
    }
    return file->lines;
}

guint32 gms_source_cache_count_lines(GmsSourceCache *cache, const char *file)
{
    return file ? get_lines(cache, file)->len : 0;
}

const char *gms_source_cache_get_raw(GmsSourceCache *cache, GmsPlace place)
{
    if (place.line == 0 || place.line > gms_source_cache_count_lines(cache, place.file))
        return NULL;
    return get_lines(cache, place.file)->pdata[place.line - 1];
}

char *gms_source_cache_get(GmsSourceCache *cache, GmsPlace place)
{
    const char *raw = gms_source_cache_get_raw(cache, place);
    guint column = 0;

    if (!raw)
        return NULL;

    GString *text = g_string_new(NULL);
    for (const char *at = raw; *at; at = g_utf8_next_char(at)) {
        do
            g_string_append_unichar(text, *at == '\t' ? ' ' : g_utf8_get_char(at));
        while (++column % TAB_WIDTH != 0 && *at == '\t');
    }
    return g_strchomp(g_string_free(text, FALSE));
}

void gms_source_cache_add_notices(const GmsSourceCache *cache, GPtrArray *notices)
{
    gms_notices_extend(notices, cache->notices);
}
