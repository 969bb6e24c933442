#pragma once

#include <json-glib/json-glib.h>

/* JSON from a file, which may be damaged or hostile. */

/* The length of the object or array that starts text, with any space before it. 0 if it is cut
 * short, or nested so deeply that json-glib, which recurses, must not see it. */
gsize gms_json_measure(const char *text, gsize size);
/* The value that gms_json_measure() found, or NULL if it is not JSON. */
JsonNode *gms_json_parse(const char *text, gsize length);

/* These give NULL if object is NULL or no object, or its member is absent or of another type. */
JsonNode *gms_json_find(JsonNode *object, const char *name, GType type);
const char *gms_json_find_string(JsonNode *object, const char *name);
JsonArray *gms_json_find_array(JsonNode *object, const char *name);
