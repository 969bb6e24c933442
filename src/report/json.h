#pragma once

#include <glib.h>
#include <stdio.h>

/* Streams one JSON document, so that a list of any length needs no memory:
 * GmsJson json = {.stream = stream};
 * key is NULL for the document itself and inside arrays. */
typedef struct {
    FILE *stream;
    guint depth;
    gboolean after_value;
} GmsJson;

void gms_json_begin_object(GmsJson *json, const char *key);
void gms_json_end_object(GmsJson *json);
void gms_json_begin_array(GmsJson *json, const char *key);
void gms_json_end_array(GmsJson *json);

/* text may come straight from a file. NULL gives null. */
void gms_json_text(GmsJson *json, const char *key, const char *text);
void gms_json_texts(GmsJson *json, const char *key, const char *const *texts);
/* NAN gives null. */
void gms_json_number(GmsJson *json, const char *key, double value);
void gms_json_boolean(GmsJson *json, const char *key, gboolean value);
