#pragma once

#include "model/code/sources.h"

/* The lines of source files, each file read once. */
typedef struct _GmsSourceCache GmsSourceCache;

GmsSourceCache *gms_source_cache_new(const GmsProfile *profile);
void gms_source_cache_free(GmsSourceCache *cache);

typedef void (*GmsOtherWork)(gpointer data);
/* Reads files on all cores, since telling their encodings is slow. Meanwhile one core does
 * other_work, unless that is NULL. paths are interned; they may repeat, or be NULL. */
void gms_source_cache_read_ahead(GmsSourceCache *cache, const GPtrArray *paths,
                                 GmsOtherWork other_work, gpointer data);

/* 0 if the file, which is interned, cannot be read. */
guint32 gms_source_cache_count_lines(GmsSourceCache *cache, const char *file);
/* The line as it is, or NULL if there is none. */
const char *gms_source_cache_get_raw(GmsSourceCache *cache, GmsPlace place);
/* The same with spaces for tabs. */
char *gms_source_cache_get(GmsSourceCache *cache, GmsPlace place);
/* Adds a GmsNotice for each file that was asked for and is missing or newer than the program. */
void gms_source_cache_add_notices(const GmsSourceCache *cache, GPtrArray *notices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSourceCache, gms_source_cache_free)
