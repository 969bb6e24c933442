#include "report/source-cache.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/parallel.h"
#include "base/text.h"
#include "model/notice.h"

#define TAB_WIDTH 8

typedef struct {
    const char *path;
    GmsSource *source; /* its text is cut into lines; NULL if it cannot be read */
    GError *error;     /* why not */
    GPtrArray *lines;
    gboolean was_asked_for;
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
    g_clear_error(&file->error);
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

static File *add_file(GmsSourceCache *cache, const char *path)
{
    File *file = g_new(File, 1);

    *file = (File){.path = path, .lines = g_ptr_array_new()};
    g_hash_table_insert(cache->files, (gpointer)path, file);
    return file;
}

static void read_file(const GmsProfile *profile, File *file)
{
    file->source = gms_source_load(profile, NULL, file->path, &file->error);
    for (char *rest = file->source ? file->source->text : NULL; rest && *rest;)
        g_ptr_array_add(file->lines, strsep(&rest, "\n"));
}

typedef struct {
    const GmsProfile *profile;
    GPtrArray *files;
    GmsOtherWork other_work;
    gpointer data;
} Batch;

/* The first item is the other work. */
static void work_on_batch(guint item, guint worker, gpointer data)
{
    const Batch *batch = data;

    if (item > 0)
        read_file(batch->profile, batch->files->pdata[item - 1]);
    else if (batch->other_work)
        batch->other_work(batch->data);
}

void gms_source_cache_read_ahead(GmsSourceCache *cache, const GPtrArray *paths,
                                 GmsOtherWork other_work, gpointer data)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();

    for (guint i = 0; i < paths->len; i++)
        if (paths->pdata[i] && !g_hash_table_contains(cache->files, paths->pdata[i]))
            g_ptr_array_add(files, add_file(cache, paths->pdata[i]));
    gms_parallel_for(files->len + 1, work_on_batch,
                     &(Batch){cache->profile, files, other_work, data});
}

static void remark_on_file(const File *file, GPtrArray *notices)
{
    if (!file->source) {
        gms_notices_add(notices, "source-missing", GMS_NOTICE_WARNING,
                        _("Say where the sources are with --source-dir or --source-map."), "%s.",
                        file->error->message);
    } else if (file->source->newer_than_program) {
        g_autofree char *name = gms_text_clean(file->source->path);
        gms_notices_add(notices, "source-newer", GMS_NOTICE_WARNING,
                        _("If it was edited, build and profile the program again."),
                        _("%s is newer than the executable, so its lines may not match."), name);
    }
}

static const GPtrArray *get_lines(GmsSourceCache *cache, const char *path)
{
    File *file = g_hash_table_lookup(cache->files, path);

    if (!file) {
        file = add_file(cache, path);
        read_file(cache->profile, file);
    }
    if (!file->was_asked_for)
        remark_on_file(file, cache->notices);
    file->was_asked_for = TRUE;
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
