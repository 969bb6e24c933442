#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

#include "formats/job/gcov.h"

#define OWN_RUN_MEMBER "gmonscope_ran_gcov"

/* gcov's own documents are eight deep at most. */
enum { DEEPEST_NESTING = 32 };

GBytes *gms_gcov_mark_own_run(GBytes *json)
{
    gsize size;
    const char *text = g_bytes_get_data(json, &size);

    if (size == 0 || *text != '{')
        return g_bytes_ref(json);

    GString *marked = g_string_new("{\"" OWN_RUN_MEMBER "\": true, ");
    return g_string_free_to_bytes(g_string_append_len(marked, text + 1, size - 1));
}

/* The first brace that opens a line, from text on. */
static const char *find_document(const char *text)
{
    while (*(text += strspn(text, " \t\n")) && *text != '{')
        text += strcspn(text, "\n");
    return *text ? text : NULL;
}

const char *gms_gcov_json_find(const char *text)
{
    const char *start = find_document(text);

    if (!start || start[1 + strspn(start + 1, " \t\n")] != '"' ||
        !strstr(start, "\"gcc_version\"") || !strstr(start, "\"files\""))
        return NULL;
    return strstr(start, "\"format_version\"") || strstr(start, "\"line_number\"") ? start : NULL;
}

/* gcov --stdout writes a document for each object file, and json-glib reads only one. It also
 * recurses as deep as its input nests. NULL if the document is cut short or too deep. */
static const char *find_end(const char *at)
{
    gboolean quoted = FALSE;

    for (guint depth = 0; *at && depth <= DEEPEST_NESTING; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (quoted)
            continue;
        else if (*at == '{' || *at == '[')
            depth++;
        else if ((*at == '}' || *at == ']') && --depth == 0)
            return at + 1;
        else if (strchr("'/#", *at)) /* json-glib's extensions, which could hide brackets */
            break;
    }
    return NULL;
}

static JsonNode *get_member(JsonNode *object, const char *name, GType type)
{
    JsonNode *member = JSON_NODE_HOLDS_OBJECT(object)
                           ? json_object_get_member(json_node_get_object(object), name)
                           : NULL;

    return member && json_node_get_value_type(member) == type ? member : NULL;
}

static const char *get_string(JsonNode *object, const char *name)
{
    JsonNode *member = get_member(object, name, G_TYPE_STRING);

    return member ? json_node_get_string(member) : NULL;
}

static JsonArray *get_array(JsonNode *object, const char *name)
{
    JsonNode *member = get_member(object, name, JSON_TYPE_ARRAY);

    return member ? json_node_get_array(member) : NULL;
}

static gboolean read_lines(JsonArray *lines, GmsGcovSource *source)
{
    for (guint i = 0; i < json_array_get_length(lines); i++) {
        JsonNode *line = json_array_get_element(lines, i);
        JsonNode *number = get_member(line, "line_number", G_TYPE_INT64);
        JsonNode *executions = get_member(line, "count", G_TYPE_INT64);

        if (!number || !executions || (guint64)json_node_get_int(number) >= G_MAXUINT32)
            return FALSE;
        /* Threads that race on gcov's counters can make one negative. Then it says nothing. */
        if (json_node_get_int(executions) < 0)
            continue;
        GmsLineCount count = {json_node_get_int(number), json_node_get_int(executions)};
        g_array_append_val(source->lines, count);
    }
    return TRUE;
}

static gboolean read_document(JsonNode *root, GPtrArray *sources)
{
    JsonArray *files = get_array(root, "files");
    const char *folder = get_string(root, "current_working_directory");
    const char *data_file = get_string(root, "data_file");
    GmsGcovOrigin origin =
        get_member(root, OWN_RUN_MEMBER, G_TYPE_BOOLEAN) ? GMS_GCOV_OWN_RUN : GMS_GCOV_JSON;

    for (guint i = 0; files && i < json_array_get_length(files); i++) {
        JsonNode *file = json_array_get_element(files, i);
        const char *path = get_string(file, "file");
        JsonArray *lines = get_array(file, "lines");

        if (!path || !lines ||
            !read_lines(lines, gms_gcov_add_source(sources, folder, path,
                                                   data_file ? data_file : "", origin)))
            return FALSE;
    }
    return files != NULL;
}

static guint line_at(const GmsReader *reader, const char *place)
{
    guint number = 1;

    for (const char *at = reader->text; at < place; at++)
        number += *at == '\n';
    return number;
}

gboolean gms_gcov_json_read(GmsReader *reader, const char *start, GPtrArray *sources,
                            GError **error)
{
    for (const char *end; start; start = find_document(end)) {
        g_autoptr(JsonParser) parser = json_parser_new();
        g_autofree char *text = NULL;

        /* gcov copies paths as they are, while json-glib takes only UTF-8. */
        if ((end = find_end(start)))
            text = g_utf8_make_valid(start, end - start);
        gboolean parsed = text && json_parser_load_from_data(parser, text, -1, NULL);
        if (!parsed || !read_document(json_parser_get_root(parser), sources)) {
            reader->number = line_at(reader, start);
            return gms_reader_fail(reader, error, "%s",
                                   parsed ? _("this JSON lacks gcov’s files, lines or counts")
                                          : _("the JSON that starts here is damaged or cut short"));
        }
    }
    return TRUE;
}
