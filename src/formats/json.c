#include "formats/json.h"

#include <string.h>

/* gcov's documents, the deepest that are read, have eight levels. */
#define MAX_DEPTH 32

gsize gms_json_measure(const char *text, gsize size)
{
    gboolean quoted = FALSE;
    int depth = 0;

    for (gsize i = 0; i < size && depth >= 0 && depth <= MAX_DEPTH; i++) {
        char c = text[i];

        if (c == '"')
            quoted = !quoted;
        else if (quoted)
            i += c == '\\';
        else if (c == '{' || c == '[')
            depth++;
        else if ((c == '}' || c == ']') && --depth == 0)
            return i + 1;
        else if (strchr("'/#", c)) /* json-glib's extensions, which could hide brackets */
            break;
    }
    return 0;
}

JsonNode *gms_json_parse(const char *text, gsize length)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    /* gcov copies paths as they are, while json-glib takes only UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(text, length);

    if (length == 0 || !json_parser_load_from_data(parser, valid, -1, NULL))
        return NULL;
    return json_parser_get_root(parser) ? json_node_ref(json_parser_get_root(parser)) : NULL;
}

JsonNode *gms_json_find(JsonNode *object, const char *name, GType type)
{
    JsonNode *member = object && JSON_NODE_HOLDS_OBJECT(object)
                           ? json_object_get_member(json_node_get_object(object), name)
                           : NULL;

    return member && json_node_get_value_type(member) == type ? member : NULL;
}

const char *gms_json_find_string(JsonNode *object, const char *name)
{
    JsonNode *member = gms_json_find(object, name, G_TYPE_STRING);

    return member ? json_node_get_string(member) : NULL;
}

JsonArray *gms_json_find_array(JsonNode *object, const char *name)
{
    JsonNode *member = gms_json_find(object, name, JSON_TYPE_ARRAY);

    return member ? json_node_get_array(member) : NULL;
}
