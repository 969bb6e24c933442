/* gcov --json-format. */
#include <glib/gi18n.h>

#include "base/text.h"
#include "formats/job/gcov.h"
#include "formats/json.h"

#define OWN_RUN_MEMBER "gmonscope_ran_gcov"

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

static gboolean read_lines(JsonArray *lines, GmsGcovSource *source)
{
    for (guint i = 0; i < json_array_get_length(lines); i++) {
        JsonNode *line = json_array_get_element(lines, i);
        JsonNode *number = gms_json_find(line, "line_number", G_TYPE_INT64);
        JsonNode *executions = gms_json_find(line, "count", G_TYPE_INT64);

        if (!number || !executions || (guint64)json_node_get_int(number) >= G_MAXUINT32)
            return FALSE;
        /* Threads that race on gcov's counters can make one negative. Then it says nothing. */
        if (json_node_get_int(executions) < 0)
            continue;
        GmsLineCount count = {json_node_get_int(number), json_node_get_int(executions)};
        const char *function = gms_json_find_string(line, "function_name");
        g_array_append_val(source->lines, count);
        if (function)
            g_array_append_vals(source->instances,
                                &(GmsInstanceCount){count, gms_text_intern(function)}, 1);
    }
    return TRUE;
}

static gboolean read_document(JsonNode *root, GPtrArray *sources)
{
    JsonArray *files = gms_json_find_array(root, "files");
    const char *folder = gms_json_find_string(root, "current_working_directory");
    const char *data_file = gms_json_find_string(root, "data_file");
    GmsGcovOrigin origin =
        gms_json_find(root, OWN_RUN_MEMBER, G_TYPE_BOOLEAN) ? GMS_GCOV_OWN_RUN : GMS_GCOV_JSON;

    for (guint i = 0; files && i < json_array_get_length(files); i++) {
        JsonNode *file = json_array_get_element(files, i);
        const char *path = gms_json_find_string(file, "file");
        JsonArray *lines = gms_json_find_array(file, "lines");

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

/* gcov --stdout writes a document for each object file. */
gboolean gms_gcov_json_read(GmsReader *reader, const char *start, GPtrArray *sources,
                            GError **error)
{
    while (start) {
        gsize length = gms_json_measure(start, reader->text + reader->size - start);
        g_autoptr(JsonNode) root = gms_json_parse(start, length);

        if (!root || !read_document(root, sources)) {
            reader->number = line_at(reader, start);
            return gms_reader_fail(reader, error, "%s",
                                   root ? _("this JSON lacks gcov’s files, lines or counts")
                                        : _("the JSON that starts here is damaged or cut short"));
        }
        start = find_document(start + length);
    }
    return TRUE;
}
